package trial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/world"
)

const (
	replaceAfter = 1000 // milliseconds
	// maxErrors is how many times in a row an actor may end with an error of its own, with no progress between.
	// Past that a process is given up on, and a program is restarted twice as late each time, as a supervisor would.
	maxErrors = 5
	// This many failed attempts at a message are progress: a worker may end at each, and yet have a limit on them.
	maxFailures = 12
)

// worker is a place that one actor after another fills. Faults are for workers.
type worker struct {
	number    int
	helper    bool // it has no job
	actor     *world.Actor
	replaceAt int64 // 0 unless its actor is down
	killAt    int64 // 0 unless its process has been asked to stop
	errors    int   // in a row
	abandoned bool  // it has ended, and nothing replaces it
	last      Site  // its latest point
}

func (w *worker) down() bool { return w.replaceAt > 0 }

func (w *worker) site(request string) Site {
	return Site{Worker: w.number, Helper: w.helper, Line: w.actor.Line(), Name: request}
}

// workers are those of a trial.
type workers []*worker

// add gives an actor the next number among those like it.
func (ws *workers) add(a *world.Actor) {
	added := &worker{number: 1, helper: a.Job == nil, actor: a}
	for _, w := range *ws {
		if w.helper == added.helper {
			added.number++
		}
	}
	*ws = append(*ws, added)
}

// find returns the worker whose place an actor fills, or nil.
func (ws workers) find(actor string) *worker {
	if i := slices.IndexFunc(ws, func(w *worker) bool { return w.actor.Name == actor }); i >= 0 {
		return ws[i]
	}
	return nil
}

// replaceDue replaces the workers that have been down for long enough. One with no job is no consumer, and keeps its name.
func (t *Trial) replaceDue() {
	w := t.world
	for _, worker := range t.workers {
		if !worker.down() || worker.replaceAt > w.Now() {
			continue
		}
		worker.replaceAt, worker.last = 0, Site{}
		if !t.SameName && !worker.helper {
			worker.actor = w.Actors.Replace(worker.actor, t.names.next(w, worker.actor.Name))
		}
		worker.actor.Start(worker.actor.Program)
	}
}

func (ws workers) untilReplacement(now int64) int64 {
	millis := int64(horizon)
	for _, w := range ws {
		if w.down() {
			millis = min(millis, w.replaceAt-now)
		}
	}
	return millis
}

// busy reports whether some worker is yet to do something that could change a fate. Under traffic there is always work.
func (ws workers) busy(traffic bool) bool {
	return slices.ContainsFunc(ws, func(w *worker) bool {
		state, _ := w.actor.State()
		return w.down() && w.errors < maxErrors || w.killAt > 0 || state == world.Stalled || state == world.Working && !traffic
	})
}

// errors is the most that one worker has had in a row.
func (ws workers) errors() (most int) {
	for _, w := range ws {
		most = max(most, w.errors)
	}
	return most
}

func (ws workers) forgetErrors() {
	for _, w := range ws {
		w.errors = 0
	}
}

// names has the last number that was given out, by the stem of a name.
type names map[string]int

// next returns a name like this one that no actor has had.
func (last names) next(w *world.World, like string) string {
	stem := strings.TrimRight(like, "0123456789")
	if stem == like {
		stem += "-"
	}
	for {
		last[stem] = max(last[stem], 1) + 1
		if name := fmt.Sprint(stem, last[stem]); !w.Actors.Has(name) {
			return name
		}
	}
}
