package stage

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words"
)

// Event is one line of a trace. docs/cli.md lists the kinds.
type Event struct {
	Millis  int64  `json:"ms"` // on the virtual clock, since the part began
	Kind    string `json:"kind"`
	Actor   string `json:"actor,omitempty"`
	Line    int    `json:"line,omitempty"`    // in the actor's program
	Command string `json:"command,omitempty"` // in redis-cli quoting
	Reply   *Reply `json:"reply,omitempty"`
	Outcome string `json:"outcome,omitempty"` // of work: performed, skipped, failed or crashed
	Text    string `json:"text"`              // what happened, in words
	Quiet   bool   `json:"quiet,omitempty"`   // a program found nothing to do

	// Predicate is Text for a line that shows the Actor apart.
	Predicate string `json:"-"`
	// Typed is true for a command that was an action. Meaning then says what its reply means, if anything needs saying.
	Typed   bool   `json:"-"`
	Meaning string `json:"-"`
}

// Reply is what Redis answered.
type Reply struct {
	value resp.Value
	line  string
}

// String returns the reply on one line, as a scenario's `reply` would give it.
func (r Reply) String() string { return r.line }

// CLI returns the reply as redis-cli prints it.
func (r Reply) CLI() string { return r.value.CLI() }

// IsError reports whether Redis refused the command.
func (r Reply) IsError() bool { return r.value.IsError() }

// MarshalJSON writes nil as null and an error as {"error": text}.
func (r Reply) MarshalJSON() ([]byte, error) { return r.value.MarshalJSON() }

// logLength is how many events a frame's log holds.
const logLength = 60

// trace keeps every event if it is whole, and otherwise a log of the latest.
type trace struct {
	whole bool
	kept  []traced
	size  int64 // of what is kept
	// told has the first of kept in words, which are found only when someone looks. Frames share it, so it is only appended to.
	told []Event
}

type traced struct {
	event   *world.Event // nil once it has been told, unless it is the last
	meaning string
	quiet   bool
	size    int64
}

// quietRun is how many quiet events in a row a log keeps, so that idle polls do
// not push out what mattered.
const quietRun = 3

func (t *trace) add(e world.Event, meaning string) {
	if !t.whole {
		switch e.Kind {
		case play.Said, play.Asked, play.Expected:
			return
		case play.PartBegan:
			t.kept, t.told, t.size = nil, nil, 0
		}
		quiet := 0
		for e.Quiet && quiet < len(t.kept) && t.kept[len(t.kept)-1-quiet].quiet {
			quiet++
		}
		if quiet >= quietRun {
			t.remove(len(t.kept) - quiet)
		}
		if len(t.kept) == logLength {
			t.remove(0)
		}
		abridge(&e)
	}
	size := play.EventSize(&e) + int64(len(meaning))
	t.kept, t.size = append(t.kept, traced{&e, meaning, e.Quiet, size}), t.size+size
}

func (t *trace) remove(i int) {
	t.size -= t.kept[i].size
	t.kept = slices.Delete(t.kept, i, i+1)
	switch {
	case i >= len(t.told):
	case i == 0:
		t.told = t.told[1:]
	default:
		t.told = slices.Concat(t.told[:i], t.told[i+1:])
	}
}

// abridge cuts an event down to what a log has room for.
func abridge(e *world.Event) {
	values, bytes := 40, 200
	if e.Typed {
		values, bytes = 600, 2000
	}
	e.Reply = e.Reply.Abridged(values, bytes)
	if len(e.Args) > values || slices.ContainsFunc(e.Args, func(arg string) bool { return len(arg) > bytes }) {
		e.Args = resp.Bulks(e.Args...).Abridged(values, bytes).Texts()
	}
	e.Name, e.Key, e.Moves, e.Inner = resp.Shorten(e.Name), "", abridgedMoves(e.Moves), nil
}

// abridgedMoves returns a copy in which what a narration only counts is left blank.
func abridgedMoves(moves []fate.Move) []fate.Move {
	if moves == nil {
		return nil
	}
	short := make([]fate.Move, len(moves))
	for i, move := range moves[:min(len(moves), namesKept)] {
		short[i] = fate.Move{Verb: move.Verb, Key: resp.Shorten(move.Key), Names: make([]string, len(move.Names))}
		for j, name := range move.Names[:min(len(move.Names), namesKept)] {
			short[i].Names[j] = resp.Shorten(name)
		}
	}
	return short
}

// last returns the latest event, or nil.
func (t *trace) last() *world.Event {
	if len(t.kept) == 0 {
		return nil
	}
	return t.kept[len(t.kept)-1].event
}

// events returns what is kept. The result must not be changed.
func (t *trace) events() []Event {
	for i := len(t.told); i < len(t.kept); i++ {
		t.told = append(t.told, publicEvent(t.kept[i].event, t.kept[i].meaning))
		if i > 0 {
			t.kept[i-1].event = nil
		}
	}
	return slices.Clip(t.told)
}

func publicEvent(e *world.Event, meaning string) Event {
	event := Event{
		Millis: e.Time, Kind: string(e.Kind), Actor: e.Actor, Line: e.Line,
		Command: resp.Join(e.Args), Outcome: string(e.Outcome),
		Text: words.Event(e), Predicate: words.Predicate(e), Quiet: e.Quiet, Typed: e.Typed, Meaning: meaning,
	}
	switch e.Kind {
	case world.Command, world.Reply, world.LostReply, world.Message, world.Database:
		event.Reply = &Reply{e.Reply, e.Reply.String()}
	}
	return event
}
