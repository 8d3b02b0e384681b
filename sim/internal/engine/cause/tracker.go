package cause

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// maxVerdictsRead bounds the work of following a run with very many messages. Past it, a loss has no known cause.
const maxVerdictsRead = 200_000

// passedOnKept bounds the adds that are remembered of one actor.
const passedOnKept = 100

// Tracker keeps what a run's events show of each message. It must be told all of them, from the start of the set-up.
type Tracker struct {
	sc    *scenario.Scenario
	world *world.World

	trails map[string]*trail // by message
	falls  map[jobMessage]fall
	// These let the fates go unread while they cannot have changed.
	changes, expired uint64
	verdictsRead     int

	groupMoves []action // the latest that put each group somewhere
	habits     habits
	lastStop   sandbox.Failure     // the latest that stopped Redis, or ""
	begun      bool                // the set-up is over
	passedOn   map[string][]string // the messages that each actor has added to a queue since it last waited
}

type jobMessage struct {
	job     *scenario.Job
	message string
}

// action is a request, with all that was sent and answered.
type action struct {
	Request
	args  []string
	reply resp.Value
	job   *scenario.Job // of its actor, or nil
	// failure is set if it is no request, but a failure of Redis.
	failure sandbox.Failure
}

// trail is what has been done with one message.
type trail struct {
	adds         int
	added        Request // the latest
	unsent       Request // an add that was lost on its way, unless another has followed or its actor has died
	refusal      string  // the code of the error with which Redis answered that add, if it got there
	addedInSetUp bool
	takenBy      sandbox.Failure // after which the name of a produced message was nowhere in Redis
	lettered     Request
	acked        action // the latest
	delivered    action // the latest
	deliveries   int
	// noted is the latest command about it, other than a move, by the actor to which it was delivered.
	noted   action
	saved   action // the latest such command that wrote something, before any attempt
	savedAt int    // the count of deliveries then

	attempts, failures int
	cutOff             bool // a real process has lost its connection in an attempt, which it takes for a failure
	latest             attempt
	performances       []attempt // the first two
}

type attempt struct {
	Request
	key       string
	outcome   fate.Outcome
	delivered action
}

// fall is the latest time that a message came to be kept less safely.
type fall struct {
	to     safety
	by     action // zero if a key expired
	inner  []world.Ran
	from   string // the other key or the table where it has rested, or ""
	latest attempt
}

// safety is how well a message would survive the death of every actor.
type safety uint8

const (
	gone safety = iota
	elsewhere
	queued
)

func safetyOf(place fate.Place) safety {
	switch place {
	case fate.Nowhere, fate.Carried, fate.Inbox:
		return gone
	case fate.InOtherKey, fate.InTable:
		return elsewhere
	}
	return queued
}

// NewTracker returns a tracker for a world in which nothing has happened yet.
func NewTracker(sc *scenario.Scenario, w *world.World) *Tracker {
	return &Tracker{sc: sc, world: w, trails: map[string]*trail{}, falls: map[jobMessage]fall{}, habits: newHabits(), passedOn: map[string][]string{}}
}

func (t *Tracker) trail(message string) *trail {
	if t.trails[message] == nil {
		t.trails[message] = &trail{}
	}
	return t.trails[message]
}

// Event follows the world. It reports whether the event has put a message at risk.
func (t *Tracker) Event(e *world.Event) (fell bool) {
	t.followActor(e)
	if (e.Kind == world.LostRequest || e.Kind == world.LostReply) && e.Name != "" {
		t.trail(e.Name).cutOff = true
	}
	switch e.Kind {
	case world.Work:
		t.attempted(e)
		t.changes = t.world.Changes()
		return false
	case world.Failure:
		return t.serverFailed(e)
	case world.Command, world.Reply, world.LostReply, world.Block, world.Database:
	default:
		return t.NoteExpiry()
	}
	if e.Args == nil || e.Args[0] == world.WorkName {
		return false
	}
	a := action{Request: requestOf(e.Actor, e.Line, e.Args), args: e.Args, reply: e.Reply, job: t.world.Actors.Peek(e.Actor).Job}
	// A parked read makes its change within the command that wakes it, and its own event comes later.
	changed := t.changes != t.world.Changes() || e.Kind != world.Command && slices.ContainsFunc(e.Moves, func(m fate.Move) bool { return m.Names != nil })
	t.changes = t.world.Changes()
	for _, move := range e.Moves {
		t.moved(mover(a, e.Inner, move), move)
	}
	if e.Moves == nil && !e.Reply.IsError() {
		t.noteMention(a, changed)
	}
	if (a.Name == "XGROUP CREATE" || a.Name == "XGROUP SETID") && !e.Reply.IsError() {
		t.groupMoves = append(t.groupMoves[max(0, len(t.groupMoves)-15):], a)
	}
	if e.Kind != world.Reply {
		t.habits.note(a)
	}
	// A first read can show that a group or a cursor has skipped a message, though it changes nothing.
	// So can an XADD that Redis takes for a repeat.
	if a.Name == "XREAD" || t.habits.isFirstRead(a) || kindOfRemoval(a) == IDReused || changed && t.mayMatter(a, e.Moves) {
		return t.readFates(a, e.Inner)
	}
	return false
}

// followActor keeps what is known of an actor's latest adds.
func (t *Tracker) followActor(e *world.Event) {
	switch e.Kind {
	case world.Sleep, world.Block:
		delete(t.passedOn, e.Actor)
	case world.Kill, world.Crash:
		delete(t.passedOn, e.Actor)
		for _, tr := range t.trails {
			if tr.unsent.Actor == e.Actor {
				tr.unsent = Request{}
			}
		}
	case world.Start:
		t.begun = true
	case world.LostRequest, world.Refused:
		t.noteRefusedAdd(e)
	case world.Command:
		if e.Reply.IsError() {
			t.noteRefusedAdd(e)
		}
	}
}

// mover is the command that made a move. Of a transaction or a Lua script, it is the one inside that added the message.
func mover(a action, inner []world.Ran, move fate.Move) action {
	for _, ran := range inner {
		if inside := requestOf(a.Actor, a.Line, ran.Args); move.Verb == fate.Added && adds(inside.Name) && inside.Key == move.Key {
			return action{Request: inside, args: ran.Args, reply: ran.Reply, job: a.job}
		}
	}
	return a
}

// NoteExpiry is for when the clock has moved. It reports whether that has put a message at risk.
func (t *Tracker) NoteExpiry() (fell bool) {
	return t.expired != t.world.Sandbox.Expired() && t.readFates(action{}, nil)
}

// StartOver forgets what the workers have been asking for, since the run has moved on.
func (t *Tracker) StartOver() { clear(t.habits.asked) }

// mayMatter is false for the commonest changes, which cannot put a message at risk, nor bring one back. The fates are costly to read.
func (t *Tracker) mayMatter(a action, moves []fate.Move) bool {
	var names []string
	for _, move := range moves {
		names = append(names, move.Names...)
	}
	for fallen := range t.falls {
		if names == nil || slices.Contains(names, fallen.message) {
			return true
		}
	}
	switch a.Name {
	case "XREADGROUP":
		return command.ParseRead(a.args).NoAck
	case "XADD":
		return a.args[2] != "*" // it has options
	case "XACK":
		return names == nil || len(t.sc.Jobs) > 1 || slices.ContainsFunc(names, func(name string) bool { return t.trail(name).performances == nil })
	case "XAUTOCLAIM", "XCLAIM", "LPUSH", "RPUSH", "ZADD", "HSET", "SADD", "INCR", "INCRBY":
		return false
	}
	return true
}

func (t *Tracker) readFates(by action, inner []world.Ran) (fell bool) {
	if t.verdictsRead > maxVerdictsRead {
		clear(t.falls)
		return false
	}
	if expired := t.world.Sandbox.Expired(); t.expired != expired {
		if t.expired = expired; !strings.Contains(by.Name, "EXPIRE") && tookNothing(by) {
			by, inner = action{}, nil
		}
	}
	verdicts := t.world.Verdicts()
	t.verdictsRead += len(verdicts)
	for _, v := range verdicts {
		key, now := jobMessage{v.Job, v.Name}, safetyOf(v.Place)
		before, hasFallen := t.falls[key]
		switch {
		case v.Performed > 0 || now == queued:
			delete(t.falls, key)
		case !hasFallen && now == gone:
			t.falls[key], fell = fall{now, by, inner, "", t.trail(v.Name).latest}, true
		case !hasFallen:
			t.falls[key], fell = fall{now, by, inner, v.In, t.trail(v.Name).latest}, true
		case now < before.to && slices.Contains(t.passedOn[by.Actor], v.Name) && before.latest.outcome != fate.Failed:
			// A relay may drop its own copy of what it has passed on. The blame stays with whoever took the message from the queue.
			before.to, before.from = now, ""
			t.falls[key] = before
		case now < before.to:
			t.falls[key], fell = fall{now, by, inner, before.from, t.trail(v.Name).latest}, true
		case now == elsewhere:
			before.to, before.from = now, v.In
			t.falls[key] = before
		}
	}
	return fell
}

// tookNothing is true of a request that cannot be to blame if a key has expired just before it.
func tookNothing(a action) bool {
	return a.Name == "" || strings.HasPrefix(a.Name, "XREAD") || a.reply.IsNil()
}

func (t *Tracker) attempted(e *world.Event) {
	tr := t.trail(e.Name)
	tr.attempts++
	tr.latest = attempt{Request{Actor: e.Actor, Line: e.Line, Name: world.WorkName}, e.Key, e.Outcome, tr.delivered}
	switch e.Outcome {
	case fate.Failed, fate.Crashed:
		tr.failures++
	case fate.Performed:
		// With several jobs, only a second performance of the same one is a duplicate.
		job := t.world.Actors.Peek(e.Actor).Job
		tr.latest.delivered.job = job
		if len(tr.performances) < 2*len(t.sc.Jobs) {
			tr.performances = append(tr.performances, tr.latest)
		}
	}
}

func (t *Tracker) moved(a action, move fate.Move) {
	for _, name := range move.Names {
		if !t.world.Ledger.Messages.Known(name) {
			continue
		}
		switch tr := t.trail(name); {
		case move.Verb == fate.Read || move.Verb == fate.Claimed:
			tr.delivered, tr.noted = a, action{}
			tr.deliveries++
			t.habits.holding[a.Actor] = move.Names
		case move.Verb == fate.Acknowledged:
			tr.acked = a
		case move.Verb == fate.Accepted:
		case move.Key == t.sc.DLQ:
			tr.lettered, tr.unsent = a.Request, Request{}
		case slices.Contains(t.sc.Queues, move.Key):
			tr.adds, tr.added, tr.unsent = tr.adds+1, a.Request, Request{}
			tr.addedInSetUp = !t.begun
			for _, job := range t.sc.Jobs {
				if slices.Contains(job.Queues, move.Key) {
					delete(t.falls, jobMessage{job, name})
				}
			}
			if len(t.passedOn[a.Actor]) < passedOnKept {
				t.passedOn[a.Actor] = append(t.passedOn[a.Actor], name)
			}
		}
	}
}

// noteMention is for a command that moves no message, but may be about one that its actor holds.
func (t *Tracker) noteMention(a action, wrote bool) {
	held := t.habits.holding[a.Actor]
	if a.Key == "" || slices.Contains(t.sc.Queues, a.Key) {
		return
	}
	for _, name := range held[:min(len(held), 100)] {
		tr := t.trails[name]
		if tr == nil || !t.world.Ledger.Messages.Mentions(name, a.args[1:]...) {
			continue
		}
		if tr.noted = a; wrote && tr.latest.outcome != fate.Performed {
			tr.saved, tr.savedAt = a, tr.deliveries
		}
	}
}

func requestOf(actor string, line int, args []string) Request {
	r := Request{Actor: actor, Line: line, Name: resp.Shorten(args[0])}
	spec, _ := command.Lookup(args)
	if spec == nil {
		return r
	}
	if r.Name = spec.Name; spec.Sub != "" {
		r.Name += " " + spec.Sub
	}
	if keys := spec.Keys(args); len(keys) > 0 {
		r.Key = args[keys[0]]
	} else if strings.HasSuffix(r.Name, "PUBLISH") {
		r.Key = args[1]
	}
	return r
}
