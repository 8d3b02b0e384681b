package sandbox

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func dbsize(db *database, _ request) resp.Value { return resp.Int(db.keys.count()) }

func listKeys(db *database, r request) resp.Value {
	return resp.Bulks(matching(r.args[1], db.keys.sorted.Keys())...)
}

// flush deletes the sandbox's keys by name, so a shared server keeps all others. ASYNC is done at once too.
func flush(db *database, r request) resp.Value {
	const batch = 1000
	if !isFlushMode(r.args[1:]) {
		return errSyntax
	}
	for names := range slices.Chunk(db.keys.sorted.Keys(), batch) {
		if reply := db.store.call(append([]string{"DEL"}, names...)...); reply.IsError() {
			return reply
		}
		for _, name := range names {
			db.keys.remove(name)
			db.touch(name, everything)
		}
	}
	return resp.OK
}

func rename(db *database, r request) resp.Value {
	from, to := r.args[1], r.args[2]
	reply := db.store.call(r.args...)
	renamed := reply.Kind == resp.KindStatus || reply.Int == 1
	if k := db.keys.get(from); k != nil && renamed && from != to {
		moved := *k
		db.keys.remove(from)
		db.touch(from, everything)
		db.noteCopy(to, moved)
	}
	return reply
}

// copyKey keeps the DB option from the store, on which other databases belong to strangers.
func copyKey(db *database, r request) resp.Value {
	args := r.args
	plain := []string{"COPY", args[1], args[2]}
	for i := 3; i < len(args); i++ {
		switch option := command.Option(args[i]); {
		case option == "REPLACE":
			plain = append(plain[:3], option)
		case option == "DB" && i+1 < len(args):
			i++
			if reply := checkDB(args[i]); reply.IsError() {
				return reply
			}
		default:
			return errSyntax
		}
	}
	reply := db.store.call(plain...)
	if k := db.keys.get(args[1]); k != nil && reply.Int == 1 {
		db.noteCopy(args[2], *k)
	}
	return reply
}

// objectEncoding answers for the one type that Redis always stores in the same way.
func objectEncoding(db *database, r request) resp.Value {
	switch kind := db.keys.kind(r.args[2]); kind {
	case "none":
		return resp.Nil
	case "stream":
		return resp.Bulk(kind)
	default:
		return command.Unavailable("OBJECT ENCODING of a "+kind, "it depends on a server's version and settings; use TYPE")
	}
}

// memoryUsage gives the sandbox's own count, which is the same on every backend. It reads all of the key, whatever SAMPLES says.
func memoryUsage(s *Sandbox, _ *Conn, r request) resp.Value {
	for option := range slices.Chunk(r.args[3:], 2) {
		if len(option) < 2 || command.Option(option[0]) != "SAMPLES" {
			return errSyntax
		}
		if samples, ok := command.Int(option[1]); !ok {
			return errInteger
		} else if samples < 0 {
			return errSyntax
		}
	}
	k := s.db.keys.get(r.args[2])
	if k == nil {
		return resp.Nil
	}
	return resp.Int(keyBytes(k.name) + s.meter.valueBytes(k))
}
