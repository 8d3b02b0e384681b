package stageui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/stage"
)

// standstillNotes says why a worker has not done what the visitor's actions would seem to lead to. Code is between backquotes.
func standstillNotes(p Page) (notes []string) {
	if p.Frame.Acting || !p.Frame.Ended || p.Actions == nil || p.Live != nil || p.Passed() {
		return nil
	}
	log := p.Frame.Log
	for _, a := range p.Frame.Actors {
		name := label(a.Name)
		switch {
		case a.Program == "":
		case hasJustStarted(log, a):
			notes = append(notes, fmt.Sprintf("%s has started, but has sent nothing yet%s. %s", name, notSubscribed(a), howToMove(p)))
		case missedPublish(log, a):
			notes = append(notes, fmt.Sprintf("Your `PUBLISH` reached nobody: %s had started, but had not yet subscribed. It has now, but Redis kept no copy.", name))
		case missedSetID(p.Frame, a):
			notes = append(notes, fmt.Sprintf("%s is still blocked in `XREADGROUP`, since `XGROUP SETID` wakes no reader. %s", name, howToWake(p)))
		case p.Graded && !stage.Reached(p.Frame.Goal) && hasMoreToDo(a):
			notes = append(notes, fmt.Sprintf("%s has more to do. %s", name, howToMove(p)))
		}
	}
	return notes
}

func hasMoreToDo(a stage.Actor) bool {
	return a.State == "running" || a.State == "working" || a.State == "blocked" && len(a.Inbox) > 0
}

func notSubscribed(a stage.Actor) string {
	if strings.Contains(strings.ToLower(a.Source), "subscribe(") {
		return ", so it has not subscribed"
	}
	return ""
}

func howToMove(p Page) string {
	switch {
	case p.allows("run") && p.allows("wait"):
		return "Press its Step, or move the clock."
	case p.allows("run"):
		return "Press its Step."
	case p.allows("wait"):
		return "It goes on when you move the clock."
	}
	return ""
}

func howToWake(p Page) string {
	if p.allows("start") {
		return "Restart it, and it reads again."
	}
	return "It reads again when the next entry is added."
}

// hasJustStarted reports whether an actor's program has been started, and has had no turn since.
func hasJustStarted(log []stage.Event, a stage.Actor) bool {
	i := lastIndex(log, func(e stage.Event) bool { return e.Actor == a.Name })
	return a.State == "running" && i >= 0 && log[i].Kind == "start"
}

// missedPublish reports whether the visitor's latest PUBLISH went unheard between an actor's start and its subscription.
func missedPublish(log []stage.Event, a stage.Actor) bool {
	i := lastIndex(log, func(e stage.Event) bool { return e.Typed && commandName(e.Command) == "PUBLISH" })
	if i < 0 || !a.Subscribed || log[i].Reply == nil || log[i].Reply.String() != "0" {
		return false
	}
	before := lastIndex(log[:i], func(e stage.Event) bool { return e.Actor == a.Name })
	return before >= 0 && log[before].Kind == "start"
}

// missedSetID reports whether an actor is blocked on a group that has since been moved back before some entries.
func missedSetID(f stage.Frame, a stage.Actor) bool {
	i := lastIndex(f.Log, func(e stage.Event) bool { return e.Actor == a.Name && e.Command != "" })
	if a.State != "blocked" || i < 0 || commandName(f.Log[i].Command) != "XREADGROUP" {
		return false
	}
	read := strings.Fields(f.Log[i].Command)
	return slices.ContainsFunc(f.Log[i:], func(e stage.Event) bool {
		set := strings.Fields(e.Command)
		if len(set) < 5 || !strings.EqualFold(set[0]+" "+set[1], "XGROUP SETID") || e.Reply == nil || e.Reply.IsError() {
			return false
		}
		key, group := set[2], set[3]
		return len(read) > 2 && read[2] == group && slices.Contains(read[3:], key) && hasUnread(f.Board, key, group)
	})
}

func hasUnread(board stage.Board, key, group string) bool {
	return slices.ContainsFunc(board.Streams, func(s stage.Stream) bool {
		return s.Key == key && slices.ContainsFunc(s.Groups, func(g stage.Group) bool { return g.Name == group && g.Passed < len(s.Entries) })
	})
}

// lastIndex returns that of the last event to match, or -1.
func lastIndex(log []stage.Event, matches func(stage.Event) bool) int {
	for i, e := range slices.Backward(log) {
		if matches(e) {
			return i
		}
	}
	return -1
}
