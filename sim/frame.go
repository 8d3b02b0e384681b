package sim

import (
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/internal/world"
)

// Frame is all that a run shows at one moment.
type Frame struct {
	Index int
	Clock time.Duration // since the part began
	Part  string        // the title of the latest reset, or ""
	Step  string        // the id of the script's step that this frame completes, or ""

	// Caption is the script's latest, in Markdown. It is "" once an action has
	// forked the run, since it may no longer be true.
	Caption string
	// Narration tells what happened since the last frame, in plain text.
	Narration string
	Mover     string // the actor that Narration is about, or ""
	Question  *Question
	// Differences are the script's expectations that a forked run does not meet.
	Differences []string

	Forked  bool // an action has changed this part of the run
	Acting  bool // an action is under way, and more of its frames follow
	Settled bool // a step with a caption is complete: the moment to read it
	Ended   bool // the script has no more steps
	Paused  bool // the clock of a [Sandbox] is stopped

	Actors []Actor
	Board  Board
	Jobs   []Job
	Before []Job       // as the part before this one ended, or nil
	Goal   []Condition // of the run's exercise
	Log    []Event     // the latest events, with idle polls thinned out
}

// Question is a prediction that holds playback until it is answered. Its texts are Markdown.
type Question struct {
	// ID tells it from the scenario's other questions, even one with the same words. It is the same
	// in every run, and after any edit to the file that leaves its text and its choices' texts alone.
	ID      string
	Text    string
	Choices []Choice
}

// Choice is one answer to a Question.
type Choice struct {
	Text, Why string
	Correct   bool
}

// Actor is a worker, or a client that steps speak for.
type Actor struct {
	Name string
	Job  string
	// State is idle, running, blocked, working, sleeping, spinning, stalled, killed,
	// crashed or finished; or, for an Outside actor, connected or disconnected.
	State string
	Left  time.Duration // until it wakes, thaws or restarts; 0 if unknown
	Cause string        // of a crash
	Drop  string        // "request" or "reply", if its next command will lose that

	Subscribed bool   // to a channel or a pattern
	Outside    bool   // it is a connection to the RESP port
	Alias      string // what an Outside actor calls itself: its client name, or else its consumer name

	Program  string   // the name of its program, or ""
	Source   string   // of that program
	Line     int      // that it is at, from 1; 0 if none
	Programs []string // that it could be started with

	Hands []string // the messages that it has read and not yet performed
	Inbox []string // the published messages that it has not yet read
}

// Fate is what has become of a message: waiting, stuck, done, duplicated, lost or dead.
type Fate string

// The fates. docs/scenarios.md defines them.
const (
	Waiting    Fate = "waiting"
	Stuck      Fate = "stuck"
	Done       Fate = "done"
	Duplicated Fate = "duplicated"
	Lost       Fate = "lost"
	Dead       Fate = "dead"
)

// Job is a side effect, with the messages for which it is owed.
type Job struct {
	Name     string    `json:"name"`
	Messages []Message `json:"messages"`
}

// Message is one message's fate for one job.
type Message struct {
	Name      string `json:"name"`
	Fate      Fate   `json:"fate"`
	Performed int    `json:"performed"`
	InFlight  bool   `json:"in_flight,omitempty"` // it is stuck, but a live actor is working on it
}

// Condition is one line of an exercise's goal. The exercise is passed when all of them hold.
type Condition struct {
	Subject, Want, Got string
	Holds              bool
}

// Frame reads the current frame back from the backend.
func (r *Run) Frame() (Frame, error) {
	s := &r.scene
	f := Frame{
		Index: s.index, Clock: duration(r.world.Now()), Part: s.part, Step: s.shown.step, Before: s.before,
		Forked: s.forked, Acting: s.acting > 0, Settled: s.shown.read, Ended: s.ended,
		Actors: r.actors(), Board: r.readBoard(), Jobs: r.tallies(), Log: r.trace.events(),
	}
	if s.forked && r.exercise == nil {
		f.Differences = slices.Clone(s.notes)
	} else {
		f.Caption = s.caption
	}
	if e := s.shown.subject(); e != nil {
		f.Narration, f.Mover = narrate(e), e.Actor
		if rest, ok := strings.CutPrefix(f.Narration, scenario.You+" "); ok {
			f.Narration = "Your client " + rest
		}
	}
	if q := s.shown.question; q != nil {
		f.Question = &Question{ID: questionID(r.sc.Steps, q), Text: q.Text}
		for _, c := range q.Choices {
			f.Question.Choices = append(f.Question.Choices, Choice(c))
		}
	}
	if r.exercise != nil {
		verdicts := r.world.Verdicts()
		for _, c := range r.exercise.Goal {
			f.Goal = append(f.Goal, Condition(r.judge(c, verdicts)))
		}
	}
	return f, r.world.Err()
}

func duration(millis int64) time.Duration { return time.Duration(millis) * time.Millisecond }

func (r *Run) tallies() []Job {
	jobs := make([]Job, len(r.sc.Jobs))
	for i, job := range r.sc.Jobs {
		jobs[i] = Job{Name: job.Name, Messages: []Message{}}
	}
	for _, v := range r.world.Verdicts() {
		job := &jobs[slices.Index(r.sc.Jobs, v.Job)]
		job.Messages = append(job.Messages, Message{v.Name, Fate(v.Fate), v.Performed, v.InFlight})
	}
	return jobs
}

// actors lists the declared actors in the file's order, and then the other clients.
func (r *Run) actors() []Actor {
	all := slices.Clone(r.world.Actors())
	rank := func(a *world.Actor) int {
		if i := slices.IndexFunc(r.sc.Actors, func(d *scenario.Actor) bool { return d.Name == a.Name }); i >= 0 {
			return i
		}
		return len(r.sc.Actors)
	}
	slices.SortStableFunc(all, func(a, b *world.Actor) int { return rank(a) - rank(b) })
	actors := make([]Actor, len(all))
	for i, a := range all {
		actors[i] = r.actor(a)
	}
	return actors
}

func (r *Run) actor(a *world.Actor) Actor {
	state, left := r.world.State(a)
	actor := Actor{Name: a.Name, State: string(state), Left: duration(left), Cause: a.Cause, Drop: a.Drop, Line: a.Line()}
	actor.Subscribed, actor.Outside, actor.Alias = len(a.Subscriptions()) > 0, a.Outside, a.Alias()
	if a.Job != nil {
		actor.Job = a.Job.Name
	}
	if a.Program != nil {
		actor.Program, actor.Source = a.Program.Name, r.scenario.source(a.Program.Name, r.opts.Workers)
		for _, p := range r.sc.Programs {
			actor.Programs = append(actor.Programs, p.Name)
		}
	}
	hands, inbox := r.world.Ledger.Holds(a.Name)
	actor.Inbox = slices.Clone(inbox)
	for _, held := range hands {
		if !held.Performed {
			actor.Hands = append(actor.Hands, held.Name)
		}
	}
	return actor
}
