package sandbox

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

type transaction struct {
	queue  []request
	bytes  int64
	doomed bool // a command could not be queued
}

// request is a checked command that is kept for later.
type request struct {
	spec *command.Spec
	args []string
}

func queues(spec *command.Spec) bool {
	switch spec.Name {
	case "MULTI", "EXEC", "DISCARD", "WATCH", "RESET", "QUIT":
		return false
	}
	return true
}

func (c *Conn) begin() resp.Value {
	if c.multi != nil {
		return resp.Error("ERR MULTI calls can not be nested")
	}
	c.multi = &transaction{}
	return resp.OK
}

func (c *Conn) enqueue(spec *command.Spec, args []string) resp.Value {
	t := c.multi
	if !t.doomed {
		if t.bytes += argumentBytes(args); t.bytes > MaxBytes {
			return c.reject(args, overLimit("a transaction may queue", MaxBytes, "bytes"))
		}
		t.queue = append(t.queue, request{spec, slices.Clone(args)})
	}
	return resp.Status("QUEUED")
}

// reject returns the reply to a command that was turned away before it could
// run or be queued, which spoils a transaction.
func (c *Conn) reject(args []string, refusal resp.Value) resp.Value {
	if len(args) > 0 && command.Upper(args[0]) == "EXEC" {
		c.discard()
		return resp.Error("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(refusal.Str, "ERR "))
	}
	if c.multi != nil {
		*c.multi = transaction{doomed: true}
	}
	return refusal
}

func (c *Conn) exec() resp.Value {
	t, stale := c.multi, c.stale
	if t == nil {
		return resp.Error("ERR EXEC without MULTI")
	}
	c.discard()
	if t.doomed {
		return resp.Error("EXECABORT Transaction discarded because of previous errors.")
	}
	if stale {
		return resp.NilArray
	}
	replies := make([]resp.Value, len(t.queue))
	s := c.sandbox
	defer func() { s.replied = 0 }()
	for i, r := range t.queue {
		if s.replied > MaxReply {
			replies[i] = errReplyLimit
			continue
		}
		if r.spec.Name == "SSUBSCRIBE" {
			replies[i] = resp.Error("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client")
			continue
		}
		replies[i] = c.execute(r.spec, r.args)
		s.replied += replyBytes(replies[i])
	}
	if s.gone() {
		return s.failure()
	}
	return resp.Array(replies...)
}

func (c *Conn) discard() {
	c.multi = nil
	c.unwatch()
}

func (c *Conn) watch(names []string) resp.Value {
	if c.multi != nil {
		return resp.Error("ERR WATCH inside MULTI is not allowed")
	}
	if len(c.watched)+len(names) > MaxNames {
		return overLimit("a connection may watch", MaxNames, "keys")
	}
	if c.watched == nil {
		c.watched = map[string]bool{}
	}
	for _, name := range names {
		if !c.watched[name] {
			c.watched[name] = true
			c.sandbox.watchers[name] = append(c.sandbox.watchers[name], c)
		}
	}
	return resp.OK
}

func (c *Conn) unwatch() {
	for name := range c.watched {
		without(c.sandbox.watchers, name, c)
	}
	c.watched, c.stale = nil, false
}
