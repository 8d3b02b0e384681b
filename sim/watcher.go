package sim

import (
	"github.com/acklab/acklab/sim/internal/explain"
	"github.com/acklab/acklab/sim/internal/world"
)

// watcher turns what happens in the world into the trace and the frames.
type watcher struct{ *Run }

func (w watcher) Event(e world.Event) {
	if w.trial != nil {
		w.trial.Event(e)
	}
	if w.listener != nil {
		w.listener(e)
	}
	defer w.charge()
	if w.trace.off {
		return
	}
	var meaning string
	switch {
	case !e.Typed:
	case e.Kind == world.Block:
		meaning = explain.Parked(e.Args)
	case e.Kind == world.Command, e.Kind == world.Reply:
		meaning = explain.Reply(e.Args, e.Reply, w.world.Sandbox.Peek)
	}
	w.trace.add(e, meaning)
	if !w.scene.hidden {
		w.scene.next.note(e)
	}
	if w.recorder != nil {
		w.recorder.add(e, w.scene.coming())
	}
}

func (w watcher) Pause(beforeClockMoves bool) {
	w.observe(false)
	if m := &w.scene.next; m.loud != nil || beforeClockMoves && m.quiet != nil {
		w.cut(false)
	}
}
