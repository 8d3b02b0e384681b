package words

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// failureWords has each failure of Redis as the head of a column, as a noun, as it happens and as it happened.
var failureWords = map[sandbox.Failure]struct{ column, noun, happens, happened string }{
	sandbox.Restart:    {"Redis restart", "the restart", "Redis is stopped cleanly", "Redis restarted"},
	sandbox.Crash:      {"Redis crash", "the crash", "Redis is killed", "Redis crashed"},
	sandbox.PowerCut:   {"power cut", "the power cut", "Redis loses power", "Redis lost power"},
	sandbox.CutReplica: {"replica cut", "the cut", "the replica is cut off", "the replica was cut off"},
	sandbox.Failover:   {"failover", "the failover", "the primary is lost", "Redis failed over"},
	sandbox.Full:       {"Redis full", "the lack of memory", "Redis's memory is full", "Redis was full"},
	sandbox.Evict:      {"eviction", "the eviction", "Redis evicts a key", "Redis evicted a key"},
}

var serverChanges = map[world.Change]string{
	world.IsBack:        "Redis is back, and takes connections",
	world.HasRoom:       "Redis has memory to spare again",
	world.ReplicaIsBack: "the replica is connected again, and catches up",
	world.RefusesWrites: "Redis has not heard from its replica for too long, and refuses writes",
}

// FailureNoun names a failure of Redis, as in "the power cut".
func FailureNoun(f sandbox.Failure) string { return failureWords[f].noun }

func serverFault(f trial.Firing, namesActor bool) string {
	what := failureWords[sandbox.Failure(f.Kind)].happened
	if namesActor {
		return say("{what} after {actor}'s {request}", "what", what, "actor", f.Actor, "request", site(f.Site))
	}
	return say("{what} after {request}", "what", what, "request", site(f.Site))
}

// failureBegins is a sentence with no full stop.
func failureBegins(f sandbox.Failure, millis int64) string {
	what := failureWords[f].happens
	what = strings.ToUpper(what[:1]) + what[1:]
	switch {
	case millis == 0:
		return what
	case f.Stops():
		return say("{what}, and nothing answers for {time}", "what", what, "time", scenario.Duration(millis))
	}
	return say("{what} for {time}", "what", what, "time", scenario.Duration(millis))
}

var origins = map[world.Origin]string{
	world.FromNothing:        "starts again empty",
	world.FromSnapshot:       "starts again from its snapshot",
	world.FromAppendOnlyFile: "starts again from its append-only file",
	world.FromReplica:        "the replica takes its place",
}

func tellFailure(e *world.Event) string {
	f, s := sandbox.Failure(e.Text), e.Setback
	var told string
	switch {
	case f == sandbox.Evict && s == nil && e.Key != "":
		return say("Redis does not evict {key}: under {policy} there is no such key that it may take", "key", resp.Shorten(e.Key), "policy", e.Name)
	case f == sandbox.Evict && s == nil:
		return say("Redis evicts nothing: under {policy} there is no key that it may take", "policy", e.Name)
	case f == sandbox.Evict:
		told = say("Redis evicts {key} to make room", "key", resp.Shorten(s.Key))
		if s.Undone.Added == nil {
			return told
		}
	case s == nil:
		return say("{what} for {time}", "what", failureWords[f].happens, "time", scenario.Duration(e.Millis))
	case e.Millis == 0:
		told = say("{what}, and {then}", "what", failureWords[f].happens, "then", origins[s.From])
	default:
		told = say("{what}, and after {time} {then}", "what", failureWords[f].happens, "time", scenario.Duration(e.Millis), "then", origins[s.From])
	}
	if undone := tellUndone(&s.Undone); undone != "" {
		return say("{failure}; gone: {undone}", "failure", told, "undone", undone)
	}
	return told
}

// Written names the writes of one kind.
type Written struct {
	Kind  string // in the plural, as in "acknowledgements"
	Names []string

	phrase string
}

// Writes sorts what is in a gap by kind, and leaves out the kinds that it has none of.
func Writes(g *fate.Gap) []Written {
	var acks, pops []fate.Item
	for _, item := range g.Finished {
		if item.ID == "" {
			pops = append(pops, item)
		} else {
			acks = append(acks, item)
		}
	}
	var groups []string
	for _, item := range g.Groups {
		groups = append(groups, item.Group)
	}
	return slices.DeleteFunc([]Written{
		{"messages", fate.Names(g.Added), "{names}"},
		{"acknowledgements", fate.Names(acks), "the acknowledgement of {names}"},
		{"removals", fate.Names(pops), "the removal of {names}"},
		{"deliveries", fate.Names(g.Delivered), "the delivery of {names}"},
		{"groups", groups, "the group {names}"},
		{"keys", g.NewKeys, "the key {names}"},
		{"changes to", g.ChangedKeys, "the latest change to {names}"},
	}, func(w Written) bool { return w.Names == nil })
}

// tellUndone names the writes that a failure has undone.
func tellUndone(g *fate.Gap) string {
	var all []string
	for _, w := range Writes(g) {
		all = append(all, say(w.phrase, "names", listed(w.Names)))
	}
	return strings.Join(all, "; ")
}

var syncs = map[string]string{
	sandbox.FsyncAlways:      "append-only file, synced at once",
	sandbox.FsyncEverySecond: "append-only file, synced each second",
	sandbox.FsyncNo:          "append-only file, synced by the kernel",
}

// Disk says what kind of file a server would start from.
func Disk(settings sandbox.Settings, status sandbox.Status) string {
	switch {
	case settings.AppendOnly:
		return syncs[settings.AppendFsync]
	case status.HasSnapshot:
		return "a snapshot"
	}
	return "no snapshot yet"
}

// Replica says how a server's replica stands.
func Replica(status sandbox.Status) string {
	switch {
	case status.CutFor > 0:
		return say("cut off for {time}", "time", scenario.Duration((status.CutFor+999)/1000*1000))
	case status.DownFor > 0:
		return "waits for the primary"
	case status.Unreplicated:
		return "a moment behind"
	}
	return "up to date"
}
