// Package view renders acklab's pages. Text from scenarios, Redis or visitors
// reaches a page only through templ's escaping, or as Markdown without HTML.
package view

import (
	"context"
	"maps"
	"slices"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/player"
)

// sheets are the files of static/css that every page has.
var sheets = []string{"base", "stage", "board", "actors", "fates", "console", "diagram", "chart", "explorer", "room"}

// Site is what a server offers.
type Site struct {
	Scenarios, Tasks []*sim.Scenario
	Explorable       map[*sim.Scenario]func() bool
	// Repeatable says that an address always gives the same frame, which a real Redis does not promise.
	Repeatable bool

	frames memo[scripted, map[string]string]
}

// scripted is all that a frame depends on, in a run that has had no action or edit.
type scripted struct {
	scenario      *sim.Scenario
	exercise      *sim.Exercise
	query         string
	view          player.View
	answer, hints int
	graded        bool
}

func (s *Site) isTask(sc *sim.Scenario) bool { return s != nil && slices.Contains(s.Tasks, sc) }

func (s *Site) canExplore(sc *sim.Scenario) bool {
	return s != nil && s.Explorable[sc] != nil && s.Explorable[sc]()
}

// Page is the stage at one frame.
type Page struct {
	player.State
	*Site          // nil if it is Recorded, or a student's in a Room
	Recorded bool  // it is part of an exported file, where nobody can act
	Live     *Live // nil unless it shows a live sandbox
	Room     *Room // nil unless it is presented to a class
}

// Live is where a live sandbox can be reached.
type Live struct {
	Path      string
	RedisURL  string // "" if this visitor's clients cannot connect
	RedisNote string // what keeps clients out, with code between backquotes, or ""
}

// Problem is why a page cannot be shown.
type Problem struct {
	Title, Detail string
	Retry         bool   // it may pass, so the page reloads itself
	Start         string // the address of the same run at its start, or ""
	Join          bool   // joining a class would mend it
}

// regions are the parts of the stage that change, by the ID of the element that holds each.
var regions = map[string]func(Page) templ.Component{
	"status":   status,
	"caption":  caption,
	"goal":     goal,
	"clients":  clients,
	"board":    board,
	"diagram":  diagram,
	"chart":    chart,
	"workers":  workers,
	"fates":    fates,
	"timeline": timeline,
	"go-live":  goLive,
	"log":      log,
	"sender":   senders,
}

// Regions renders the inside of each region. The result must not be changed: it shares memory with
// those on show, which may be nil, and a frame of a script is drawn once for all who step through it.
func Regions(ctx context.Context, p Page, shown map[string]string) (map[string]string, error) {
	all := regions
	if p.Room != nil {
		all = maps.Clone(all)
		maps.Copy(all, p.Room.regions())
	}
	if p.Live != nil {
		// Behind a proxy, a socket's Origin may be the first sign of where the visitor is.
		all = maps.Clone(all)
		all["connect"] = connect
	}
	if p.Site == nil || !p.Repeatable || p.Live != nil || p.Room != nil || p.Actions != nil || p.Workers.Source != "" {
		return renderRegions(ctx, all, p, shown)
	}
	frame := scripted{p.Scenario, p.Exercise, p.Query.Encode(), p.View, p.Answer, len(p.Hints), p.Graded}
	return p.frames.get(frame, func() (drawn map[string]string, size int, err error) {
		drawn, err = renderRegions(ctx, all, p, shown)
		for _, html := range drawn {
			size += len(html)
		}
		return drawn, size + len(frame.query), err
	})
}

// Changes returns the regions that differ from those on show.
func Changes(shown, regions map[string]string) map[string]string {
	changed := maps.Clone(regions)
	maps.DeleteFunc(changed, func(id, html string) bool {
		old, ok := shown[id]
		return ok && old == html
	})
	return changed
}

// renderRegions keeps the memory of each region that is as it was shown. shown may be nil.
func renderRegions[P any](ctx context.Context, regions map[string]func(P) templ.Component, p P, shown map[string]string) (map[string]string, error) {
	all, html := make(map[string]string, len(regions)), templ.GetBuffer()
	defer templ.ReleaseBuffer(html)
	ctx = templ.InitializeContext(ctx)
	for id, region := range regions {
		html.Reset()
		if err := region(p).Render(ctx, html); err != nil {
			return nil, err
		}
		if all[id] = shown[id]; all[id] != string(html.Bytes()) { //nolint:staticcheck // unlike String, this copies nothing
			all[id] = html.String()
		}
	}
	return all, nil
}

func (p Page) heading() string {
	if p.Scenario == nil {
		return "Playground"
	}
	return p.Scenario.Title
}

func (p Page) title() string {
	if p.Exercise != nil {
		return p.Exercise.Title + " · " + p.heading()
	}
	return p.heading()
}

// allows reports whether the visitor may take a kind of step.
func (p Page) allows(kind string) bool {
	return !p.watched() && (p.Exercise == nil || slices.Contains(p.Exercise.Allow, kind))
}

// watched reports whether the page is one on which nobody can act.
func (p Page) watched() bool { return p.Recorded || p.following() }

// alone reports whether the run is the visitor's own, from which they may go on to other pages.
func (p Page) alone() bool { return !p.Recorded && p.Room == nil }
