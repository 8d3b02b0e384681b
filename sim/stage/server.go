package stage

import (
	"cmp"
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/words"
)

// How much of the disk and the replica the board shows.
const (
	queuesShown = 2
	writesShown = 6 // of each kind
)

// Server is how Redis itself stands.
type Server struct {
	// Each of these is 0 if there is no such trouble.
	DownFor, FullFor, CutFor time.Duration
	RefusesWrites            bool // for want of a replica

	HasReplica bool
	Policy     string // of eviction, or "" if nothing is ever evicted

	// Copies is nil unless the scenario is about the server, or the server has failed.
	Copies  []Copy
	Setback *Setback // the latest, or nil

	appendOnly bool
	fsync      string
}

// Setting is one of a server's, with the values that it can have.
type Setting struct {
	Name, Value string
	Choices     []string
}

// Settings returns those that decide which failures a server can have, and what they take.
func (s Server) Settings() []Setting {
	appendOnly, replicas := "no", "0"
	if s.appendOnly {
		appendOnly = "yes"
	}
	if s.HasReplica {
		replicas = "1"
	}
	return []Setting{
		{"appendonly", appendOnly, []string{"no", "yes"}},
		{"appendfsync", s.fsync, sandbox.FsyncPolicies},
		{"replicas", replicas, []string{"0", "1"}},
		{"maxmemory-policy", cmp.Or(s.Policy, sandbox.NoEviction), sandbox.EvictionPolicies},
	}
}

// Copy is the data as the disk or the replica has it.
type Copy struct {
	Place  string // "disk" or "replica"
	Note   string // how it is kept
	Queues []CopiedQueue
	Lacks  []Writes // but for the messages that Queues show as missing
	Behind bool
}

// CopiedQueue is the newest part of a stream, or the start of a list, as memory has it.
type CopiedQueue struct {
	Key      string
	Messages []CopiedMessage
}

// CopiedMessage is a message in memory, which a copy may lack.
type CopiedMessage struct {
	Name    string
	Missing bool
}

// Writes are those of one kind that a copy lacks, or that a failure has undone.
type Writes struct {
	Kind  string // "messages", "acknowledgements", "removals", "deliveries", "groups", "keys" or "changes to"
	Names []string
	More  int
}

// Setback is what a failure of Redis undid.
type Setback struct {
	Failure string // as in "the power cut"
	At      time.Duration
	Undone  []Writes
}

// serverCache holds what was last read of memory, the disk and the replica.
type serverCache map[string]fate.Contents

// readServer adds the server to a board, and marks on that what is only in memory.
func (v *viewer) readServer(b *Board) {
	w := v.player.World
	server := &w.Sandbox.Server
	status, settings := server.Status(), server.Settings()
	b.Server = Server{
		DownFor: duration(status.DownFor), FullFor: duration(status.FullFor), CutFor: duration(status.CutFor),
		RefusesWrites: status.LacksReplicas, HasReplica: settings.Replicas > 0,
		appendOnly: settings.AppendOnly, fsync: settings.AppendFsync,
	}
	if settings.MaxmemoryPolicy != sandbox.NoEviction {
		b.Server.Policy = settings.MaxmemoryPolicy
	}
	if s := w.Redis.Latest; s != nil {
		b.Server.Setback = &Setback{Failure: words.FailureNoun(s.Failure), At: duration(s.At), Undone: writesOf(&s.Undone)}
	} else if !v.player.Scenario.AboutServer {
		return
	}

	places := []Copy{{Place: "disk", Note: words.Disk(settings, status)}}
	sources := []fate.Source{server.Disk()}
	if replica := server.Replica(); replica != nil {
		places, sources = append(places, Copy{Place: "replica", Note: words.Replica(status)}), append(sources, replica)
	}
	keys, cache := fate.KeysToCompare(v.player.Scenario, w.Activity.Queues, append(slices.Clone(sources), w.Sandbox)...), serverCache{}
	read := func(place string, source fate.Source) fate.Contents {
		cache[place] = fate.ReadContents(&w.Ledger.Messages, source, keys, v.server[place])
		return cache[place]
	}
	memory := read("memory", w.Sandbox)
	var gaps []fate.Gap
	for i, c := range places {
		gap := memory.Ahead(read(c.Place, sources[i]))
		gaps, b.Server.Copies = append(gaps, gap), append(b.Server.Copies, c.beside(b, gap))
	}
	v.server = cache
	markUnsafe(b, gaps)
}

// beside fills in a copy, which lacks gap of what the board has.
func (c Copy) beside(b *Board, gap fate.Gap) Copy {
	c.Behind, gap.Added = !gap.Empty(), slices.Clone(gap.Added)
	show := func(key string, items []fate.Item) {
		if len(items) == 0 || len(c.Queues) == queuesShown {
			return
		}
		q := CopiedQueue{Key: key}
		for _, item := range items {
			i := indexOf(gap.Added, item)
			if q.Messages = append(q.Messages, CopiedMessage{item.Name, i >= 0}); i >= 0 {
				gap.Added = slices.Delete(gap.Added, i, i+1)
			}
		}
		c.Queues = append(c.Queues, q)
	}
	for _, s := range b.Streams {
		var items []fate.Item
		for _, e := range s.Entries {
			items = append(items, fate.Item{Key: s.Key, ID: e.ID, Name: e.Name})
		}
		show(s.Key, items)
	}
	for _, l := range b.Lists {
		var items []fate.Item
		for _, name := range l.names {
			items = append(items, fate.Item{Key: l.Key, Name: name})
		}
		show(l.Key, items)
	}
	c.Lacks = writesOf(&gap)
	return c
}

// indexOf finds a stream's entry by its ID, and a list's element by its name.
func indexOf(items []fate.Item, want fate.Item) int {
	return slices.IndexFunc(items, func(item fate.Item) bool {
		return item.Key == want.Key && item.ID == want.ID && item.Group == want.Group && (want.ID != "" || item.Name == want.Name)
	})
}

// markUnsafe marks the messages and the acknowledgements that every copy lacks.
func markUnsafe(b *Board, gaps []fate.Gap) {
	nowhereElse := func(item fate.Item) bool {
		return !slices.ContainsFunc(gaps, func(g fate.Gap) bool { return indexOf(g.Added, item) < 0 })
	}
	for i := range b.Lists {
		l := &b.Lists[i]
		l.Unsafe = make([]bool, len(l.names))
		for j, name := range l.names {
			l.Unsafe[j] = nowhereElse(fate.Item{Key: l.Key, Name: name})
		}
	}
	for i := range b.Streams {
		s := &b.Streams[i]
		s.Entries = slices.Clone(s.Entries) // the cache has them too
		for j, e := range s.Entries {
			s.Entries[j].Unsafe = nowhereElse(fate.Item{Key: s.Key, ID: e.ID})
		}
		for j := range s.Groups {
			s.Groups[j].UnsafeAcks = unsafeAcks(s.Key, s.Groups[j].Name, gaps)
		}
	}
}

// unsafeAcks names the messages that a group has acknowledged, which some copy would hand out again and none has as acknowledged.
func unsafeAcks(key, group string, gaps []fate.Gap) Writes {
	var unsafe []fate.Item
	for _, gap := range gaps {
		for _, ack := range gap.Finished {
			hasIt := func(g fate.Gap) bool {
				return indexOf(g.Finished, ack) < 0 && indexOf(g.Added, fate.Item{Key: key, ID: ack.ID}) < 0
			}
			if ack.Key == key && ack.Group == group && len(unsafe) <= writesShown && !slices.ContainsFunc(gaps, hasIt) {
				unsafe = append(unsafe, ack)
			}
		}
	}
	names := fate.Names(unsafe)
	return Writes{Kind: "acknowledgements", Names: names[:min(len(names), writesShown)]}
}

func writesOf(g *fate.Gap) (all []Writes) {
	for _, w := range words.Writes(g) {
		shownNames := shown(w.Names[:min(len(w.Names), writesShown)]...)
		all = append(all, Writes{Kind: w.Kind, Names: shownNames, More: len(w.Names) - len(shownNames)})
	}
	return all
}
