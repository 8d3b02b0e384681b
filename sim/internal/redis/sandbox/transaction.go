package sandbox

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// transaction is one connection's MULTI and WATCH state.
type transaction struct {
	open    bool // between MULTI and EXEC
	queue   []request
	bytes   int64 // of the queue
	aborted bool  // a command could not be queued

	watchers watchTable // the sandbox's
	watched  map[string]bool
	dirty    bool // a watched key has changed
}

// queues reports whether a command is kept for EXEC, and not run now.
func (t *transaction) queues(spec *command.Spec) bool {
	if !t.open {
		return false
	}
	switch spec.Name {
	case "MULTI", "EXEC", "DISCARD", "WATCH", "RESET", "QUIT":
		return false
	}
	return true
}

func (t *transaction) enqueue(r request) resp.Value {
	if !t.aborted {
		t.bytes += argumentBytes(r.args)
		if t.bytes > MaxBytes {
			return t.reject(r.args, overLimit("a transaction may queue", MaxBytes, "bytes"))
		}
		r.queued = true
		t.queue = append(t.queue, r.clone())
	}
	return resp.Status("QUEUED")
}

// reject returns the reply to a command that was turned away before it could
// run or be queued, which aborts an open transaction.
func (t *transaction) reject(args []string, refusal resp.Value) resp.Value {
	if len(args) > 0 && command.Upper(args[0]) == "EXEC" {
		t.discard()
		return resp.Error("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(refusal.Str, "ERR "))
	}
	if t.open {
		t.queue, t.bytes, t.aborted = nil, 0, true
	}
	return refusal
}

// discard ends the transaction, and its watches.
func (t *transaction) discard() {
	t.unwatch()
	*t = transaction{watchers: t.watchers}
}

func (t *transaction) watch(key string) {
	if t.watched[key] {
		return
	}
	if t.watched == nil {
		t.watched = map[string]bool{}
	}
	t.watched[key] = true
	t.watchers[key] = append(t.watchers[key], t)
}

func (t *transaction) unwatch() {
	for key := range t.watched {
		unlist(t.watchers, key, t)
	}
	t.watched, t.dirty = nil, false
}

// watchTable lists the transactions that watch each key.
type watchTable map[string][]*transaction

func (w watchTable) keyChanged(change keyChange) {
	if change.effect&failsWatch == 0 {
		return
	}
	for _, t := range w[change.key] {
		t.dirty = true
	}
}

// unlist removes a member from the list under a name, and the name with its last member.
func unlist[Name, Member comparable](lists map[Name][]Member, name Name, member Member) {
	lists[name] = slices.DeleteFunc(lists[name], func(other Member) bool { return other == member })
	if len(lists[name]) == 0 {
		delete(lists, name)
	}
}
