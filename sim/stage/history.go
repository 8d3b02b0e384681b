package stage

import (
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// History is the present part of a run so far. Its size is bounded: it has the
// latest spans, and fewer readings to the second as the part grows long.
type History struct {
	Spans   []Span
	Earlier int // how many spans came before these

	Times  []time.Duration // at which Redis was read back and had changed
	Series []Series
}

// Span is an event, or several that are told as one: the messages that a client added at one
// instant, or a stretch of quiet events. The Kind of such a stretch is "idle".
type Span struct {
	Event
	Frame int           // the last that it is part of, or -1 if it is of none
	Count int           // of the commands in it
	Lasts time.Duration // for a stretch, a sleep, a stall or a leap
	Leapt bool          // the clock leapt over some polls of a stretch, which Count leaves out

	Subject  string            // the job that was tried or healed, the program that was started, or what happened to Redis
	Messages []string          // that it moved or worked on; past the first few, only the last
	Moved    int               // the number of all those messages
	Delivers bool              // they are in its reply
	Again    bool              // the job was performed for this message before
	States   map[string]string // each [Actor.State] afterwards, by name; not to be changed
}

const kindIdle world.Kind = "idle"

const (
	spansKept = 120
	namesKept = 6  // of a span
	roundKept = 8  // quiet events at one instant
	castKept  = 16 // actors whose states are noted
)

// recorder keeps a History. A run that was not asked for one has none.
type recorder struct {
	spans         []span
	size          int64 // of the spans
	earlier       int
	performed     map[[2]string]bool // by job and message
	states        map[string]string
	withoutStates int // how many of the last spans have no states yet
	quiet         quietTail

	gauges gauges
}

// quietTail counts the spans of quiet events, such as empty polls, since the last event of note.
//
// Those at the instant of that event are kept: they show the workers going back to wait. Those of the
// latest instant are loose: they show one round of polling, until a later round comes and they are folded
// into a stretch. So however long nothing happens, the history has one round, a stretch, and another round.
type quietTail struct {
	since int64 // the time of the last event of note
	kept  int
	loose int
}

func (q *quietTail) count(e *world.Event) {
	switch {
	case !e.Quiet:
		*q = quietTail{since: e.Time}
	case e.Time == q.since && q.kept < roundKept:
		q.kept++
	default:
		q.loose++
	}
}

type span struct {
	event world.Event
	size  int64
	Span
}

func newRecorder() *recorder { return &recorder{performed: map[[2]string]bool{}} }

func (v *viewer) history() (History, error) {
	h := v.recorder
	if h == nil {
		return History{}, nil
	}
	v.observe(true)
	history := History{Earlier: h.earlier, Spans: make([]Span, len(h.spans))}
	for i, p := range h.spans {
		p.Event, p.Messages = publicEvent(&p.event, ""), slices.Clone(p.Messages)
		history.Spans[i] = p.Span
	}
	history.Times, history.Series = h.gauges.series()
	return history, v.player.World.Err()
}

func (h *recorder) noteStates(w *world.World) {
	if h.withoutStates == 0 {
		return
	}
	cast := w.Actors.All()[:min(len(w.Actors.All()), castKept)]
	stateOf := func(a *world.Actor) string {
		state, _ := a.State()
		return string(state)
	}
	if slices.ContainsFunc(cast, func(a *world.Actor) bool { return h.states[a.Name] != stateOf(a) }) {
		h.states = make(map[string]string, len(cast))
		for _, a := range cast {
			h.states[a.Name] = stateOf(a)
		}
	}
	for i := max(0, len(h.spans)-h.withoutStates); i < len(h.spans); i++ {
		h.spans[i].States = h.states
	}
	h.withoutStates = 0
}

// isTold reports whether a history has a place for an event.
func isTold(e *world.Event) bool {
	switch e.Kind {
	case play.Said, play.Asked, play.Waited, play.PartBegan, play.Expected, play.Unexpected:
		return false
	case world.Message:
		// A subscriber takes the confirmation that its command was answered with, which is told already.
		isConfirmation := e.Quiet && e.Moves == nil && !e.Reply.IsNil()
		return !isConfirmation
	}
	return true
}

func (h *recorder) add(e world.Event, frame int) {
	if !isTold(&e) {
		return
	}
	if e.Quiet && h.quiet.loose > 0 && (e.Time > h.last().event.Time || h.quiet.loose == roundKept) {
		h.fold(e.Time)
	}
	h.quiet.count(&e)
	if !e.Quiet {
		h.gauges.noteEvent(e.Time)
	}
	next := h.newSpan(e, frame)
	if last := h.last(); last != nil && !e.Quiet && last.isContinuedBy(&e) {
		h.joinToLast(next)
	} else {
		h.append(next)
	}
}

func (h *recorder) joinToLast(next span) {
	last := h.last()
	next.Count += last.Count
	next.Moved += last.Moved
	next.Messages = fewNames(append(last.Messages, next.Messages...))
	h.size += next.size - last.size
	*last = next
	h.withoutStates = max(h.withoutStates, 1)
}

// append adds a span, and lets the oldest go if there is no room.
func (h *recorder) append(next span) {
	if len(h.spans) == spansKept {
		h.size -= h.spans[0].size
		h.spans[0] = span{}
		h.spans = h.spans[1:]
		h.earlier++
	}
	h.spans = append(h.spans, next)
	h.size += next.size
	h.withoutStates++
}

func (h *recorder) last() *span {
	if len(h.spans) == 0 {
		return nil
	}
	return &h.spans[len(h.spans)-1]
}

func (h *recorder) newSpan(e world.Event, frame int) span {
	p := Span{Frame: frame, Lasts: duration(e.Millis)}
	switch e.Kind {
	case world.Start, world.Heal, world.Failure, world.ServerChange:
		p.Subject = e.Text
	case world.Work:
		p.Subject, p.Messages, p.Moved = e.Text, []string{resp.Shorten(e.Name)}, 1
		if pair := [2]string{e.Text, e.Name}; e.Outcome == fate.Performed {
			p.Again, h.performed[pair] = h.performed[pair], true
		}
	case world.Command, world.Block, world.LostRequest, world.LostReply:
		p.Count = min(1, len(e.Args))
	}
	e.Moves = slices.Clone(e.Moves[:min(len(e.Moves), namesKept)])
	for i, move := range e.Moves {
		p.Messages, p.Moved = fewNames(append(p.Messages, fewNames(move.Names)...)), p.Moved+len(move.Names)
		p.Delivers = p.Delivers || move.Verb == fate.Read || move.Verb == fate.Claimed
		e.Moves[i].Names = fewNames(move.Names)
	}
	e.Typed = false // so that it is cut as short as any other
	abridge(&e)
	const spanBytes = 512 // with its share of the states
	return span{e, spanBytes + play.EventSize(&e) + resp.SizeOf(p.Messages...), p}
}

// fewNames returns a short copy of the first few names, and the last.
func fewNames(names []string) []string {
	few := slices.Clone(names[:min(len(names), namesKept)])
	if len(names) > namesKept {
		few[namesKept-1] = names[len(names)-1]
	}
	for i, name := range few {
		few[i] = resp.Shorten(name)
	}
	return few
}

// isContinuedBy reports whether e adds one more message, just as the span did.
func (p *span) isContinuedBy(e *world.Event) bool {
	adds := func(e *world.Event) bool {
		return e.Kind == world.Command && len(e.Moves) == 1 && e.Moves[0].Verb == fate.Added
	}
	was := &p.event
	return adds(e) && adds(was) && !e.Typed && e.Actor == was.Actor && e.Time == was.Time &&
		e.Args[0] == was.Args[0] && e.Moves[0].Key == was.Moves[0].Key
}

// fold makes the loose quiet spans part of a stretch that lasts until a time.
func (h *recorder) fold(until int64) {
	first := len(h.spans) - h.quiet.loose
	stretch := span{event: world.Event{Kind: kindIdle, Time: h.quiet.since, Quiet: true}}
	if first > 0 && h.spans[first-1].event.Kind == kindIdle {
		first--
	}
	for _, p := range h.spans[first:] {
		stretch.Count, stretch.Moved = stretch.Count+p.Count, stretch.Moved+p.Moved
		stretch.Leapt = stretch.Leapt || p.Leapt || p.event.Kind == world.Leap
		stretch.Frame, stretch.States = p.Frame, p.States
		h.size -= p.size
	}
	stretch.Lasts = duration(until - h.quiet.since)
	h.spans = append(h.spans[:first], stretch)
	h.quiet.loose, h.withoutStates = 0, min(h.withoutStates, 1)
}
