// Package play takes a scenario's steps in a world. A [Player] takes them and checks what they
// expect, and a [Cutter] stops one at each frame. The package also plays trials and checks exercises.
package play

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/remote"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/words/reason"
)

// The kinds of event that come from the script, and not from the world. Each has only a Text.
const (
	Said       world.Kind = "say"
	Asked      world.Kind = "ask"
	Waited     world.Kind = "wait"
	PartBegan  world.Kind = "reset"
	Expected   world.Kind = "expect"
	Unexpected world.Kind = "failure"
)

// Config says where and how to play a scenario. Its zero value plays it as written, on embedded Redis.
type Config struct {
	Backend  Backend
	Exercise string // the ID of the one whose rules the actions must keep, or ""
	Workers  Workers
	Edit     *Edit // of Workers.Source
	// Recording keeps what a replay of a playground could not work out again.
	Recording *sandbox.Recording
	Observer  Observer
	Audit     *fate.Audit // or nil
	// OutOfTime, unless it is nil, reports whether trials must end undecided, for want of processor time.
	OutOfTime func() bool
}

// Workers changes what a scenario's workers run, and how they are replaced. sim.Workers describes it.
type Workers struct {
	Program  string
	Source   string
	SameName bool
	Language string
}

// SourceOf returns the text that a program has for these workers, or "" if there is no such program.
func (w Workers) SourceOf(sc *scenario.Scenario, name string) string {
	switch p := sc.Program(name); {
	case p == nil:
		return ""
	case name == w.Program && w.Source != "":
		return strings.TrimRight(w.Source, "\n")
	default:
		return strings.TrimRight(p.In(w.Language).Source, "\n")
	}
}

// Observer follows a player.
type Observer interface {
	// Event is called for everything that happens. frame is the one that it is part of, or -1.
	Event(e world.Event, frame int)
	// Settled is called whenever the world is consistent, and may be read.
	Settled()
	// Size is about how much memory the observer keeps.
	Size() int64
}

// Listener is an Observer that only wants the events.
type Listener func(world.Event)

// Event calls l.
func (l Listener) Event(e world.Event, _ int) { l(e) }

// Settled does nothing.
func (Listener) Settled() {}

// Size is 0.
func (Listener) Size() int64 { return 0 }

// Player takes steps in a world of its own. It is for one goroutine.
type Player struct {
	Scenario *scenario.Scenario
	Exercise *scenario.Exercise // or nil
	Config   Config
	World    *world.World // of the present part
	Meter    Meter

	Failures []Failure
	// Forked is true once an action has changed this part, so that the script's words may be false.
	Forked bool
	// Differences are the conditions of the latest `expect` that do not hold.
	Differences []fate.Judgement

	ctx         context.Context
	judgedFates bool         // some condition has been about a fate
	improvised  bool         // it has had input that the scenario's author did not write
	tolerant    bool         // a mistake in a program ends that program, and not the run
	trial       *trial.Trial // while one is under way
	frames      framer
	stop        func() // ends a Cutter's coroutine, or is nil
}

// New opens a sandbox, and returns a player that has taken no step. Close it when done.
func New(ctx context.Context, sc *scenario.Scenario, config Config) (*Player, error) {
	if config.Observer == nil {
		config.Observer = Listener(func(world.Event) {})
	}
	p := &Player{ctx: ctx, Scenario: sc, Config: config, frames: noFrames{}}
	if config.Exercise != "" {
		if p.Exercise = sc.Exercise(config.Exercise); p.Exercise == nil {
			return nil, reason.NoSuchExercise.With("scenario", sc.Name, "id", strconv.Quote(config.Exercise))
		}
	}
	if config.Workers.Program != "" {
		if err := sc.NeedProgram(config.Workers.Program); err != nil {
			return nil, err
		}
	}
	if language := config.Workers.Language; language != "" && language != program.Go && language != program.Python {
		return nil, reason.NoSuchLanguage.With("language", strconv.Quote(language))
	}
	if err := checkVersion(config.Backend, sc); err != nil {
		return nil, err
	}
	if err := p.openWorld(sc.Settings()); err != nil {
		return nil, err
	}
	p.Meter = openMeter(ctx, p)
	return p, nil
}

func (p *Player) openWorld(settings sandbox.Settings) error {
	store, err := openStore(p.ctx, p.Config.Backend)
	if err != nil {
		return err
	}
	p.World, p.tolerant = world.New(p.ctx, p.Scenario, store, watcher{p}, p.Config.launch), p.Config.Edit != nil
	p.World.Ledger.Audit = p.Config.Audit
	box := p.World.Sandbox
	box.Server.Configure(settings)
	box.Repeatable, box.Recording = true, p.Config.Recording
	if share.HasBudget(p.ctx) {
		box.Reserve = p.Meter.reserve
	}
	return nil
}

// LeaveScript ends the frames, and any trial. A script that is under way stays suspended at a
// point where the world is consistent, and the caller takes steps from there.
func (p *Player) LeaveScript() {
	p.improvise()
	p.endTrial()
	p.World.Sandbox.Repeatable = false // the Recording has what came of each command
	p.frames, p.Forked, p.Differences = noFrames{}, false, nil
}

func (p *Player) improvise() { p.improvised, p.tolerant = true, true }

// Close removes the player's sandbox.
func (p *Player) Close() error {
	defer p.Meter.account.Close()
	p.World.Abort(reason.Closed)
	if p.stop != nil {
		p.stop()
	}
	return p.World.Close()
}

// Finish closes the player, and says why it could not go on if that is so.
func (p *Player) Finish() error {
	err := p.World.Err()
	if closeErr := p.Close(); !errors.Is(err, remote.ErrUnavailable) {
		return errors.Join(err, closeErr)
	}
	return err
}

// watcher passes on what happens in a player's world.
type watcher struct{ p *Player }

func (w watcher) Event(e world.Event) {
	p := w.p
	if p.trial != nil {
		p.trial.Event(e)
	}
	p.Config.Observer.Event(e, p.frames.event(e))
	p.Meter.Charge()
	if e.Kind == world.Crash && !p.tolerant {
		if a := p.World.Actors.Peek(e.Actor); a.Mistake != nil {
			p.World.Abort(p.Config.Locate(a.Mistake, a.Program))
		}
	}
}

func (w watcher) Pause(beforeClockMoves bool) {
	w.p.Config.Observer.Settled()
	w.p.frames.pause(beforeClockMoves)
}
