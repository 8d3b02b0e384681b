package sandbox

import (
	"reflect"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// effect says who, besides a reader, learns of a change to a key.
type effect uint8

const (
	spoilsWatch effect = 1 << iota
	wakes              // parked commands are tried again

	everything = spoilsWatch | wakes
)

// apply sends a write to the store and records what it did.
func (s *Sandbox) apply(spec *command.Spec, args []string) resp.Value {
	before, probed := s.probe(spec, args)
	reply := s.call(args...)
	if reply.IsError() {
		return reply
	}
	positions := spec.Keys(args)
	s.noteGroups(spec, args, positions)
	if !changed(spec, args, reply) {
		return reply
	}
	usual := effectOf(spec)
	if after, _ := s.probe(spec, args); probed && reflect.DeepEqual(before, after) {
		if spec.Name != "XACKDEL" {
			return reply
		}
		usual = 0 // it only acknowledged
	}
	growth := s.growth(spec, args, positions) + received(spec, args, reply)
	largest := largestElement(spec, args, reply)
	for _, name := range targets(spec, args, positions, reply) {
		k, e := s.keys[name], usual
		existed := k != nil
		if !existed || spec.Is(command.Removes) {
			k = s.refresh(name)
		}
		if k == nil && !existed {
			continue
		}
		if k != nil {
			if spec.Is(command.Overwrites) {
				s.setExpiry(k, 0)
			}
			s.charge(k, growth)
			k.largest = max(k.largest, largest)
		}
		if !existed {
			e = everything
		}
		s.touch(name, e)
	}
	return reply
}

// probe reads something that a write changes exactly if it changes the key's
// elements, for the writes whose own reply does not tell.
func (s *Sandbox) probe(spec *command.Spec, args []string) (resp.Value, bool) {
	switch spec.Name {
	case "ZADD", "ZINCRBY":
		return s.call(append([]string{"ZMSCORE"}, args[1:]...)...), true
	case "XACKDEL":
		return s.call("XLEN", args[1]), true
	case "XADD":
		if slices.ContainsFunc(args[2:], isIdempotent) {
			return s.call("XINFO", "STREAM", args[1]).Field("entries-added"), true
		}
	}
	return resp.Nil, false
}

func isIdempotent(arg string) bool {
	if arg == "" || arg[0] != 'I' && arg[0] != 'i' {
		return false
	}
	option := command.Option(arg)
	return option == "IDMP" || option == "IDMPAUTO"
}

// changed reports whether a write with this reply may have changed anything.
func changed(spec *command.Spec, args []string, reply resp.Value) bool {
	switch spec.Name {
	case "XAUTOCLAIM":
		return len(reply.At(1).Elems)+len(reply.At(2).Elems) > 0
	case "XACKDEL":
		return slices.ContainsFunc(reply.Elems, func(v resp.Value) bool { return v.Int > 0 })
	case "XDELEX":
		return slices.ContainsFunc(reply.Elems, func(v resp.Value) bool { return v.Int == 1 })
	case "SETRANGE":
		return args[3] != ""
	case "SMOVE":
		return reply.Int > 0 && args[1] != args[2]
	case "GETSET":
		return true
	}
	switch {
	case spec.Is(command.Counts):
		return reply.Int > 0
	case reply.Kind == resp.KindArray:
		return len(reply.Elems) > 0
	default:
		return !reply.IsNil()
	}
}

// targets returns the keys that a write may have changed.
func targets(spec *command.Spec, args []string, positions []int, reply resp.Value) []string {
	var names []string
	switch {
	case spec.Name == "LMPOP" || spec.Name == "ZMPOP":
		return []string{reply.At(0).Str}
	case spec.Name == "XREADGROUP":
		for _, stream := range reply.Elems {
			if len(stream.At(1).Elems) > 0 {
				names = append(names, stream.At(0).Str)
			}
		}
	case spec.Is(command.FirstKey) || len(positions) == 1:
		return args[positions[0] : positions[0]+1]
	default:
		for _, i := range positions {
			names = append(names, args[i])
		}
	}
	return names
}

// effectOf follows Redis, where WATCH sees a stream's entries but not its
// groups, and moving a group's cursor back wakes nobody.
func effectOf(spec *command.Spec) effect {
	switch spec.Name {
	case "XACK", "XAUTOCLAIM", "XCLAIM", "XNACK", "XREADGROUP", "XSETID", "XCFGSET":
		return 0
	case "XGROUP":
		if spec.Sub == "DESTROY" {
			return wakes
		}
		return 0
	case "XACKDEL", "XDEL", "XDELEX", "XTRIM":
		return spoilsWatch
	}
	return everything
}

// noteGroups revises streams for what a reply does not show: a poll creates its
// consumer, a duplicate XADD is counted, and a claim or a deletion that reports
// nothing may still drop a pending entry.
func (s *Sandbox) noteGroups(spec *command.Spec, args []string, positions []int) {
	who, polls := consumerOf(spec, args)
	for _, i := range positions {
		k := s.keys[args[i]]
		if k == nil || k.kind != "stream" {
			continue
		}
		if polls && !k.consumers[who] {
			if k.consumers == nil {
				k.consumers = map[consumer]bool{}
			}
			k.consumers[who] = true
			s.charge(k, pendingBytes+int64(len(who.name)))
			s.revise(k)
		}
		switch spec.Name {
		case "XADD", "XCLAIM", "XACKDEL", "XDELEX":
			s.revise(k)
		case "XGROUP":
			k.consumers = nil
		}
	}
}

// consumerOf returns the consumer that a command reads or claims for.
func consumerOf(spec *command.Spec, args []string) (consumer, bool) {
	switch spec.Name {
	case "XCLAIM", "XAUTOCLAIM":
		return consumer{args[2], args[3]}, true
	case "XREADGROUP":
		if at := command.ParseRead(args).Group; at > 0 {
			return consumer{args[at], args[at+1]}, true
		}
	}
	return consumer{}, false
}
