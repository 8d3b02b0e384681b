package stageui

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/ui"
)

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

func (ls lanes) strokes(e stage.Span) []stroke {
	actor, redis := ls.find("actor", e.Actor), ls.find("redis", "Redis")
	note := func(class, icon, word, rest string) []stroke {
		return []stroke{{class: "remark " + class, from: actor, to: actor, icon: icon, word: word, rest: ui.Clip(rest, 120), tip: ui.Clip(e.Text, 400)}}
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
	case "database":
		return databaseCall(e, actor, ls.find("database", databaseLane))
	case "leap":
		if e.Quiet {
			return note("quiet", "", "", "polls on for "+duration(e.Lasts))
		}
		return note("quiet", "", "", "is held for "+duration(e.Lasts))
	case "start":
		return note("start", "play", "starts", e.Subject)
	case "kill":
		return note("lost", "lost", "killed", "")
	case "crash":
		return note("lost", "lost", "crashes", "")
	case "exit":
		return note("", "done", "ends", "")
	case "stall":
		return note("stuck", "pause", "freezes", "for "+duration(e.Lasts))
	case "spin":
		return note("stuck", "part", "spins", "without blocking")
	case "sleep":
		return note("", "", "", "sleeps "+duration(e.Lasts))
	case "heal":
		actor = ls.find("outside", e.Subject)
		return note("done", "done", "stops failing", "")
	case "redis":
		actor = redis
		return note("lost", "fault", "", strings.TrimPrefix(e.Text, "Redis "))
	case "redis-change":
		actor = redis
		if e.Subject == "refuses" {
			return note("stuck", "fault", "", "refuses writes")
		}
		return note("done", "done", "", strings.TrimPrefix(e.Text, "Redis "))
	case "refused":
		return []stroke{request(e, actor, redis).lost("refused:")}
	case "disconnect":
		return note("lost", "lost", "disconnected", "")
	case "drop":
		return note("stuck", "fault", "", e.Predicate)
	}
	return note("", "", "", e.Predicate)
}

func request(e stage.Span, from, to int) stroke {
	name := commandName(e.Command)
	s := stroke{class: "request", from: from, to: to, word: name, rest: ui.ClipName(arguments(e.Command), 120), tip: ui.Clip(e.Command, 400)}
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
	s := stroke{class: "response", from: from, to: to, tip: ui.Clip(text, 400)}
	switch {
	case e.Reply.IsError():
		s.class, s.rest = "response lost", ui.Clip(text, 120)
	case e.Delivers && e.Moved > 0:
		s.messages = messageNames(e)
	case e.Count > 1:
		s.rest = "… " + ui.Clip(text, 120)
	case text == "0" && commandName(e.Command) == "PUBLISH":
		s.class, s.word, s.rest = "response lost", text, "heard by nobody"
	default:
		s.rest = ui.Clip(text, 120)
	}
	if e.Quiet {
		s.class += " quiet"
	}
	s.short = s.messages == nil && s.word == "" && len(s.rest) <= 6
	return s
}

// databaseCall draws a call of the database outside Redis. A write has a reply only if it was refused.
func databaseCall(e stage.Span, actor, database int) []stroke {
	call, answer := request(e, actor, database), reply(e, database, actor)
	call.word, _, _ = strings.Cut(e.Command, " ")
	call.class, call.tip = call.class+" of-database", ui.Clip(e.Text, 400)
	switch {
	case readsDatabase(e.Event):
		answer.rest, answer.short = ui.Clip(rowsRead(e.Event), 120), false
	case e.Reply.String() == "0":
		answer.rest, answer.tip, answer.short = "accepted already", call.tip, false
	default:
		return []stroke{call}
	}
	return []stroke{call, answer}
}

func readsDatabase(e stage.Event) bool {
	call, _, _ := strings.Cut(e.Command, " ")
	return e.Kind == "database" && (call == "db.get" || call == "db.rows")
}

// rowsRead is the reply to a read of the database, with rows written as the board has them.
func rowsRead(e stage.Event) string {
	var pairs, rows []string
	if data, err := e.Reply.MarshalJSON(); err != nil || json.Unmarshal(data, &pairs) != nil {
		return e.Reply.String()
	}
	for pair := range slices.Chunk(pairs, 2) {
		rows = append(rows, strings.TrimSuffix(strings.Join(pair, " = "), " = "))
	}
	return cmp.Or(strings.Join(rows, ", "), "nothing")
}

func (s stroke) lost(word string) stroke {
	s.class, s.broken, s.short, s.word = s.class+" lost", true, false, word+" "+s.word
	return s
}

func work(e stage.Span, from, to int) stroke {
	s := stroke{class: "work done", from: from, to: to, icon: "done", messages: messageNames(e), tip: ui.Clip(e.Text, 400)}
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
