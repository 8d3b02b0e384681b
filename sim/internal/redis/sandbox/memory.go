package sandbox

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/share"
)

const (
	// memoryPerByte is how much memory a byte of data can take, which is most for tiny elements.
	memoryPerByte = 3
	// nameMemory is the most that a subscription or a watched key takes.
	nameMemory = MaxName + 256
	// unmeasured is how much data may be written, or read in one transaction, before it is looked at.
	unmeasured = 1 << 20
)

var errNoMemory = resp.Error("OOM acklab limit: your sandboxes have used up their share of the server's memory; delete or trim something")

// Size is about how much memory the sandbox takes, with its store and its connections.
func (s *Sandbox) Size() int64 {
	size := memoryPerByte*s.bytes + int64(s.scripts.bytes)
	for _, c := range s.conns {
		size += nameMemory*int64(1+len(c.watched)+len(c.subscriptions)) + c.inboxBytes
		if c.multi != nil {
			size += memoryPerByte * c.multi.bytes
		}
		if c.waiter != nil {
			size += memoryPerByte * c.waiter.bytes
		}
	}
	return size
}

// findRoom returns an error if a command passes a limit, or the server has no memory for it.
func (s *Sandbox) findRoom(spec *command.Spec, args []string) resp.Value {
	refusal := s.admit(spec, args)
	if s.Recording.isReplaying() {
		s.reserve(spec, args) // it keeps Size true, but the answer is the one that was given the first time
		return s.Recording.nextCommand()
	}
	if !refusal.IsError() && s.Veto != nil {
		refusal = s.Veto(args)
	}
	if !refusal.IsError() && !s.reserve(spec, args) {
		refusal = errNoMemory
		s.accident(share.ErrNoMemory)
	}
	s.Recording.addCommand(refusal)
	return refusal
}

// reserve asks for the memory that a command may take.
func (s *Sandbox) reserve(spec *command.Spec, args []string) bool {
	if s.Reserve == nil {
		return true
	}
	// A trimmed stream must not be charged for all that has passed through it.
	if s.measuredBytes = min(s.measuredBytes, s.bytes); s.bytes > 2*s.measuredBytes+unmeasured {
		s.measure()
	}
	positions := spec.Keys(args)
	// A reply is larger than the data only by repeating it.
	need := s.growth(spec, args, positions) + max(0, s.reading(spec, args, positions)-s.bytes-unmeasured) + max(0, s.replied-unmeasured)
	if need == 0 || s.Reserve(memoryPerByte*need) {
		return true
	}
	s.measure()
	return s.Reserve(memoryPerByte * need)
}

// accident notes that a reply was decided by the server's load or speed. That ends a Repeatable sandbox.
func (s *Sandbox) accident(cause error) {
	s.Recording.noteAccident()
	if s.Repeatable && s.err == nil {
		s.err = cause
	}
}
