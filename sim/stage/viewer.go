package stage

import (
	"context"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words"
)

// viewer observes a player, and keeps what its frames need.
type viewer struct {
	player   *play.Player
	trace    trace
	board    boardCache
	server   serverCache
	recorder *recorder // or nil
}

func newViewer(withHistory bool) *viewer {
	if withHistory {
		return &viewer{recorder: newRecorder()}
	}
	return &viewer{}
}

// open returns a player that v observes, unless v is nil.
func (v *viewer) open(ctx context.Context, sc *scenario.Scenario, config play.Config) (_ *play.Player, err error) {
	if v == nil {
		return play.New(ctx, sc, config)
	}
	config.Observer = v
	v.player, err = play.New(ctx, sc, config)
	return v.player, err
}

func (v *viewer) Event(e world.Event, frame int) {
	var meaning string
	switch {
	case e.Kind == play.PartBegan:
		if v.board, v.server = nil, nil; v.recorder != nil {
			v.recorder = newRecorder()
		}
	case !e.Typed:
	case e.Kind == world.Block:
		meaning = words.Parked(e.Args)
	case e.Kind == world.Command, e.Kind == world.Reply:
		meaning = words.Reply(e.Args, e.Reply, v.player.World.Sandbox.Peek)
	}
	v.trace.add(e, meaning)
	if v.recorder != nil {
		v.recorder.add(e, frame)
	}
}

func (v *viewer) Settled() { v.observe(false) }

// observe notes in the history the state that the latest events have led to.
// Unless someone is looking, a playground may put off reading Redis.
func (v *viewer) observe(looking bool) {
	w, h := v.player.World, v.recorder
	if h == nil || w.Err() != nil {
		return
	}
	h.noteStates(w)
	if h.gauges.due(w, looking) {
		h.gauges.read(w, v.readKeys())
	}
}

func (v *viewer) Size() int64 {
	if v.recorder == nil {
		return v.trace.size
	}
	return v.trace.size + v.recorder.size + v.recorder.gauges.size
}
