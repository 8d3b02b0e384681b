package stageui

import (
	"slices"
	"strconv"
	"time"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/ui"
)

// How many actors and jobs have a lane to themselves. The rest share one.
const (
	actorLanes = 8
	jobLanes   = 3
)

// longGap is the shortest time with no event that gets a line of the diagram.
const longGap = 5 * time.Second

const databaseLane = "database"

// lane is one column of the sequence diagram.
type lane struct {
	name, kind string // the kind is "actor", "redis", "database", "outside" or "others"
	actor      stage.Actor
}

func (l lane) tip() string {
	switch l.kind {
	case "actor":
		return label(l.name) + ": " + stateText(l.actor)
	case "database":
		return "The programs’ database, which is outside Redis and survives every crash"
	case "outside":
		return label(l.name) + ": work done in the outside world, which Redis knows nothing of"
	case "others":
		return "The actors that have been quiet for longest"
	}
	return l.name
}

// lanes are the clients, Redis, the workers, any database and the jobs, from left to right.
type lanes []lane

func newLanes(frame stage.Frame, spans []stage.Span) lanes {
	shown := map[string]bool{}
	show := func(name string) {
		if name != "" && len(shown) < actorLanes {
			shown[name] = true
		}
	}
	for _, e := range slices.Backward(spans) {
		show(e.Actor)
	}
	var clients, workers, jobs lanes
	others := false
	for _, a := range frame.Actors {
		if !a.Outside || !isDown(a) {
			show(a.Name)
		}
		switch {
		case !shown[a.Name]:
			others = others || len(shown) == actorLanes
		case isWorker(a):
			workers = append(workers, lane{a.Name, "actor", a})
		default:
			clients = append(clients, lane{a.Name, "actor", a})
		}
	}
	if others {
		workers = append(workers, lane{name: "others", kind: "others"})
	}
	if frame.Board.Tables != nil || slices.ContainsFunc(spans, func(e stage.Span) bool { return e.Kind == "database" }) {
		workers = append(workers, lane{name: databaseLane, kind: "database"})
	}
	for _, job := range frame.Jobs[:min(len(frame.Jobs), jobLanes)] {
		jobs = append(jobs, lane{name: job.Name, kind: "outside"})
	}
	if len(frame.Jobs) > jobLanes {
		jobs[jobLanes-1].name = "other jobs"
	}
	return slices.Concat(clients, lanes{{name: "Redis", kind: "redis"}}, workers, jobs)
}

// find returns the lane with that name, or else the one that stands in for it.
func (ls lanes) find(kind, name string) int {
	if i := slices.IndexFunc(ls, func(l lane) bool { return l.kind == kind && l.name == name }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(ls, func(l lane) bool { return l.kind == "others" }); i >= 0 && kind == "actor" {
		return i
	}
	return len(ls) - 1
}

// x is a place across the diagram, given in lanes from the middle of the first.
func (ls lanes) x(at float64) string { return percent((at + 0.5) / float64(len(ls))) }

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }

// bar is a piece of a lifeline on which its actor is down, blocked, working or stalled.
type bar struct {
	x, class string
	lane     int
}

func (ls lanes) bars(stateOf func(lane) string) (bars []bar) {
	for i, l := range ls {
		if l.kind != "actor" {
			continue
		}
		a := l.actor
		switch a.State = stateOf(l); {
		case isDown(a), a.Program != "" && (a.State == "idle" || a.State == ""):
			bars = append(bars, bar{ls.x(float64(i)), "down", i})
		case a.State == "blocked", a.State == "working", a.State == "stalled":
			bars = append(bars, bar{ls.x(float64(i)), a.State, i})
		}
	}
	return bars
}

// band is what the diagram draws for a span, or for a gap between two.
type band struct {
	key     string
	clock   string // "" if it is that of the band before
	frame   int    // or -1
	now     bool
	text    string
	bars    []bar
	strokes []stroke
	pause   string // what is said of an idle stretch, which has no strokes
}

// barEnd is how far down the band a bar goes. An actor's own request ends it.
func (b band) barEnd(of bar) string {
	if len(b.strokes) > 1 && b.strokes[0].from == of.lane && of.class != "down" {
		return "1.4em"
	}
	return "100%"
}

func (p Page) bands(ls lanes) []band {
	var all []band
	var states map[string]string
	var at time.Duration
	var lastClock string
	add := func(b band, since time.Duration) {
		b.bars = ls.bars(func(l lane) string { return states[l.name] })
		if now := clock(since); now != lastClock && b.pause == "" {
			b.clock, lastClock = now, now
		}
		all = append(all, b)
	}
	spans := p.History.Spans
	for i, e := range spans {
		id, start := strconv.Itoa(p.History.Earlier+i), time.Duration(e.Millis)*time.Millisecond
		if i == 0 && p.History.Earlier > 0 {
			states = e.States
		} else if start-at >= longGap {
			add(band{key: id + "-gap", frame: -1, pause: duration(start-at) + " pass"}, at)
		}
		b := band{key: id, frame: e.Frame, now: e.Frame == p.Frame.Index, text: e.Text}
		if p.Live != nil {
			b.frame, b.now = -1, i == len(spans)-1
		}
		if at = start; e.Kind == "idle" {
			b.pause, at = idleText(e), start+e.Lasts
		} else {
			b.strokes = ls.strokes(e)
		}
		add(b, start)
		states = e.States
	}
	if gap := p.Frame.Clock - at; gap >= longGap && all != nil {
		add(band{key: "gap", frame: -1, pause: duration(gap.Truncate(time.Second)) + " pass"}, at)
	}
	return all
}

func idleText(e stage.Span) string {
	switch {
	case !e.Leapt && (e.Moved > 0 || e.Lasts == 0):
		return ui.Count(e.Count, "more command", "more commands") + " like these"
	case e.Leapt:
		return duration(e.Lasts) + " pass · the polls change nothing"
	case e.Count == 0:
		return duration(e.Lasts) + " pass"
	}
	return duration(e.Lasts) + " pass · " + ui.Count(e.Count, "poll finds", "polls find") + " nothing"
}
