package stageui

import (
	"fmt"
	"iter"
	"slices"

	"github.com/acklab/acklab/sim/stage"
)

func isWorker(a stage.Actor) bool { return a.Program != "" || a.Job != "" || a.Outside }

func isDown(a stage.Actor) bool {
	return a.State == "killed" || a.State == "crashed" || a.State == "finished" || a.State == "disconnected"
}

// closedShown is how many connections that have closed stay on the stage.
const closedShown = 2

// shownActors lists the workers, or else the clients.
func shownActors(actors []stage.Actor, workers bool) iter.Seq[stage.Actor] {
	return func(yield func(stage.Actor) bool) {
		closed := 0
		for _, a := range actors {
			if a.Outside && isDown(a) {
				if closed++; closed > closedShown {
					continue
				}
			}
			if isWorker(a) == workers && !yield(a) {
				return
			}
		}
	}
}

// isGone reports whether a consumer's name is that of an actor which has stopped, and of no other.
func isGone(actors []stage.Actor, consumer string) (gone bool) {
	for _, a := range actors {
		if a.Name == consumer || a.Alias == consumer && consumer != "" {
			if gone = isDown(a); !gone {
				break
			}
		}
	}
	return gone
}

// lastCommand is the latest command that an actor sent, or "".
func lastCommand(events []stage.Event, actor string) string {
	for _, e := range slices.Backward(events) {
		if e.Actor == actor && e.Command != "" {
			return e.Command
		}
	}
	return ""
}

// justFailed reports whether the last thing that an actor did was to fail at its job.
func justFailed(events []stage.Event, actor string) bool {
	for _, e := range slices.Backward(events) {
		if e.Actor == actor {
			return e.Outcome == "failed"
		}
	}
	return false
}

// spareSender is a name that no actor has yet, for one more connection from the console.
func spareSender(actors []stage.Actor) string {
	name := "other"
	for n := 2; slices.ContainsFunc(actors, func(a stage.Actor) bool { return a.Name == name }); n++ {
		name = fmt.Sprint("other-", n)
	}
	return name
}
