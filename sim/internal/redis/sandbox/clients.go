package sandbox

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// clientTable lists the open connections.
type clientTable struct {
	byID   map[int64]*Conn
	lastID int64
}

// add gives a connection its ID.
func (t *clientTable) add(c *Conn) {
	t.lastID++
	c.id = t.lastID
	t.byID[c.id] = c
}

func (t *clientTable) remove(c *Conn) { delete(t.byID, c.id) }

// subscribers counts the connections that have a subscription.
func (t *clientTable) subscribers() (count int) {
	for _, c := range t.byID {
		if c.subscriptions.any() {
			count++
		}
	}
	return count
}

// memory is about how much the connections take.
func (t *clientTable) memory() (size int64) {
	for _, c := range t.byID {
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
