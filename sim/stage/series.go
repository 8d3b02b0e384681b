package stage

import (
	"maps"
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Series is one number on the [Board], over time.
type Series struct {
	// Measure is "length" or "dlq" for a stream or a list, and "lag" or "pending" for a group.
	Measure    string
	Key, Group string
	// Values has one for each of [History.Times]. It is -1 where there was no such group, or Redis did not say.
	Values []int
}

const (
	readingsKept = 300
	gaugesKept   = 48
	// liveRest is how many milliseconds a live sandbox lets pass between readings that nobody is waiting for.
	liveRest = 250
)

type gauge struct{ measure, key, group string }

type reading struct {
	at     int64
	values map[gauge]int
}

// gauges keeps the readings behind a History's Series.
type gauges struct {
	all      []gauge // in order of appearance
	readings []reading
	grain    int64 // once there have been too many readings, only the last in so many milliseconds is kept
	rest     int64
	size     int64 // of the readings

	changes    uint64 // the sandbox's count at the last reading
	readAt     int64
	happened   bool // something of note, since then
	happenedAt int64
}

func (g *gauges) noteEvent(at int64) { g.happened, g.happenedAt = true, at }

func (g *gauges) due(w *world.World, looking bool) bool {
	return g.changes != w.Sandbox.Changes() && (looking || g.rest == 0 || w.Now() >= g.readAt+max(g.rest, g.grain))
}

func (g *gauges) read(w *world.World, b Board) {
	next := reading{at: w.Now(), values: map[gauge]int{}}
	if g.happened && g.rest > 0 {
		next.at = g.happenedAt
	}
	g.changes, g.readAt, g.happened = w.Sandbox.Changes(), w.Now(), false
	note := func(of gauge, value int) {
		of.key, of.group = resp.Shorten(of.key), resp.Shorten(of.group)
		if !slices.Contains(g.all, of) {
			if len(g.all) == gaugesKept {
				return
			}
			g.all = append(g.all, of)
		}
		next.values[of] = value
	}
	length := map[bool]string{false: "length", true: "dlq"}
	for _, s := range b.Streams {
		note(gauge{length[s.DLQ], s.Key, ""}, s.Length)
		for _, group := range s.Groups {
			lag := -1
			if group.Lag != nil {
				lag = *group.Lag
			}
			note(gauge{"lag", s.Key, group.Name}, lag)
			note(gauge{"pending", s.Key, group.Name}, group.PendingCount)
		}
	}
	for _, l := range b.Lists {
		note(gauge{length[l.DLQ], l.Key, ""}, l.Length)
	}
	if b.EmptyDLQ != "" {
		note(gauge{"dlq", b.EmptyDLQ, ""}, 0)
	}
	g.keep(next)
}

func (g *gauges) keep(next reading) {
	if g.readings == nil {
		g.readings = []reading{{}}
	}
	if maps.Equal(next.values, g.readings[len(g.readings)-1].values) {
		return
	}
	g.readings = append(g.readings, next)
	g.thin()
	for len(g.readings) > readingsKept {
		g.grain = max(1, 2*g.grain)
		g.thin()
	}
	const readingBytes, valueBytes = 512, 128
	g.size = int64(len(g.readings) * (readingBytes + valueBytes*len(g.all)))
}

// thin leaves the first reading, and the last of each grain.
func (g *gauges) thin() {
	if g.grain == 0 {
		return
	}
	kept := g.readings[:1]
	for i, r := range g.readings[1:] {
		if i+2 == len(g.readings) || r.at/g.grain != g.readings[i+2].at/g.grain {
			kept = append(kept, r)
		}
	}
	g.readings = kept
}

func (g *gauges) series() (times []time.Duration, all []Series) {
	for _, r := range g.readings {
		times = append(times, duration(r.at))
	}
	for _, of := range g.all {
		s := Series{Measure: of.measure, Key: of.key, Group: of.group, Values: make([]int, len(g.readings))}
		for i, r := range g.readings {
			value, ok := r.values[of]
			if !ok && (of.measure == "lag" || of.measure == "pending") {
				value = -1
			}
			s.Values[i] = value
		}
		all = append(all, s)
	}
	return times, all
}
