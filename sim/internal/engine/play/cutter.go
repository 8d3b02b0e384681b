package play

import (
	"errors"
	"iter"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

// framer is what a player tells of its progress, so that frames can be cut.
type framer interface {
	event(world.Event) (frame int) // that the event is part of, or -1
	pause(beforeClockMoves bool)   // between two turns
	stepBegins(*scenario.Step)
	stepRepeats()
	stepEnds(step *scenario.Step, differs bool) // differs if it found the run to be off its script
	partBegins(title string, before []fate.Verdict)
	size() int64
}

// noFrames is the framer of a player that has no Cutter.
type noFrames struct{}

func (noFrames) event(world.Event) int             { return -1 }
func (noFrames) pause(bool)                        {}
func (noFrames) stepBegins(*scenario.Step)         {}
func (noFrames) stepRepeats()                      {}
func (noFrames) stepEnds(*scenario.Step, bool)     {}
func (noFrames) partBegins(string, []fate.Verdict) {}
func (noFrames) size() int64                       { return 0 }

// Cutter runs a player as a coroutine, which stops at each frame. Actions are taken at those stops.
type Cutter struct {
	Scene Scene

	player      *Player
	hidden      bool   // the steps before an exercise or a trial make no frames
	coming      Moment // of the frame that is being made
	taken, todo []Action
	// captionWaits says that the step under way has a caption.
	captionWaits bool

	next  func() (moved, ok bool)
	yield func(moved bool) bool
}

// Cut returns a cutter at frame 0. It plays a replay unless that is nil, or else the start
// of the player's exercise, or else the script. If it fails, it closes the player.
func Cut(p *Player, replay *Replay, actions []Action) (*Cutter, error) {
	c := &Cutter{player: p, Scene: Scene{Index: -1}, todo: slices.Clone(actions)}
	p.frames = c
	c.next, p.stop = iter.Pull(func(yield func(bool) bool) {
		c.yield = yield
		switch {
		case replay != nil:
			c.playReplay(replay)
		case p.Exercise != nil:
			c.playToExercise()
		default:
			c.playScript()
		}
		c.awaitActions()
	})
	if _, err := c.Next(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return c, nil
}

// Next moves to the next frame. It reports false at the last one.
func (c *Cutter) Next() (bool, error) {
	moved, _ := c.next()
	return moved, c.player.World.Err()
}

// maxFrames bounds the work of playing a whole run, which is done at every action.
const maxFrames = 20_000

// EachFrame calls visit at each frame from this one to the last, and then closes the player.
func EachFrame(c *Cutter, visit func()) error {
	for more := true; more; more, _ = c.Next() {
		if c.Scene.Index == maxFrames {
			c.player.World.Abort(reason.TooManyFrames.With("count", maxFrames))
			break
		}
		visit()
	}
	return c.player.Finish()
}

// Act takes a step that the player admits, in place of any actions that were still to come, and moves to its first frame.
func (c *Cutter) Act(step map[string]string) error {
	c.todo = []Action{{At: c.Scene.Index, Step: step}}
	_, err := c.Next()
	return err
}

// Actions returns those that have been begun, each with the frame after which it really was, and those to come.
func (c *Cutter) Actions() (taken, todo []Action) { return slices.Clone(c.taken), slices.Clone(c.todo) }

func (c *Cutter) playScript() {
	p := c.player
	// The script's words were not written for an edited program.
	edited := p.Config.Edit != nil
	c.Scene.Caption, p.Forked, p.improvised = p.Scenario.Summary, edited, edited
	Cast(p.World, p.Scenario.Steps)
	c.cut(true)
	p.TakeAll(p.Scenario.Steps)
	c.Scene.Ended = true
}

func (c *Cutter) playToExercise() {
	p, e := c.player, c.player.Exercise
	c.hidden = true
	p.TakeAll(p.Scenario.Steps[:e.From])
	c.hidden, c.coming = false, Moment{}
	c.Scene.Before, c.Scene.Caption, c.Scene.Ended = nil, e.Task, true
	// Which programs the answers start them with must not show.
	bringOn(p.World, slices.Concat(e.Solution, e.Wrong), false)
}

func (c *Cutter) playReplay(replay *Replay) {
	p := c.player
	t := replay.trialOf(p)
	defer p.endTrial()
	c.hidden = true
	p.setUp()
	replay.produce(p, t)
	c.hidden, c.coming, p.Forked, p.Differences = false, Moment{}, false, nil
	c.Scene = Scene{Index: c.Scene.Index, Trial: &replay.Outcome}
	if !p.begin(t) {
		return
	}
	c.cut(true)
	outcome := replay.play(p, t)
	c.Scene.Trial, c.Scene.Ended = &outcome, true
}

// awaitActions takes actions for as long as they come.
func (c *Cutter) awaitActions() {
	// Every action follows a frame, and nothing else follows this one. So an
	// action taken at the end replays exactly as it was taken.
	c.cut(false)
	for c.player.World.Err() == nil {
		if len(c.todo) > 0 {
			c.act()
		} else if !c.yield(false) {
			return
		}
	}
}

// cut ends a frame, waits until the next is wanted, and takes the actions that are due.
// settled marks the frame as the moment to read its caption.
func (c *Cutter) cut(settled bool) {
	p := c.player
	p.Config.Observer.Settled()
	if c.hidden || p.World.Err() != nil {
		return
	}
	if c.captionWaits && c.coming.Loud != nil {
		c.Scene.Caption = "" // the run has moved on from the last one
	}
	c.coming.Settled = settled
	c.Scene.Index++
	c.Scene.Moment, c.coming = c.coming, Moment{}
	if !c.yield(true) {
		return
	}
	for len(c.todo) > 0 && c.todo[0].At <= c.Scene.Index && p.World.Err() == nil {
		c.act()
	}
}

// act takes the next action.
func (c *Cutter) act() {
	p, action := c.player, Action{At: c.Scene.Index, Step: c.todo[0].Step}
	c.todo, c.taken = c.todo[1:], append(c.taken, action)
	step, err := p.Admit(action.Step)
	if err != nil {
		p.World.Abort(reason.BadAction.With("number", len(c.taken), "why", err))
		return
	}
	c.Scene.Acting++
	takeAction(p, &step)
	c.Scene.Acting--
	c.coming.Acted = true
	c.cut(false)
}

func (c *Cutter) event(e world.Event) int {
	if c.hidden {
		return -1
	}
	c.coming.note(e)
	return c.Scene.Index + 1
}

func (c *Cutter) pause(beforeClockMoves bool) {
	if c.coming.Loud != nil || beforeClockMoves && c.coming.Quiet != nil {
		c.cut(false)
	}
}

// stepBegins holds the step's caption back until its end, when what it says has happened.
func (c *Cutter) stepBegins(step *scenario.Step) {
	c.captionWaits = step.Say != ""
	if step.Kind == scenario.Ask && !c.player.Forked {
		c.coming.Question, c.Scene.Caption = step.Question, ""
	}
}

func (c *Cutter) stepRepeats() { c.cut(false) }

func (c *Cutter) stepEnds(step *scenario.Step, differs bool) {
	if c.captionWaits && c.coming.Question == nil {
		c.Scene.Caption = step.Say
	}
	c.captionWaits = false
	silentCheck := step.Kind == scenario.Expect && step.Say == "" && step.ID == ""
	outdatedWords := c.player.Forked && onlyWords(step.Kind)
	if differs || !silentCheck && !outdatedWords {
		c.coming.Step = step.ID
		c.cut(step.Say != "")
	}
}

func (c *Cutter) partBegins(title string, before []fate.Verdict) {
	c.Scene, c.coming = Scene{Index: c.Scene.Index, Part: title, Before: append([]fate.Verdict{}, before...)}, Moment{}
}

func (c *Cutter) size() int64 { return c.Scene.Moment.size + c.coming.size }
