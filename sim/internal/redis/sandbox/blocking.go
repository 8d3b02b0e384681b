package sandbox

import (
	"math"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Wakeup is the reply to a parked command.
type Wakeup struct {
	Conn  *Conn
	Reply resp.Value
}

// waiter is a parked command. Like Redis, the sandbox serves it by running it again.
type waiter struct {
	request
	conn     *Conn
	retry    []string // args, with each `$` as the ID it stood for
	keys     []string
	kind     string // the type of key that can serve it
	deadline int64
	bytes    int64 // of its arguments

	group   string
	claims  bool
	minIdle int64
	due     int64 // when a pending entry will have been idle for minIdle
}

// signal is a change to a key that the waiters have yet to hear of.
type signal struct {
	key    string
	effect effect
}

// Woken returns the parked commands that were answered since the last call, in order.
func (s *Sandbox) Woken() []Wakeup {
	woken := s.woken
	s.woken = nil
	return woken
}

// NextDeadline returns the earliest time at which the clock alone may answer a
// parked command: it times out, an entry becomes due for its CLAIM, or the
// stream of its group expires.
func (s *Sandbox) NextDeadline() (int64, bool) {
	next := s.nextAlarm()
	for _, w := range s.waiters {
		if w.spec.Name != "XREADGROUP" {
			continue
		}
		for _, name := range w.keys {
			if k := s.keys[name]; k != nil && k.expires != 0 {
				next = min(next, k.expires)
			}
		}
	}
	if next == never {
		return 0, false
	}
	return next, true
}

func (s *Sandbox) nextAlarm() int64 {
	next := never
	for _, w := range s.waiters {
		next = min(next, w.deadline, w.due)
	}
	return next
}

// after returns the time in ms milliseconds, or never if the clock cannot reach it.
func (s *Sandbox) after(ms int64) int64 { return s.now + min(ms, never-s.now) }

func (c *Conn) block(spec *command.Spec, args []string) (reply resp.Value, parked bool) {
	s := c.sandbox
	if reply = s.run(spec, args); reply.IsNil() || spec.Name == "WAIT" && !reply.IsError() {
		if w := s.newWaiter(spec, args); w != nil {
			w.conn, c.waiter = c, w
			s.waiters = append(s.waiters, w)
			return resp.Nil, true
		}
	}
	s.observe(c, args, reply)
	return reply, false
}

// newWaiter describes a valid command that found nothing. It returns nil if the
// command does not ask to wait.
func (s *Sandbox) newWaiter(spec *command.Spec, args []string) *waiter {
	var read command.Read
	streams := spec.Name[0] == 'X'
	if streams {
		if read = command.ParseRead(args); read.Block == 0 {
			return nil
		}
	}
	args = slices.Clone(args)
	w := &waiter{request: request{spec, args}, retry: args, deadline: never, due: never, bytes: argumentBytes(args)}
	for _, i := range spec.Keys(args) {
		w.keys = append(w.keys, args[i])
	}
	var timeout int64
	switch {
	case streams:
		timeout, _ = command.Int(args[read.Block])
		s.followStreams(w, read)
	case spec.Name == "WAIT":
		if timeout, _ = s.replicaWait(args); timeout < 0 {
			return nil
		}
	default:
		timeout, _ = s.popTimeout(args)
		w.kind = poppedKind(args[0])
		if spec.Name == "BLMOVE" || spec.Name == "BRPOPLPUSH" {
			w.keys = w.keys[:1]
		}
	}
	if timeout > 0 {
		w.deadline = s.after(timeout)
	}
	return w
}

// followStreams leaves `+` as it is: Redis answers it with whichever entry is
// last when the reader wakes.
func (s *Sandbox) followStreams(w *waiter, read command.Read) {
	w.kind = "stream"
	if read.Group > 0 {
		w.group = w.args[read.Group]
		if w.claims = read.Claim > 0; w.claims {
			w.minIdle, _ = command.Int(w.args[read.Claim])
			w.due = s.nextDue(w)
		}
		return
	}
	w.retry = slices.Clone(w.args)
	ids := w.retry[read.Keys+read.Streams:]
	for i, name := range w.keys {
		if command.Option(ids[i]) != "$" {
			continue
		}
		ids[i] = "0-0"
		if s.keys[name] != nil {
			ids[i] = s.call("XINFO", "STREAM", name).Field("last-generated-id").Str
		}
	}
}

// nextDue passes over entries that are idle enough already: w has just failed
// to claim them, so they have been deleted.
func (s *Sandbox) nextDue(w *waiter) int64 {
	due := never
	for _, name := range w.keys {
		for _, row := range s.call("XPENDING", name, w.group, "-", "+", strconv.Itoa(math.MaxInt32)).Elems {
			if idle := max(row.At(2).Int, 0); idle < w.minIdle {
				due = min(due, s.after(w.minIdle-idle))
			}
		}
	}
	return due
}

// settle serves the waiters that the last command or expiry has made ready, and
// those that they make ready in turn.
func (s *Sandbox) settle() {
	for i := 0; i < len(s.ready); i++ {
		change := s.ready[i]
		for at := 0; at < len(s.waiters); {
			if w := s.waiters[at]; !s.concerns(w, change) || !s.serve(w) {
				at++
			}
		}
	}
	s.ready = s.ready[:0]
	for s.err != nil && len(s.waiters) > 0 {
		s.answer(s.waiters[0], s.failure())
	}
}

// concerns reports whether w should try again. Only a group's reader hears that
// its key is gone or has another type; the rest wait on.
func (s *Sandbox) concerns(w *waiter, change signal) bool {
	return (change.effect&wakes != 0 || w.claims) && slices.Contains(w.keys, change.key) &&
		(w.spec.Name == "XREADGROUP" || s.kind(change.key) == w.kind)
}

// serve tries w again, and reports whether that answered it.
func (s *Sandbox) serve(w *waiter) bool {
	reply := s.run(w.spec, w.retry)
	if !reply.IsNil() {
		s.answer(w, reply)
		return true
	}
	if w.claims {
		w.due = s.nextDue(w)
	}
	return false
}

func (s *Sandbox) soundAlarms() {
	for _, w := range slices.Clone(s.waiters) {
		if w.due <= s.now && w.conn.waiter == w {
			s.serve(w)
			s.settle()
		}
	}
	for _, w := range slices.Clone(s.waiters) {
		if w.deadline <= s.now {
			s.timeOut(w)
		}
	}
}

func (s *Sandbox) timeOut(w *waiter) {
	if w.spec.Name == "WAIT" {
		s.answer(w, resp.Int(0))
	} else {
		s.answer(w, resp.NilArray)
	}
}

// replicaWait is WAIT without the wait. A sandbox has no replicas, so only the
// timeout ends it. That is negative if WAIT asks for none.
func (s *Sandbox) replicaWait(args []string) (timeout int64, reply resp.Value) {
	replicas, ok := command.Int(args[1])
	if !ok {
		return 0, errInteger
	}
	switch timeout, ok = command.Int(args[2]); {
	case !ok:
		return 0, resp.Error("ERR timeout is not an integer or out of range")
	case timeout < 0:
		return 0, resp.Error("ERR timeout is negative")
	case timeout > never-s.now:
		return 0, resp.Error("ERR timeout is out of range")
	case int32(replicas) <= 0: // Redis keeps only 32 bits of it
		timeout = -1
	}
	return timeout, resp.Int(0)
}

func (s *Sandbox) answer(w *waiter, reply resp.Value) {
	w.conn.unpark()
	s.observe(w.conn, w.args, reply)
	s.woken = append(s.woken, Wakeup{w.conn, reply})
}

func (c *Conn) unpark() {
	s := c.sandbox
	if i := slices.Index(s.waiters, c.waiter); i >= 0 {
		s.waiters = slices.Delete(s.waiters, i, i+1)
	}
	c.waiter = nil
}
