package sandbox

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// key is what the sandbox knows of a key that exists.
type key struct {
	name    string
	kind    string // as TYPE gives it
	version uint64
	serial  uint64 // keys are numbered as they are made, and SCAN goes in that order

	expires int64 // 0 if it does not
	place   int   // in Sandbox.expiring, while it does

	bytes    int64 // at least its size, roughly
	largest  int64 // at least the size of its largest element
	measured bool  // bytes is its size

	// consumers have read or claimed before, so an empty poll of theirs changes nothing.
	consumers map[consumer]bool
}

type consumer struct{ group, name string }

func (s *Sandbox) kind(name string) string {
	if k := s.keys[name]; k != nil {
		return k.kind
	}
	return "none"
}

// refresh asks the store what a write has left under a name. It returns nil for nothing.
func (s *Sandbox) refresh(name string) *key {
	kind, k := s.call("TYPE", name).Str, s.keys[name]
	switch {
	case s.gone():
	case kind == "none":
		s.forget(name)
		return nil
	case k == nil:
		k = s.remember(name, kind)
		s.charge(k, keyBytes(name))
	default:
		k.kind = kind
	}
	return k
}

func (s *Sandbox) remember(name, kind string) *key {
	s.made++
	k := &key{name: name, kind: kind, serial: s.made}
	s.keys[name] = k
	s.names.Insert(name)
	s.serials.Set(k.serial, k)
	return k
}

func (s *Sandbox) forget(name string) {
	if k := s.keys[name]; k != nil {
		s.setExpiry(k, 0)
		s.bytes -= k.bytes
		delete(s.keys, name)
		s.names.Delete(name)
		s.serials.Delete(k.serial)
	}
}

// revise gives a key a new version.
func (s *Sandbox) revise(k *key) {
	s.versions++
	k.version, k.measured = s.versions, false
}

// touch records a change to a key, which may have been its deletion.
func (s *Sandbox) touch(name string, e effect) {
	s.changes++
	if k := s.keys[name]; k != nil {
		s.revise(k)
	}
	if e&spoilsWatch != 0 {
		for _, c := range s.watchers[name] {
			c.stale = true
		}
	}
	if len(s.waiters) > 0 {
		s.ready = append(s.ready, signal{name, e})
	}
}

// inherit records that the store has put a copy of from under another name.
func (s *Sandbox) inherit(name string, from key) {
	s.forget(name)
	k := s.remember(name, from.kind)
	k.largest = from.largest
	s.charge(k, from.bytes-keyBytes(from.name)+keyBytes(name))
	s.setExpiry(k, from.expires)
	s.touch(name, everything)
}

func (s *Sandbox) rename(args []string) resp.Value {
	from, to := args[1], args[2]
	reply := s.call(args...)
	if k := s.keys[from]; k != nil && from != to && (reply.Kind == resp.KindStatus || reply.Int == 1) {
		moved := *k
		s.forget(from)
		s.touch(from, everything)
		s.inherit(to, moved)
	}
	return reply
}

// copyKey keeps the DB option from the store, on which other databases belong to strangers.
func (s *Sandbox) copyKey(args []string) resp.Value {
	plain := []string{"COPY", args[1], args[2]}
	for i := 3; i < len(args); i++ {
		switch option := command.Option(args[i]); {
		case option == "REPLACE":
			plain = append(plain[:3], option)
		case option == "DB" && i+1 < len(args):
			i++
			if reply := selectDB(args[i]); reply.IsError() {
				return reply
			}
		default:
			return errSyntax
		}
	}
	reply := s.call(plain...)
	if k := s.keys[args[1]]; k != nil && reply.Int == 1 {
		s.inherit(args[2], *k)
	}
	return reply
}

// encoding answers for the one type that Redis always stores in the same way.
func (s *Sandbox) encoding(name string) resp.Value {
	switch kind := s.kind(name); kind {
	case "none":
		return resp.Nil
	case "stream":
		return resp.Bulk(kind)
	default:
		return command.Unavailable("OBJECT ENCODING of a "+kind, "it depends on a server's version and settings; use TYPE")
	}
}
