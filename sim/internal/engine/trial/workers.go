package trial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/world"
)

const (
	replaceAfter = 1000 // milliseconds
	// maxErrors is how many times in a row a worker may end with an error of its own, with no progress between.
	maxErrors = 5
	// This many failed attempts at a message are progress: a worker may end at each, and yet have a limit on them.
	maxFailures = 12
)

// worker is a place that one actor after another fills.
type worker struct {
	actor     *world.Actor
	replaceAt int64 // 0 unless its actor is down
	errors    int   // in a row
	last      Site  // its latest request that was not an empty poll
}

func (w *worker) down() bool { return w.replaceAt > 0 }

// workers are those of a trial, in the order of their numbers.
type workers []*worker

// find returns the worker whose place an actor fills, and its number; or nil.
func (ws workers) find(actor string) (_ *worker, number int) {
	i := slices.IndexFunc(ws, func(w *worker) bool { return w.actor.Name == actor })
	if i < 0 {
		return nil, 0
	}
	return ws[i], i + 1
}

// replaceDue replaces the workers that have been down for long enough.
func (ws workers) replaceDue(w *world.World, sameName bool) {
	for _, worker := range ws {
		if !worker.down() || worker.replaceAt > w.Now() {
			continue
		}
		worker.replaceAt, worker.last = 0, Site{}
		if !sameName {
			worker.actor = another(w, worker.actor)
		}
		worker.actor.Start(worker.actor.Program)
	}
}

// gaveUp reports whether a worker has ended with an error too many times in a row.
func (ws workers) gaveUp() bool {
	return slices.ContainsFunc(ws, func(w *worker) bool { return w.errors >= maxErrors })
}

func (ws workers) forgetErrors() {
	for _, w := range ws {
		w.errors = 0
	}
}

// another returns a new actor like a, under the next name that is free.
func another(w *world.World, a *world.Actor) *world.Actor {
	stem := strings.TrimRight(a.Name, "0123456789")
	if stem == a.Name {
		stem += "-"
	}
	for n := 2; ; n++ {
		if name := fmt.Sprint(stem, n); !w.Actors.Has(name) {
			return w.Actors.Copy(a, name)
		}
	}
}
