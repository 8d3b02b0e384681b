package stage

import (
	"context"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// Unscripted is a run that has left its script. Package live takes steps with its Player, and closes that.
type Unscripted struct {
	Player *play.Player
	Taken  []Action // before it left
	viewer *viewer
}

// SetUp returns a run in which a scenario's set-up has been played, and whose actors are ready to be started.
func SetUp(ctx context.Context, sc *scenario.Scenario, config play.Config) (*Unscripted, error) {
	v := newViewer(true)
	p, err := v.open(ctx, sc, config)
	if err != nil {
		return nil, err
	}
	p.TakeAll(sc.Setup())
	play.Cast(p.World, sc.Steps)
	p.World.Actors.Get(scenario.You)
	return leaveScript(v, nil), nil
}

// LeaveAt returns a run that leaves its script at a frame. It notes in opts what it has worked out, for the next call.
func LeaveAt(ctx context.Context, sc *sim.Scenario, opts *Options, frame int, recording *sandbox.Recording) (*Unscripted, error) {
	r, err := start(ctx, sc, *opts, newViewer(true), recording)
	if err != nil {
		return nil, err
	}
	opts.replay = r.opts.replay
	for more := true; more && r.Index() < frame; {
		more, _ = r.Next() // the player's world has the error
	}
	return leaveScript(r.viewer, r.Taken()), nil
}

func leaveScript(v *viewer, taken []Action) *Unscripted {
	v.player.LeaveScript()
	v.recorder.gauges.rest = liveRest
	return &Unscripted{Player: v.player, Taken: taken, viewer: v}
}

// Frame reads the present state back from the backend.
func (u *Unscripted) Frame() (Frame, error) {
	scene := play.Scene{Ended: true, Moment: play.Moment{Loud: u.viewer.trace.last()}}
	if e := u.Player.Exercise; e != nil {
		scene.Caption = e.Task
	}
	u.viewer.observe(true)
	return u.viewer.frame(&scene)
}

// History returns what has happened so far.
func (u *Unscripted) History() (History, error) { return u.viewer.history() }
