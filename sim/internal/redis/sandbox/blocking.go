package sandbox

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Wakeup is the reply to a blocked command.
type Wakeup struct {
	Conn  *Conn
	Reply resp.Value
}

// blockedClients holds the connections that wait in a blocking command, and answers them
// when their keys change or their time is up.
type blockedClients struct {
	db      *database
	run     func(request) resp.Value
	observe func(c *Conn, args []string, reply resp.Value)

	waiters []*waiter   // in arrival order
	ready   []keyChange // that the waiters have yet to hear of
	woken   []Wakeup    // that the sandbox's owner has yet to take
}

// runOrBlock runs a blocking command, and blocks its connection if it finds nothing and asks to wait.
func (b *blockedClients) runOrBlock(c *Conn, r request) (reply resp.Value, blocked bool) {
	reply = b.run(r)
	if foundNothing(b.db.clock, r, reply) {
		if w := newWaiter(b.db, r); w != nil {
			c.waiter = w
			b.waiters = append(b.waiters, w)
			return resp.Nil, true
		}
	}
	b.observe(c, r.args, reply)
	return reply, false
}

// remove drops a connection's blocked command, if it has one, with no reply.
func (b *blockedClients) remove(c *Conn) {
	if i := slices.Index(b.waiters, c.waiter); i >= 0 {
		b.waiters = slices.Delete(b.waiters, i, i+1)
	}
	c.waiter = nil
}

func (b *blockedClients) answer(w *waiter, reply resp.Value) {
	b.remove(w.conn)
	b.observe(w.conn, w.args, reply)
	b.woken = append(b.woken, Wakeup{w.conn, reply})
}

// keyChanged only notes a change: nobody is served in the middle of a transaction or a Lua script.
func (b *blockedClients) keyChanged(change keyChange) {
	if len(b.waiters) > 0 {
		b.ready = append(b.ready, change)
	}
}

// serveReady serves the waiters that the last command or expiry has made ready, and
// those that they make ready in turn. If the store has failed, it tells them all.
func (b *blockedClients) serveReady() {
	for i := 0; i < len(b.ready); i++ { // it grows meanwhile
		b.serveAfter(b.ready[i])
	}
	b.ready = b.ready[:0]
	for store := b.db.store; store.err != nil && len(b.waiters) > 0; {
		b.answer(b.waiters[0], store.failure())
	}
}

func (b *blockedClients) serveAfter(change keyChange) {
	for at := 0; at < len(b.waiters); {
		w := b.waiters[at]
		if w.wokenBy(change, &b.db.keys) && b.serve(w) {
			continue // the next waiter has taken its place
		}
		at++
	}
}

// serve tries w again, and reports whether that answered it.
func (b *blockedClients) serve(w *waiter) bool {
	reply := refusalOf(w.conn.sandbox, w.retry)
	if !reply.IsError() {
		reply = b.run(w.retry)
	}
	if !foundNothing(b.db.clock, w.retry, reply) {
		b.answer(w, reply)
		return true
	}
	if w.claims {
		w.scheduleClaim(b.db)
	}
	return false
}

// nextTimer returns the earliest timeout or claim, or never.
func (b *blockedClients) nextTimer() int64 {
	next := never
	for _, w := range b.waiters {
		next = min(next, w.nextTimer())
	}
	return next
}

// nextGroupExpiry returns the earliest expiry of a stream that a group's reader waits on, or never.
func (b *blockedClients) nextGroupExpiry() int64 {
	next := never
	for _, w := range b.waiters {
		if w.spec.Name != "XREADGROUP" {
			continue
		}
		for _, name := range w.keys {
			if k := b.db.keys.get(name); k != nil && k.expires != 0 {
				next = min(next, k.expires)
			}
		}
	}
	return next
}

// fireTimers makes the claims that are due, counts the acknowledgements that are waited for, and then ends the waits whose time is up.
func (b *blockedClients) fireTimers() {
	now := b.db.clock.now
	for _, w := range slices.Clone(b.waiters) {
		if stillWaits := w.conn.waiter == w; stillWaits && (w.claimDue <= now || isWait(w.spec)) {
			b.serve(w)
			b.serveReady()
		}
	}
	for _, w := range slices.Clone(b.waiters) {
		if w.deadline <= now {
			b.answer(w, w.timeoutReply())
		}
	}
}
