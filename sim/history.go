package sim

import (
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/fate"
	"github.com/acklab/acklab/sim/internal/resp"
	"github.com/acklab/acklab/sim/internal/world"
)

// History is the present part of a run so far. Its size is bounded: it has the
// latest passages, and fewer readings to the second as the part grows long.
type History struct {
	Passages []Passage
	Earlier  int // how many passages came before these

	Times  []time.Duration // at which Redis was read back and had changed
	Series []Series
}

// Passage is an event, or several that are told as one: the messages that a client added at one
// instant, or a stretch of quiet events. The Kind of such a stretch is "idle".
type Passage struct {
	Event
	Frame int           // the last that it is part of, or -1 if it is of none
	Count int           // of the commands in it
	Lasts time.Duration // for a stretch, a sleep or a stall

	Subject  string            // the job that was tried or healed, or the program that was started
	Messages []string          // that it moved or worked on; past the first few, only the last
	Moved    int               // the number of all those messages
	Delivers bool              // they are in its reply
	Again    bool              // the job was performed for this message before
	States   map[string]string // each [Actor.State] afterwards, by name; not to be changed
}

const kindIdle world.Kind = "idle"

const (
	passagesKept = 120
	namesKept    = 6  // of a passage
	roundKept    = 8  // quiet events at one instant
	castKept     = 16 // actors whose states are noted
)

// recorder keeps a History. A run that was not asked for one has none.
type recorder struct {
	passages  []passage
	size      int64 // of the passages
	earlier   int
	performed map[[2]string]bool // by job and message
	states    map[string]string
	stateless int // how many of the last passages have no states yet

	// Of the quiet events since the last loud one, those at its instant stay. So do
	// those of the latest instant, until a later one comes and they are folded.
	loudAt           int64
	staying, folding int

	gauges gauges
}

type passage struct {
	event world.Event
	size  int64
	Passage
}

// History returns the run's history up to the current frame. It is empty without [Options.History].
func (r *Run) History() (History, error) {
	h := r.recorder
	if h == nil {
		return History{}, nil
	}
	r.observe(true)
	history := History{Earlier: h.earlier, Passages: make([]Passage, len(h.passages))}
	for i, p := range h.passages {
		p.Event, p.Messages = publicEvent(&p.event, ""), slices.Clone(p.Messages)
		history.Passages[i] = p.Passage
	}
	history.Times, history.Series = h.gauges.series()
	return history, r.world.Err()
}

// History returns what has happened in the sandbox.
func (s *Sandbox) History() (h History, err error) {
	err = s.recovered(func() (err error) {
		h, err = s.run.History()
		return err
	})
	return h, err
}

// observe notes the state that the latest events have led to. The world must be
// consistent. Unless someone is looking, a live sandbox may put off reading Redis.
func (r *Run) observe(looking bool) {
	h := r.recorder
	if h == nil || r.world.Err() != nil {
		return
	}
	h.noteStates(r.world)
	if h.gauges.due(r.world, looking) {
		h.gauges.read(r.world, r.readBoard())
	}
}

func (h *recorder) noteStates(w *world.World) {
	if h.stateless == 0 {
		return
	}
	cast := w.Actors()[:min(len(w.Actors()), castKept)]
	stateOf := func(a *world.Actor) string {
		state, _ := w.State(a)
		return string(state)
	}
	if slices.ContainsFunc(cast, func(a *world.Actor) bool { return h.states[a.Name] != stateOf(a) }) {
		h.states = make(map[string]string, len(cast))
		for _, a := range cast {
			h.states[a.Name] = stateOf(a)
		}
	}
	for i := max(0, len(h.passages)-h.stateless); i < len(h.passages); i++ {
		h.passages[i].States = h.states
	}
	h.stateless = 0
}

func (h *recorder) add(e world.Event, frame int) {
	switch e.Kind {
	case kindSay, kindAsk, kindWait, kindReset, kindExpect, kindFailure:
		return
	case world.Message:
		if e.Quiet && e.Moves == nil && !e.Reply.IsNil() {
			return // a subscriber takes the confirmation that its command was answered with
		}
	}
	if h.folding > 0 && e.Quiet && (e.Time > h.last().event.Time || h.folding == roundKept) {
		h.fold(e.Time)
	}
	switch {
	case !e.Quiet:
		h.loudAt, h.staying, h.folding = e.Time, 0, 0
		h.gauges.stir(e.Time)
	case e.Time == h.loudAt && h.staying < roundKept:
		h.staying++
	default:
		h.folding++
	}
	next := h.newPassage(e, frame)
	if last := h.last(); last != nil && !e.Quiet && last.isContinuedBy(&e) {
		next.Count += last.Count
		next.Messages, next.Moved = fewNames(append(last.Messages, next.Messages...)), last.Moved+next.Moved
		h.size += next.size - last.size
		*last, h.stateless = next, max(h.stateless, 1)
		return
	}
	if len(h.passages) == passagesKept {
		h.size -= h.passages[0].size
		h.passages[0] = passage{}
		h.passages = h.passages[1:]
		h.earlier++
	}
	h.passages, h.size = append(h.passages, next), h.size+next.size
	h.stateless++
}

func (h *recorder) last() *passage {
	if len(h.passages) == 0 {
		return nil
	}
	return &h.passages[len(h.passages)-1]
}

func (h *recorder) newPassage(e world.Event, frame int) passage {
	p := Passage{Frame: frame, Lasts: duration(e.Millis)}
	switch e.Kind {
	case world.Start, world.Heal:
		p.Subject = e.Text
	case world.Work:
		p.Subject, p.Messages, p.Moved = e.Text, []string{shortName(e.Name)}, 1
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
	const passageBytes = 512 // with its share of the states
	return passage{e, passageBytes + eventSize(&e) + resp.SizeOf(p.Messages...), p}
}

// fewNames returns a short copy of the first few names, and the last.
func fewNames(names []string) []string {
	few := slices.Clone(names[:min(len(names), namesKept)])
	if len(names) > namesKept {
		few[namesKept-1] = names[len(names)-1]
	}
	for i, name := range few {
		few[i] = shortName(name)
	}
	return few
}

// isContinuedBy reports whether e adds one more message, just as the passage did.
func (p *passage) isContinuedBy(e *world.Event) bool {
	adds := func(e *world.Event) bool {
		return e.Kind == world.Command && len(e.Moves) == 1 && e.Moves[0].Verb == fate.Added
	}
	was := &p.event
	return adds(e) && adds(was) && !e.Typed && e.Actor == was.Actor && e.Time == was.Time &&
		e.Args[0] == was.Args[0] && e.Moves[0].Key == was.Moves[0].Key
}

// fold makes the last quiet passages part of a stretch that lasts until a time.
func (h *recorder) fold(until int64) {
	first := len(h.passages) - h.folding
	stretch := passage{event: world.Event{Kind: kindIdle, Time: h.loudAt, Quiet: true}}
	if first > 0 && h.passages[first-1].event.Kind == kindIdle {
		first--
	}
	for _, p := range h.passages[first:] {
		stretch.Count, stretch.Moved = stretch.Count+p.Count, stretch.Moved+p.Moved
		stretch.Frame, stretch.States = p.Frame, p.States
		h.size -= p.size
	}
	stretch.Lasts = duration(until - h.loudAt)
	h.passages, h.folding, h.stateless = append(h.passages[:first], stretch), 0, min(h.stateless, 1)
}
