package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/acklab/acklab/sim/stage"
)

// How many actors and jobs have a lane to themselves. The rest share one.
const (
	actorLanes = 8
	jobLanes   = 3
)

// longGap is the shortest time with no event that gets a line of the diagram.
const longGap = 5 * time.Second

// lane is one column of the sequence diagram.
type lane struct {
	name, kind string // the kind is "actor", "redis", "outside" or "others"
	actor      stage.Actor
}

func (l lane) tip() string {
	switch l.kind {
	case "actor":
		return label(l.name) + ": " + stateText(l.actor)
	case "outside":
		return label(l.name) + ": work done in the outside world, which Redis knows nothing of"
	case "others":
		return "The actors that have been quiet for longest"
	}
	return l.name
}

// lanes are the clients, Redis, the workers and the jobs, from left to right.
type lanes []lane

func (p Page) lanes() lanes {
	actors := p.Frame.Actors
	shown := map[string]bool{}
	show := func(name string) {
		if name != "" && len(shown) < actorLanes {
			shown[name] = true
		}
	}
	for _, e := range slices.Backward(p.History.Spans) {
		show(e.Actor)
	}
	var clients, workers, jobs lanes
	others := false
	for _, a := range actors {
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
	for _, job := range p.Frame.Jobs[:min(len(p.Frame.Jobs), jobLanes)] {
		jobs = append(jobs, lane{name: job.Name, kind: "outside"})
	}
	if len(p.Frame.Jobs) > jobLanes {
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

// reach is how far down the band a bar goes. An actor's own request ends it.
func (b band) reach(of bar) string {
	if len(b.strokes) > 1 && b.strokes[0].from == of.lane && of.class != "down" {
		return "1.4em"
	}
	return "100%"
}

// stroke is one line of a band: an arrow, or if from is to a note on one lane.
type stroke struct {
	class    string
	from, to int
	broken   bool // the arrow does not arrive
	short    bool // its words fit on the arrow
	icon     string
	word     string // in bold
	messages []string
	rest     string
	tip      string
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
			add(band{key: id + "-gap", frame: -1, pause: span(start-at) + " pass"}, at)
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
		add(band{key: "gap", frame: -1, pause: span(gap.Truncate(time.Second)) + " pass"}, at)
	}
	return all
}

func idleText(e stage.Span) string {
	switch {
	case e.Moved > 0 || e.Lasts == 0:
		return count(e.Count, "more command", "more commands") + " like these"
	case e.Count == 0:
		return span(e.Lasts) + " pass"
	}
	return span(e.Lasts) + " pass · " + count(e.Count, "poll finds", "polls find") + " nothing"
}

func (ls lanes) strokes(e stage.Span) []stroke {
	actor, redis := ls.find("actor", e.Actor), ls.find("redis", "Redis")
	note := func(class, icon, word, rest string) []stroke {
		return []stroke{{class: "remark " + class, from: actor, to: actor, icon: icon, word: word, rest: clip(rest, 120), tip: clip(e.Text, 400)}}
	}
	switch e.Kind {
	case "command":
		return []stroke{request(e, actor, redis), reply(e, redis, actor)}
	case "block":
		if e.Command == "" {
			return note("", "", "", "listens")
		}
		return []stroke{request(e, actor, redis)}
	case "reply", "message":
		return []stroke{reply(e, redis, actor)}
	case "lost-request":
		return []stroke{request(e, actor, redis).lost("request lost:")}
	case "lost-reply":
		return []stroke{request(e, actor, redis), reply(e, redis, actor).lost("reply lost:")}
	case "work":
		return []stroke{work(e, actor, ls.find("outside", e.Subject))}
	case "start":
		return note("start", "play", "starts", e.Subject)
	case "kill":
		return note("lost", "lost", "killed", "")
	case "crash":
		return note("lost", "lost", "crashes", "")
	case "exit":
		return note("", "done", "ends", "")
	case "stall":
		return note("stuck", "pause", "freezes", "for "+span(e.Lasts))
	case "spin":
		return note("stuck", "part", "spins", "without blocking")
	case "sleep":
		return note("", "", "", "sleeps "+span(e.Lasts))
	case "heal":
		actor = ls.find("outside", e.Subject)
		return note("done", "done", "stops failing", "")
	case "drop":
		return note("stuck", "fault", "", e.Predicate)
	}
	return note("", "", "", e.Predicate)
}

func request(e stage.Span, from, to int) stroke {
	name := commandName(e.Command)
	s := stroke{class: "request", from: from, to: to, word: name, rest: clip(arguments(e.Command), 120), tip: clip(e.Command, 400)}
	if e.Count > 1 {
		s.word, s.messages, s.rest = fmt.Sprintf("%s ×%d", name, e.Count), messageNames(e), ""
	}
	if e.Quiet {
		s.class += " quiet"
	}
	return s
}

func reply(e stage.Span, from, to int) stroke {
	text := e.Reply.String()
	s := stroke{class: "response", from: from, to: to, tip: clip(text, 400)}
	switch {
	case e.Reply.IsError():
		s.class, s.rest = "response lost", clip(text, 120)
	case e.Delivers && e.Moved > 0:
		s.messages = messageNames(e)
	case e.Count > 1:
		s.rest = "… " + clip(text, 120)
	case text == "0" && commandName(e.Command) == "PUBLISH":
		s.class, s.word, s.rest = "response lost", text, "heard by nobody"
	default:
		s.rest = clip(text, 120)
	}
	if e.Quiet {
		s.class += " quiet"
	}
	s.short = s.messages == nil && s.word == "" && len(s.rest) <= 6
	return s
}

func (s stroke) lost(word string) stroke {
	s.class, s.broken, s.short, s.word = s.class+" lost", true, false, word+" "+s.word
	return s
}

func work(e stage.Span, from, to int) stroke {
	s := stroke{class: "work done", from: from, to: to, icon: "done", messages: messageNames(e), tip: clip(e.Text, 400)}
	switch {
	case e.Again:
		s.class, s.icon, s.word = "work duplicated", "duplicated", "again"
	case e.Outcome == "skipped":
		s.class, s.icon, s.word = "work waiting", "", "skipped"
	case e.Outcome != "performed":
		s.class, s.icon, s.word = "work lost", "lost", cmp.Or(map[string]string{"crashed": "fatal"}[e.Outcome], "fails")
	}
	return s
}

// messageNames lists a span's messages. If there are many, "" stands for those between the first and the last.
func messageNames(e stage.Span) []string {
	if e.Moved > 4 {
		return []string{label(e.Messages[0]), "", label(e.Messages[len(e.Messages)-1])}
	}
	names := make([]string, len(e.Messages))
	for i, name := range e.Messages {
		names[i] = label(name)
	}
	return names
}

// place is the classes that put a stroke's words beside it, on the side with more room.
func (ls lanes) place(s stroke) string {
	left, right := min(s.from, s.to), max(s.from, s.to)
	if left > ls.find("redis", "Redis") && left+right >= len(ls) || left == len(ls)-1 {
		return fmt.Sprintf("leftward at-%d", right)
	}
	return fmt.Sprintf("at-%d", left)
}

// end is where a stroke's arrow stops.
func (ls lanes) end(s stroke) string {
	to := float64(s.to)
	if s.broken {
		to -= 0.35 * float64(cmp.Compare(s.to, s.from))
	}
	return ls.x(to)
}

func (s stroke) head() string {
	switch {
	case s.broken:
		return "#d-broken"
	case s.to < s.from:
		return "#d-left"
	}
	return "#d-right"
}
