package stageui

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/ui"
)

// inFlight is how the page tells a stuck message that someone is working on.
const inFlight = "in-flight"

const messagesShown = 6

// bucket is the messages of one job that have one fate.
type bucket struct {
	fate, meaning string
	messages      []stage.Message
}

func (b bucket) word() string { return strings.ReplaceAll(b.fate, "-", " ") }

// The room in a fate's row of chips, in units of about a quarter of an em.
const (
	rowWidth   = 36
	leastChip  = 6 // which is also the room for the count of those that are left out
	chipEdges  = 3
	chipLetter = 2
)

// shown returns the messages whose short names fit in one row.
func (b bucket) shown(lettered bool) []stage.Message {
	used, besideCount := 0, 1
	for i, m := range b.messages {
		used += max(leastChip, chipEdges+chipLetter*len(shortName(m.Name, lettered)))
		if used > rowWidth {
			return b.messages[:besideCount]
		}
		if used <= rowWidth-leastChip {
			besideCount = i + 1
		}
	}
	return b.messages
}

func buckets(job stage.Job) []bucket {
	all := []bucket{
		{fate: string(sim.Waiting), meaning: "Still to be delivered. It may be resting off its queue, until something brings it back."},
		{fate: inFlight, meaning: "Delivered, and a live worker has it in hand."},
		{fate: string(sim.Done), meaning: "Performed exactly once."},
		{fate: string(sim.Stuck), meaning: "Delivered and not acknowledged, and nobody is working on it. A tick means that it was performed."},
		{fate: string(sim.Duplicated), meaning: "Performed more than once."},
		{fate: string(sim.Lost), meaning: "Never performed, and nothing will deliver it."},
		{fate: string(sim.Dead), meaning: "Set aside in the dead-letter queue."},
		{fate: string(sim.Acknowledged), meaning: "A real client has acknowledged it. acklab cannot see whether that client did the work."},
		{fate: string(sim.Taken), meaning: "A real client has taken it. acklab cannot see whether that client did the work."},
	}
	for _, m := range job.Messages {
		for i := range all {
			if all[i].fate == shownFate(m) {
				all[i].messages = append(all[i].messages, m)
			}
		}
	}
	return slices.DeleteFunc(all, func(b bucket) bool { return isUnseen(sim.Fate(b.fate)) && b.messages == nil })
}

// isUnseen reports whether a fate is that of a message whose work was left to a real client.
func isUnseen(fate sim.Fate) bool { return fate == sim.Acknowledged || fate == sim.Taken }

func shownFate(m stage.Message) string {
	if m.InFlight {
		return inFlight
	}
	return string(m.Fate)
}

// endedBefore is how a job ended in the part before this one.
func endedBefore(before []stage.Job, job string) (ended []bucket) {
	for _, j := range before {
		for _, b := range buckets(j) {
			if j.Name == job && b.messages != nil {
				ended = append(ended, b)
			}
		}
	}
	return ended
}

// splitNumber returns "order-" and "3" for order-3.
func splitNumber(name string) (series, number string) {
	end := len(name)
	for end > 0 && '0' <= name[end-1] && name[end-1] <= '9' {
		end--
	}
	return name[:end], name[end:]
}

// hasSeveralSeries reports whether a number alone may not tell a job's messages apart, as with ann-1 and bob-1.
func hasSeveralSeries(job stage.Job) bool {
	first, seen := "", false
	for _, m := range job.Messages {
		if series, number := splitNumber(m.Name); number != "" {
			if seen && series != first {
				return true
			}
			first, seen = series, true
		}
	}
	return false
}

// shortName tells a message from its neighbours in little room: "3" for order-3, or "o3" if it is lettered.
func shortName(name string, lettered bool) string {
	series, number := splitNumber(name)
	switch {
	case number == "":
		return label(name)
	case lettered && series != "":
		first, _ := utf8.DecodeRuneInString(series)
		return string(first) + label(number)
	}
	return label(number)
}

func messageDetail(m stage.Message) string {
	switch {
	case isUnseen(m.Fate):
		return fmt.Sprintf("%s\n%s by a real client, whose work acklab cannot see", label(m.Name), m.Fate)
	case m.In != "":
		return fmt.Sprintf("%s\nwaiting %s %s", label(m.Name), placeWords[m.InKind], label(m.In))
	}
	return fmt.Sprintf("%s\n%s, performed %s", label(m.Name), bucket{fate: shownFate(m)}.word(), ui.Count(m.Performed, "time", "times"))
}

// placeWords come before the name of a place, by its kind.
var placeWords = map[string]string{"key": "in the key", "table": "in the table", "actor": "in the memory of"}

// restingPlace is somewhere off the queues, with the messages that wait there.
type restingPlace struct {
	kind, name string
	messages   []string // the first few
	more       int
}

const placesShown = 4

// restingPlaces names a message once, however many jobs wait for it.
func restingPlaces(jobs []stage.Job) (places []restingPlace) {
	seen := map[[3]string]bool{}
	for _, job := range jobs {
		for _, m := range job.Messages {
			id := [3]string{m.InKind, m.In, m.Name}
			if m.In == "" || seen[id] {
				continue
			}
			seen[id] = true
			i := slices.IndexFunc(places, func(p restingPlace) bool { return p.kind == m.InKind && p.name == m.In })
			if i < 0 {
				i, places = len(places), append(places, restingPlace{kind: m.InKind, name: m.In})
			}
			if p := &places[i]; len(p.messages) < messagesShown {
				p.messages = append(p.messages, m.Name)
			} else {
				p.more++
			}
		}
	}
	return places
}
