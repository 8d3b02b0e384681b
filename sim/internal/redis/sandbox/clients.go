package sandbox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// clientTable lists the open connections.
type clientTable struct {
	open   []*Conn // in the order of their IDs
	lastID int64
}

// add gives a connection its ID.
func (t *clientTable) add(c *Conn) {
	t.lastID++
	c.id = t.lastID
	t.open = append(t.open, c)
}

func (t *clientTable) remove(c *Conn) {
	if i, found := t.search(c.id); found {
		t.open = slices.Delete(t.open, i, i+1)
	}
}

// get returns nil if no open connection has that ID.
func (t *clientTable) get(id int64) *Conn {
	if i, found := t.search(id); found {
		return t.open[i]
	}
	return nil
}

func (t *clientTable) search(id int64) (index int, found bool) {
	return slices.BinarySearchFunc(t.open, id, func(c *Conn, id int64) int { return cmp.Compare(c.id, id) })
}

func (t *clientTable) ids() []int64 {
	ids := make([]int64, len(t.open))
	for i, c := range t.open {
		ids[i] = c.id
	}
	return ids
}

// subscribers counts the connections that have a subscription.
func (t *clientTable) subscribers() (count int) {
	for _, c := range t.open {
		if c.subscriptions.any() {
			count++
		}
	}
	return count
}

// memory is about how much the connections take.
func (t *clientTable) memory() (size int64) {
	for _, c := range t.open {
		names := 1 + len(c.transaction.watched) + len(c.subscriptions.topics)
		size += nameMemory*int64(names) + c.inbox.bytes + memoryPerByte*c.transaction.bytes
		if c.waiter != nil {
			size += memoryPerByte * c.waiter.bytes
		}
	}
	return size
}

// clientSettings are what a client has set with HELLO and CLIENT.
type clientSettings struct {
	name       string
	resp3      bool
	noEvict    bool
	noTouch    bool
	library    string
	libVersion string
}

func (s *clientSettings) protocol() int {
	if s.resp3 {
		return 3
	}
	return 2
}

func (s *clientSettings) setInfo(attribute, value string) resp.Value {
	field := &s.library
	switch command.Option(attribute) {
	case "LIB-NAME":
	case "LIB-VER":
		field = &s.libVersion
	default:
		return resp.Errorf("ERR Unrecognized option '%s'", command.Quotable(attribute))
	}
	if !isPlain(value) {
		return notPlain(attribute)
	}
	*field = value
	return resp.OK
}

var errClientName = notPlain("Client names")

func notPlain(what string) resp.Value {
	return resp.Errorf("ERR %s cannot contain spaces, newlines or special characters.", command.Quotable(what))
}

func isPlain(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r < '!' || r > '~' })
}
