package fate

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// MaxBytes is the most memory for the messages that a ledger follows. It remembers
// each to the end, so trimming a queue frees none of it.
const MaxBytes = 32 << 20

// messageBytes is what a message takes beside its name.
const messageBytes = 224

// Messages are all that have been added to the scenario's queues. A message is known by its name.
type Messages struct {
	sc     *scenario.Scenario
	names  []string          // oldest first
	known  map[string]string // each name, by itself
	queues map[string]*queue

	bytes      int64
	strayBytes int64 // of the names that were worked on or received, and are of no message
}

// queue is what was added to one followed stream, list or channel.
type queue struct {
	names  map[string]bool
	byID   map[string]string // the name of each stream entry, even once it is trimmed
	lastID string
}

func newMessages(sc *scenario.Scenario) Messages {
	m := Messages{sc: sc, known: map[string]string{}, queues: map[string]*queue{}}
	for _, name := range sc.Queues {
		m.queues[name] = &queue{names: map[string]bool{}, byID: map[string]string{}, lastID: "0-0"}
	}
	return m
}

// Known reports whether a message has that name.
func (m *Messages) Known(name string) bool {
	_, known := m.known[name]
	return known
}

// NameOf returns the name of an entry that was added to a followed stream.
func (m *Messages) NameOf(key, id string) (name string, ok bool) {
	if q := m.queues[key]; q != nil {
		name, ok = q.byID[fullID(id)]
	}
	return name, ok
}

// Overflows reports whether a command would add a message though MaxBytes has been reached.
func (m *Messages) Overflows(args []string) bool {
	if m.bytes < MaxBytes {
		return false
	}
	switch command.Upper(args[0]) {
	case "XADD", "LPUSH", "RPUSH", "LPUSHX", "RPUSHX", "LINSERT", "PUBLISH", "SPUBLISH":
		return m.follows(args[1])
	}
	return false
}

func (m *Messages) follows(key string) bool { return m.queues[key] != nil }

// owedFor reports whether a message was added to one of a job's queues.
func (m *Messages) owedFor(j *job, name string) bool {
	return slices.ContainsFunc(j.Queues, func(key string) bool { return m.queues[key].names[name] })
}

func (m *Messages) add(key, name string) {
	if !m.follows(key) {
		return
	}
	if !m.Known(name) {
		m.known[name] = name
		m.names = append(m.names, name)
		m.bytes += messageBytes + int64(len(name))
	}
	m.queues[key].names[m.known[name]] = true
}

// intern returns the one copy of a message's name, so that it is kept only once.
func (m *Messages) intern(name string) string {
	if own, ok := m.known[name]; ok {
		return own
	}
	m.strayBytes += int64(len(name))
	return name
}

func (m *Messages) entryAdded(args []string, reply resp.Value) Move {
	if reply.IsNil() {
		return Move{}
	}
	key, id := args[1], reply.Str
	name := m.EntryName(key, addedFields(args[2:]))
	if q := m.queues[key]; q != nil {
		m.add(key, name)
		// An idempotent XADD that answers with an earlier entry's ID has added nothing, and yet the message is owed.
		if _, earlier := q.byID[id]; !earlier || After(id, q.lastID) || !slices.ContainsFunc(args, isIdempotent) {
			q.byID[id], q.lastID = m.known[name], id
			m.bytes += itemBytes
		}
	}
	return Move{Added, key, []string{name}}
}

func isIdempotent(arg string) bool {
	return strings.EqualFold(arg, "IDMP") || strings.EqualFold(arg, "IDMPAUTO")
}

// addedFields skips the options and the ID of an XADD that Redis accepted.
func addedFields(args []string) []string {
	for i := 0; i < len(args); i++ {
		switch command.Option(args[i]) {
		case "NOMKSTREAM", "KEEPREF", "DELREF", "ACKED":
		case "IDMP":
			i += 2
		case "IDMPAUTO", "LIMIT":
			i++
		case "MAXLEN", "MINID":
			if i++; slices.Contains([]string{"~", "="}, command.Option(args[i])) {
				i++
			}
		default:
			return args[i+1:]
		}
	}
	return nil
}

// pushed notes a command that pushes to a list, whose reply is the new length.
func (m *Messages) pushed(key string, elements []string, length resp.Value) Move {
	if length.Int <= 0 {
		return Move{}
	}
	names := m.elementNames(elements)
	for _, name := range names {
		m.add(key, name)
	}
	return Move{Added, key, names}
}

// entryNames names a list of entries, or of bare IDs.
func (m *Messages) entryNames(key string, entries resp.Value) []string {
	var names []string
	for _, entry := range entries.Elems {
		id := entry.Str + entry.At(0).Str
		name, ok := m.NameOf(key, id)
		if !ok {
			if name = m.EntryName(key, entry.At(1).Texts()); name == "" {
				name = id
			}
		}
		names = append(names, name)
	}
	return names
}
