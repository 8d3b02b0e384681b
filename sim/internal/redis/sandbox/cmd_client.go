package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func client(c *Conn, r request) resp.Value {
	s, args := c.sandbox, r.args
	switch r.spec.Sub {
	case "ID":
		return resp.Int(c.id)
	case "INFO":
		return resp.Bulk(clientInfo(c))
	case "LIST":
		return listClients(&s.clients, args[2:])
	case "UNBLOCK":
		return unblock(&s.clients, &s.blocked, args)
	case "GETNAME":
		if c.settings.name == "" {
			return resp.Nil
		}
		return resp.Bulk(c.settings.name)
	case "SETNAME":
		if !isPlain(args[2]) {
			return errClientName
		}
		c.settings.name = args[2]
		return resp.OK
	case "SETINFO":
		return c.settings.setInfo(args[2], args[3])
	case "NO-EVICT":
		return toggle(&c.settings.noEvict, args[2])
	default:
		return toggle(&c.settings.noTouch, args[2])
	}
}

func toggle(setting *bool, word string) resp.Value {
	word = command.Option(word)
	if word != "ON" && word != "OFF" {
		return errSyntax
	}
	*setting = word == "ON"
	return resp.OK
}

// clientInfo has all the fields of Redis 8.8's CLIENT INFO, since libraries look them up by name. It tells nothing
// of a real socket: the addresses and the descriptor follow from the ID, and buffers and traffic are 0.
func clientInfo(c *Conn) string {
	var flags string
	flag := func(letter string, has bool) {
		if has {
			flags += letter
		}
	}
	flag("P", c.subscriptions.any())
	flag("x", c.transaction.open)
	flag("b", c.Parked())
	flag("d", c.transaction.dirty)
	flag("e", c.settings.noEvict)
	flag("T", c.settings.noTouch)
	flag("N", flags == "")
	queued, last := -1, "NULL"
	if c.transaction.open {
		queued = len(c.transaction.queue)
	}
	if c.lastCommand != nil {
		last = c.lastCommand.FullName()
	}
	const firstPort, ports, firstDescriptor = 32768, 32768, 10
	now, counts := c.sandbox.Now(), c.subscriptions.counts
	return fmt.Sprintf("id=%d addr=127.0.0.1:%d laddr=127.0.0.1:6379 fd=%d name=%s age=%d idle=%d flags=%s db=0 "+
		"sub=%d psub=%d ssub=%d multi=%d watch=%d "+
		"qbuf=0 qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0 omem=0 omem-shared=0 omem-unshared=0 tot-mem=0 "+
		"events=r cmd=%s user=default redir=-1 resp=%d lib-name=%s lib-ver=%s "+
		"io-thread=0 tot-net-in=0 tot-net-out=0 tot-cmds=0 read-events=0 avg-pipeline-len-sum=0 avg-pipeline-len-cnt=0\n",
		c.id, firstPort+c.id%ports, firstDescriptor+c.id, c.settings.name, (now-c.openedAt)/1000, (now-c.lastCommandAt)/1000, flags,
		counts[channel], counts[pattern], counts[shard], queued, len(c.transaction.watched),
		last, c.settings.protocol(), c.settings.library, c.settings.libVersion)
}

func listClients(clients *clientTable, filter []string) resp.Value {
	ids, kind := clients.ids(), ""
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
		if c := clients.get(id); c != nil && (kind == "" || kind == clientType(c)) {
			list.WriteString(clientInfo(c))
		}
		if list.Len() > MaxReply {
			return errReplyLimit
		}
	}
	return resp.Bulk(list.String())
}

func clientType(c *Conn) string {
	if c.subscriptions.any() {
		return "PUBSUB"
	}
	return "NORMAL"
}

func unblock(clients *clientTable, blocked *blockedClients, args []string) resp.Value {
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
	switch c := clients.get(id); {
	case !ok:
		return errInteger
	case c == nil || !c.Parked():
		return resp.Int(0)
	case reason == "ERROR":
		blocked.answer(c.waiter, resp.Error("UNBLOCKED client unblocked via CLIENT UNBLOCK"))
	default:
		blocked.answer(c.waiter, c.waiter.timeoutReply())
	}
	return resp.Int(1)
}
