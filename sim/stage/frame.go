package stage

import (
	"slices"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words"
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
	Paused  bool // the clock of a playground is stopped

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

// Job is a side effect, with the messages for which it is owed.
type Job struct {
	Name     string    `json:"name"`
	Messages []Message `json:"messages"`
}

// Message is one message's fate for one job.
type Message struct {
	Name      string   `json:"name"`
	Fate      sim.Fate `json:"fate"`
	Performed int      `json:"performed"`
	InFlight  bool     `json:"in_flight,omitempty"` // it is stuck, but a live actor is working on it
	// In names where a waiting message rests, if that is off its queue: another key, a table of the database, or an actor that has it in memory.
	In string `json:"in,omitempty"`
	// InKind says which of those it is: "key", "table" or "actor".
	InKind string `json:"-"`
}

var placeKinds = map[fate.Place]string{fate.InOtherKey: "key", fate.InTable: "table", fate.Carried: "actor"}

// frame reads back what a scene shows.
func (v *viewer) frame(s *play.Scene) (Frame, error) {
	p := v.player
	verdicts := p.World.Verdicts()
	f := Frame{
		Index: s.Index, Clock: duration(p.World.Now()), Part: s.Part, Step: s.Moment.Step, Caption: s.Caption,
		Forked: p.Forked, Acting: s.Acting > 0, Settled: s.Moment.Settled, Ended: s.Ended,
		Actors: actors(p), Board: v.readBoard(), Jobs: jobs(p.Scenario, verdicts), Log: v.trace.events(),
	}
	if s.Before != nil {
		f.Before = jobs(p.Scenario, s.Before)
	}
	if s.Trial != nil {
		f.Part, f.Caption = words.ReplayTitle, words.ReplayCaption(s.Trial, s.Ended)
	}
	if p.Forked && p.Exercise == nil {
		f.Caption = ""
		for _, j := range p.Differences {
			f.Differences = append(f.Differences, words.Difference(j))
		}
	}
	if e := s.Moment.Subject(); e != nil {
		f.Narration, f.Mover = words.Event(e), e.Actor
	}
	if q := s.Moment.Question; q != nil {
		f.Question = &Question{ID: questionID(p.Scenario.Steps, q), Text: q.Text}
		for _, c := range q.Choices {
			f.Question.Choices = append(f.Question.Choices, Choice(c))
		}
	}
	if p.Exercise != nil {
		f.Goal = goal(p, verdicts)
	}
	return f, p.World.Err()
}

// goal judges each condition of the goal of a player's exercise.
func goal(p *play.Player, verdicts []fate.Verdict) (all []Condition) {
	for _, c := range p.Exercise.Goal {
		all = append(all, Condition(play.Judge(p.World, c, verdicts)))
	}
	return all
}

func duration(millis int64) time.Duration { return time.Duration(millis) * time.Millisecond }

// jobs sorts verdicts under their jobs.
func jobs(sc *scenario.Scenario, verdicts []fate.Verdict) []Job {
	jobs := make([]Job, len(sc.Jobs))
	for i, job := range sc.Jobs {
		jobs[i] = Job{Name: job.Name, Messages: []Message{}}
	}
	for _, v := range verdicts {
		job := &jobs[slices.Index(sc.Jobs, v.Job)]
		m := Message{Name: v.Name, Fate: v.Fate, Performed: v.Performed, InFlight: v.InFlight}
		if v.Fate == fate.Waiting && v.Place.IsElsewhere() {
			m.In, m.InKind = v.In, placeKinds[v.Place]
		}
		job.Messages = append(job.Messages, m)
	}
	return jobs
}

// actors lists the declared actors in the file's order, and then the other clients.
func actors(p *play.Player) []Actor {
	all := slices.Clone(p.World.Actors.All())
	rank := func(a *world.Actor) int {
		if i := slices.IndexFunc(p.Scenario.Actors, func(d *scenario.Actor) bool { return d.Name == a.Name }); i >= 0 {
			return i
		}
		return len(p.Scenario.Actors)
	}
	slices.SortStableFunc(all, func(a, b *world.Actor) int { return rank(a) - rank(b) })
	actors := make([]Actor, len(all))
	for i, a := range all {
		actors[i] = actorOf(p, a)
	}
	return actors
}

func actorOf(p *play.Player, a *world.Actor) Actor {
	state, left := a.State()
	actor := Actor{Name: a.Name, State: string(state), Left: duration(left), Drop: a.Drops, Line: a.Line()}
	actor.Subscribed = len(a.Connections.Subscriptions()) > 0
	if a.Cause != nil {
		actor.Cause = a.Cause.Error()
	}
	if a.Client != nil {
		actor.Outside, actor.Alias = true, a.Client.Alias()
	}
	if a.Job != nil {
		actor.Job = a.Job.Name
	}
	if a.Program != nil {
		actor.Program, actor.Source = a.Program.Name, p.Config.Workers.SourceOf(p.Scenario, a.Program.Name)
		for _, program := range p.Scenario.Programs {
			actor.Programs = append(actor.Programs, program.Name)
		}
	}
	hands, inbox := p.World.Ledger.Holder(a.Name).Holds()
	actor.Inbox = slices.Clone(inbox)
	for _, held := range hands {
		if !held.Performed {
			actor.Hands = append(actor.Hands, held.Name)
		}
	}
	return actor
}
