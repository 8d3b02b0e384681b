package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func (c *Conn) client(spec *command.Spec, args []string) resp.Value {
	switch spec.Sub {
	case "ID":
		return resp.Int(c.id)
	case "INFO":
		return resp.Bulk(c.describe())
	case "LIST":
		return c.sandbox.listClients(args[2:])
	case "UNBLOCK":
		return c.sandbox.unblock(args)
	case "GETNAME":
		if c.identity.name == "" {
			return resp.Nil
		}
		return resp.Bulk(c.identity.name)
	case "SETNAME":
		if !isPlain(args[2]) {
			return errClientName
		}
		c.identity.name = args[2]
		return resp.OK
	case "SETINFO":
		return c.identity.setInfo(args[2], args[3])
	case "NO-EVICT":
		return toggle(&c.identity.noEvict, args[2])
	default:
		return toggle(&c.identity.noTouch, args[2])
	}
}

func (id *identity) setInfo(attribute, value string) resp.Value {
	field := &id.library
	switch command.Option(attribute) {
	case "LIB-NAME":
	case "LIB-VER":
		field = &id.libVersion
	default:
		return resp.Errorf("ERR Unrecognized option '%s'", command.Quotable(attribute))
	}
	if !isPlain(value) {
		return notPlain(attribute)
	}
	*field = value
	return resp.OK
}

func toggle(setting *bool, word string) resp.Value {
	word = command.Option(word)
	if word != "ON" && word != "OFF" {
		return errSyntax
	}
	*setting = word == "ON"
	return resp.OK
}

// describe gives those fields of CLIENT INFO that do not depend on a socket or an allocator.
func (c *Conn) describe() string {
	var flags string
	flag := func(letter string, has bool) {
		if has {
			flags += letter
		}
	}
	flag("P", len(c.subscriptions) > 0)
	flag("x", c.multi != nil)
	flag("b", c.Parked())
	flag("d", c.stale)
	flag("e", c.identity.noEvict)
	flag("T", c.identity.noTouch)
	flag("N", flags == "")
	queued, last := -1, "NULL"
	if c.multi != nil {
		queued = len(c.multi.queue)
	}
	if c.last != nil {
		last = c.last.FullName()
	}
	now := c.sandbox.now
	return fmt.Sprintf("id=%d name=%s age=%d idle=%d flags=%s db=0 sub=%d psub=%d ssub=%d multi=%d watch=%d "+
		"cmd=%s user=default resp=%d lib-name=%s lib-ver=%s\n",
		c.id, c.identity.name, (now-c.opened)/1000, (now-c.lastAt)/1000, flags,
		c.topics[channel], c.topics[pattern], c.topics[shard], queued, len(c.watched),
		last, c.protocol(), c.identity.library, c.identity.libVersion)
}

func (s *Sandbox) listClients(filter []string) resp.Value {
	ids, kind := slices.Sorted(maps.Keys(s.conns)), ""
	switch {
	case len(filter) == 0:
	case len(filter) == 2 && command.Option(filter[0]) == "TYPE":
		kind = command.Option(filter[1])
		if !slices.Contains([]string{"NORMAL", "PUBSUB", "MASTER", "REPLICA", "SLAVE"}, kind) {
			return resp.Errorf("ERR Unknown client type '%s'", command.Quotable(filter[1]))
		}
	case len(filter) > 1 && command.Option(filter[0]) == "ID":
		ids = nil
		for _, word := range filter[1:] {
			id, ok := command.Int(word)
			if !ok {
				return resp.Error("ERR Invalid client ID")
			}
			ids = append(ids, id)
		}
	default:
		return errSyntax
	}
	var list strings.Builder
	for _, id := range ids {
		if c := s.conns[id]; c != nil && (kind == "" || kind == c.clientType()) {
			list.WriteString(c.describe())
		}
		if list.Len() > MaxReply {
			return errReplyLimit
		}
	}
	return resp.Bulk(list.String())
}

func (c *Conn) clientType() string {
	if len(c.subscriptions) > 0 {
		return "PUBSUB"
	}
	return "NORMAL"
}

func (s *Sandbox) unblock(args []string) resp.Value {
	if len(args) > 4 {
		return misusedSubcommand(args)
	}
	reason := "TIMEOUT"
	if len(args) == 4 {
		reason = command.Option(args[3])
	}
	if reason != "TIMEOUT" && reason != "ERROR" {
		return resp.Error("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR")
	}
	id, ok := command.Int(args[2])
	switch c := s.conns[id]; {
	case !ok:
		return errInteger
	case c == nil || !c.Parked():
		return resp.Int(0)
	case reason == "ERROR":
		s.answer(c.waiter, resp.Error("UNBLOCKED client unblocked via CLIENT UNBLOCK"))
	default:
		s.timeOut(c.waiter)
	}
	return resp.Int(1)
}

func misusedSubcommand(args []string) resp.Value {
	return resp.Errorf("ERR unknown subcommand or wrong number of arguments for '%s'. Try %s HELP.", args[1], args[0])
}
