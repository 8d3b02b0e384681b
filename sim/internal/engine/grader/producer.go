package grader

import (
	"context"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/words/reason"
)

// produce runs the user's own producer to its end, if there is one. Meanwhile the clock keeps the wall's pace.
func (d *Driver) produce(ctx context.Context) {
	if d.Produce == nil {
		return
	}
	before := d.world.Changes()
	trial.StartProducer(d.world, d)
	p, moved := d.producer, time.Now()
	for !p.gone() && d.world.Err() == nil {
		d.rest(ctx, slowRound)
		now := time.Now()
		if millis := now.Sub(moved).Milliseconds(); p.connected && !p.gone() {
			d.wait(millis)
		}
		moved = now
		if p.heardAt.After(p.lookedAt) {
			p.asleep = min(p.asleep, asleepInSlot)
		}
		if took, tooLong := p.takesTooLong(now); tooLong {
			d.world.Abort(reason.ProducerHangs.With("time", took))
		} else if d.output.flooded() {
			d.world.Abort(reason.FloodsOutput.With("mib", maxOutput>>20))
		}
	}
	d.evidence.producedNothing = d.world.Changes() == before
}
