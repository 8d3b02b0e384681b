package stageui

import (
	"context"
	"maps"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/ui"
)

func (p Page) regions() ui.Regions {
	regions := ui.Regions{
		"status":   status(p),
		"caption":  caption(p),
		"goal":     goal(p),
		"clients":  clients(p),
		"board":    board(p),
		"diagram":  diagram(p),
		"chart":    chart(p),
		"workers":  workers(p),
		"fates":    fates(p),
		"timeline": timeline(p),
		"go-live":  goLive(p),
		"log":      log(p),
		"sender":   senders(p),
	}
	if p.Presentation != nil {
		regions["heading"] = title(p)
		maps.Copy(regions, p.Presentation.Regions)
	}
	if p.Live != nil {
		// Behind a proxy, a socket's Origin may be the first sign of where the visitor is.
		regions["connect"] = connect(p)
	}
	return regions
}

// frameKey is all that a frame depends on, in a run that has had no action or edit.
type frameKey struct {
	scenario      *sim.Scenario
	exercise      *sim.Exercise
	query         string
	view          player.View
	answer, hints int
	graded        bool
}

// RenderRegions returns the inside of each region. The result must not be changed: it shares memory with
// those on show, which may be nil, and a frame of a script is drawn once for all who step through it.
func (p Page) RenderRegions(ctx context.Context, shown map[string]string) (map[string]string, error) {
	repeatable := p.Catalogue != nil && p.Repeatable
	untouched := p.Actions == nil && p.Workers.Source == ""
	if !repeatable || !untouched || p.Live != nil || p.Presentation != nil {
		return p.regions().Render(ctx, shown)
	}
	frame := frameKey{p.Scenario, p.Exercise, p.Query.Encode(), p.View, p.Answer, len(p.Hints), p.Graded}
	return p.frames.Get(frame, func() (drawn map[string]string, size int, err error) {
		drawn, err = p.regions().Render(ctx, shown)
		for _, html := range drawn {
			size += len(html)
		}
		return drawn, size + len(frame.query), err
	})
}
