package player

import (
	"context"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
)

// Live is one visitor's view of a live sandbox, which others may be changing too.
type Live struct {
	ctx context.Context
	exerciseState
	sandbox  *live.Playground
	backend  *sim.Backend
	scenario *sim.Scenario
	frame    stage.Frame
	view     View
	history  stage.History
	changed  <-chan struct{}
}

// Watch returns a view of a sandbox. Its scenario and exercise may be nil.
func Watch(ctx context.Context, sandbox *live.Playground, backend *sim.Backend, sc *sim.Scenario, exercise *sim.Exercise) (*Live, error) {
	l := &Live{ctx: ctx, exerciseState: exerciseState{exercise: exercise}, sandbox: sandbox, backend: backend, scenario: sc}
	return l, l.Refresh()
}

// Refresh reads the sandbox again.
func (l *Live) Refresh() error {
	changed := l.sandbox.Changed()
	frame, err := l.sandbox.Frame()
	if l.changed = changed; err == nil {
		// A client may have changed the answer since it was graded, and only grading keeps a result.
		l.graded = l.graded && stage.Reached(frame.Goal) == stage.Reached(l.frame.Goal)
		l.frame = frame
	}
	if err == nil && l.view.Diagram {
		l.history, err = l.sandbox.History()
	}
	return problem.FromEngine(err)
}

// Changed is closed once something has happened since the last Refresh.
func (l *Live) Changed() <-chan struct{} { return l.changed }

// Do carries out a request.
func (l *Live) Do(req Request) (err error) {
	switch req.Op {
	case "act":
		l.graded = false
		err = l.sandbox.Act(req.Step)
	case "pause", "resume":
		err = l.sandbox.Pause(req.Op == "pause")
	case "view":
		l.view = req.View
	default:
		if err := l.Refresh(); err != nil {
			return err
		}
		return l.do(req, l.frame.Goal, l.gradeCopy)
	}
	if err != nil {
		return problem.FromEngine(err)
	}
	return l.Refresh()
}

func (l *Live) gradeCopy() (stage.Verdict, error) {
	actions, err := l.sandbox.Actions()
	if err != nil {
		return stage.Verdict{}, err
	}
	return stage.Grade(l.ctx, l.scenario, stage.Options{Backend: l.backend, Exercise: l.exercise.ID, Workers: l.sandbox.Workers, Actions: actions})
}

// State returns what to draw.
func (l *Live) State() *State {
	s := l.state()
	s.Scenario, s.Backend, s.Frame = l.scenario, l.backend.String(), l.frame
	s.Workers, s.View, s.History = l.sandbox.Workers, l.view, l.history
	return s
}
