package stageui

import (
	"fmt"
	"strings"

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

func (b bucket) shown() []stage.Message {
	if len(b.messages) > messagesShown {
		return b.messages[:messagesShown-1]
	}
	return b.messages
}

func buckets(job stage.Job) []bucket {
	all := []bucket{
		{fate: string(sim.Waiting), meaning: "Still to be delivered."},
		{fate: inFlight, meaning: "Delivered, and a live worker has it in hand."},
		{fate: string(sim.Done), meaning: "Performed exactly once."},
		{fate: string(sim.Stuck), meaning: "Delivered and not acknowledged, and nobody is working on it. A tick means that it was performed."},
		{fate: string(sim.Duplicated), meaning: "Performed more than once."},
		{fate: string(sim.Lost), meaning: "Never performed, and nothing will deliver it."},
		{fate: string(sim.Dead), meaning: "Set aside in the dead-letter queue."},
	}
	for _, m := range job.Messages {
		for i := range all {
			if all[i].fate == shownFate(m) {
				all[i].messages = append(all[i].messages, m)
			}
		}
	}
	return all
}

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

// initial is the shortest way to tell a message from its neighbours: "3" for order-3.
func initial(name string) string {
	if digits := name[len(strings.TrimRight(name, "0123456789")):]; digits != "" {
		name = digits
	}
	return ui.Clip(label(name), 4)
}

func messageDetail(m stage.Message) string {
	return fmt.Sprintf("%s\n%s, performed %s", label(m.Name), bucket{fate: shownFate(m)}.word(), ui.Count(m.Performed, "time", "times"))
}
