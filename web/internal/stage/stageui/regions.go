package stageui

import (
	"context"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/ui"
)

// region is a part of the stage that changes, by the ID of its element.
type region struct {
	id   string
	draw func(Page) templ.Component
	// same, if there is one, reports whether two frames of a run agree in all that draw reads.
	same func(a, b *stage.Frame) bool
}

var stageRegions = []region{
	{"status", status, nil},
	{"caption", caption, nil},
	{"goal", goal, nil},
	{"clients", clients, nil},
	{"board", board, sameBoard},
	{"diagram", diagram, nil},
	{"chart", chart, nil},
	{"workers", workers, nil},
	{"fates", fates, sameFates},
	{"timeline", timeline, nil},
	{"go-live", goLive, nil},
	{"log", log, nil},
	{"sender", senders, sameActors},
}

func sameBoard(a, b *stage.Frame) bool {
	return sameActors(a, b) && sameJobs(a.Jobs, b.Jobs) && reflect.DeepEqual(&a.Board, &b.Board)
}

func sameFates(a, b *stage.Frame) bool {
	return sameJobs(a.Jobs, b.Jobs) && sameJobs(a.Before, b.Before)
}

func sameJobs(a, b []stage.Job) bool {
	return slices.EqualFunc(a, b, func(a, b stage.Job) bool { return a.Name == b.Name && slices.Equal(a.Messages, b.Messages) })
}

// sameActors compares who there is, and who is down.
func sameActors(a, b *stage.Frame) bool {
	return slices.EqualFunc(a.Actors, b.Actors, func(a, b stage.Actor) bool {
		return a.Name == b.Name && a.Alias == b.Alias && isDown(a) == isDown(b)
	})
}

// regionsSince yields the regions that may differ from those of an earlier page, which may be the zero Page.
func (p Page) regionsSince(earlier Page) iter.Seq2[string, templ.Component] {
	return func(yield func(string, templ.Component) bool) {
		// A presentation may have gone on to another run.
		sameRun := earlier.State != nil && p.Presentation == nil
		for _, r := range stageRegions {
			if sameRun && r.same != nil && r.same(&earlier.Frame, &p.Frame) {
				continue
			}
			if !yield(r.id, r.draw(p)) {
				return
			}
		}
		maps.All(p.ownRegions())(yield)
	}
}

// ownRegions are those that only some stages have.
func (p Page) ownRegions() ui.Regions {
	switch {
	case p.Presentation != nil:
		regions := ui.Regions{"heading": title(p)}
		maps.Copy(regions, p.Presentation.Regions)
		return regions
	case p.Live != nil:
		// Behind a proxy, a socket's Origin may be the first sign of where the visitor is.
		return ui.Regions{"connect": connect(p)}
	}
	return nil
}

// RenderRegions returns the inside of each region. It shares memory with those on show, which may be nil.
func (p Page) RenderRegions(ctx context.Context, shown map[string]string) (map[string]string, error) {
	return ui.Regions(maps.Collect(p.regionsSince(Page{}))).Render(ctx, shown)
}
