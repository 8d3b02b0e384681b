package sandbox

import (
	"math"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// waiter is a blocked command. Like Redis, the sandbox serves it by running it again.
type waiter struct {
	request
	retry    request // with each `$` as the ID it stood for
	keys     []string
	kind     string // the type of key that can serve it
	deadline int64
	bytes    int64 // of its arguments

	// For XREADGROUP with CLAIM.
	claims   bool
	group    string
	minIdle  int64
	claimDue int64 // when a pending entry will have been idle for minIdle
}

// foundNothing reports whether a blocking command that has this reply may now wait.
func foundNothing(c *clock, r request, reply resp.Value) bool {
	if isWait(r.spec) {
		return !hasEnough(c, r, reply)
	}
	return reply.IsNil()
}

// newWaiter describes a valid command that found nothing. It returns nil if the
// command does not ask to wait.
func newWaiter(db *database, r request) *waiter {
	timeout, waits := blockingTimeout(db.clock, r)
	if !waits {
		return nil
	}
	r = r.clone()
	w := &waiter{request: r, retry: r, deadline: never, claimDue: never, bytes: argumentBytes(r.args)}
	if timeout > 0 {
		w.deadline = db.clock.after(timeout)
	}
	for _, i := range r.keyPositions() {
		w.keys = append(w.keys, r.args[i])
	}
	switch r.spec.Name {
	case "WAIT", "WAITAOF":
	case "XREAD", "XREADGROUP":
		w.kind = "stream"
		if read := command.ParseRead(r.args); read.Group == 0 {
			w.resolveLastIDs(db, read)
		} else if read.Claim > 0 {
			w.claims, w.group = true, r.args[read.Group]
			w.minIdle, _ = command.Int(r.args[read.Claim])
			w.scheduleClaim(db)
		}
	case "BLMOVE", "BRPOPLPUSH":
		w.kind, w.keys = "list", w.keys[:1] // the source
	default:
		w.kind = poppedKind(r.spec.Name)
	}
	return w
}

// blockingTimeout returns how many milliseconds a valid command asks to wait, where 0 is for ever.
func blockingTimeout(c *clock, r request) (timeout int64, waits bool) {
	switch r.spec.Name {
	case "XREAD", "XREADGROUP":
		at := command.ParseRead(r.args).Block
		if at == 0 {
			return 0, false
		}
		timeout, _ = command.Int(r.args[at])
		return timeout, true
	case "WAIT", "WAITAOF":
		_, timeout, _ = parseWait(c, r.args)
		return timeout, true
	default:
		timeout, _ = popTimeout(c, r.args)
		return timeout, true
	}
}

// resolveLastIDs replaces each `$` of an XREAD. It leaves `+` as it is: Redis answers
// that with whichever entry is last when the reader wakes.
func (w *waiter) resolveLastIDs(db *database, read command.Read) {
	w.retry = w.clone()
	ids := w.retry.args[read.Keys+read.Streams:]
	for i, name := range w.keys {
		if command.Option(ids[i]) != "$" {
			continue
		}
		ids[i] = "0-0"
		if db.keys.has(name) {
			ids[i] = db.store.call("XINFO", "STREAM", name).Field("last-generated-id").Str
		}
	}
}

// scheduleClaim sets claimDue. It passes over entries that are idle enough already:
// w has just failed to claim them, so they have been deleted.
func (w *waiter) scheduleClaim(db *database) {
	w.claimDue = never
	for _, name := range w.keys {
		for _, row := range db.store.call("XPENDING", name, w.group, "-", "+", strconv.Itoa(math.MaxInt32)).Elems {
			if idle := max(row.At(2).Int, 0); idle < w.minIdle {
				w.claimDue = min(w.claimDue, db.clock.after(w.minIdle-idle))
			}
		}
	}
}

// nextTimer returns when the clock alone will wake w, or never.
func (w *waiter) nextTimer() int64 {
	if isWait(w.spec) {
		return min(w.deadline, w.conn.sandbox.Server.nextAck())
	}
	return min(w.deadline, w.claimDue)
}

// wokenBy reports whether w should try again after a change.
func (w *waiter) wokenBy(change keyChange, keys *keyTable) bool {
	if change.effect&wakes == 0 && !w.claims {
		return false
	}
	if !slices.Contains(w.keys, change.key) {
		return false
	}
	// Only a group's reader hears that its key is gone or has another type; the rest wait on.
	return w.spec.Name == "XREADGROUP" || keys.kind(change.key) == w.kind
}

func (w *waiter) timeoutReply() resp.Value {
	if isWait(w.spec) {
		return waitForAcks(w.conn.sandbox, nil, w.request)
	}
	return resp.NilArray
}
