// Package scenarios holds the scenarios that are built into acklab.
package scenarios

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/acklab/acklab/sim"
)

//go:embed *.yaml tasks/*.yaml
var files embed.FS

// taught is the order of the scenarios: the five at the heart of acklab, and then the course's.
var taught = []string{
	"pubsub-loss", "readers-vs-group", "forgotten-xack", "killed-worker", "poison-message",
	"pubsub-patterns", "list-queue", "stream-basics", "dollar-gap", "group-start", "fan-out",
	"ack-first", "own-backlog", "manual-claim", "slow-worker", "claim-starvation", "lost-ack", "dedupe",
	"retried-xadd", "atomic-dlq", "crashing-poison", "trimming", "deleted-pending", "ordering", "lag", "reliable-queue",
	"xackdel", "trim-acked", "read-claim", "idempotent-xadd", "xnack",
	"redis-restart", "last-second", "failover-loss", "failover-repeat", "wait-promise", "evicted-stream", "evicted-marker", "full-server",
}

var (
	all   = parsed("*.yaml", taught)
	tasks = parsed("tasks/*.yaml", []string{"orders", "poison", "busy", "outbox", "outage", "failover"})
)

// parsed reads the files that match a pattern. Those that order does not name come last.
func parsed(pattern string, order []string) func() []*sim.Scenario {
	return sync.OnceValue(func() []*sim.Scenario {
		paths, _ := fs.Glob(files, pattern) // the patterns are well formed
		list := make([]*sim.Scenario, len(paths))
		for i, file := range paths {
			data, err := files.ReadFile(file)
			if err == nil {
				list[i], err = sim.Parse(path.Base(file), data)
			}
			if err != nil {
				panic(err)
			}
		}
		rank := func(sc *sim.Scenario) int { return slices.Index(append(slices.Clone(order), sc.Name), sc.Name) }
		slices.SortStableFunc(list, func(a, b *sim.Scenario) int { return rank(a) - rank(b) })
		return list
	})
}

// All returns the built-in scenarios, in the order in which they are taught.
func All() []*sim.Scenario { return slices.Clone(all()) }

// Tasks returns the scenarios that workers are graded against. The first is the default.
func Tasks() []*sim.Scenario { return slices.Clone(tasks()) }
