package sandbox

import (
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func multi(c *Conn, _ request) resp.Value {
	if c.transaction.open {
		return resp.Error("ERR MULTI calls can not be nested")
	}
	c.transaction.open = true
	return resp.OK
}

func exec(c *Conn, _ request) resp.Value {
	ended := c.transaction
	if !ended.open {
		return resp.Error("ERR EXEC without MULTI")
	}
	c.transaction.discard()
	switch {
	case ended.aborted:
		return resp.Error("EXECABORT Transaction discarded because of previous errors.")
	case ended.dirty:
		return resp.NilArray
	default:
		return executeAll(c, ended.queue)
	}
}

// executeAll runs a transaction's commands, which share MaxReply.
func executeAll(c *Conn, queue []request) resp.Value {
	meter, store := &c.sandbox.meter, &c.sandbox.store
	defer func() { meter.transactionRead = 0 }()
	replies := make([]resp.Value, len(queue))
	for i, r := range queue {
		switch {
		case meter.transactionRead > MaxReply:
			replies[i] = errReplyLimit
		case r.spec.Name == "SSUBSCRIBE":
			replies[i] = resp.Error("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client")
		default:
			replies[i] = c.execute(r)
			meter.transactionRead += replyBytes(replies[i])
		}
	}
	if store.gone() {
		return store.failure()
	}
	return resp.Array(replies...)
}

func discard(c *Conn, _ request) resp.Value {
	if !c.transaction.open {
		return resp.Error("ERR DISCARD without MULTI")
	}
	c.transaction.discard()
	return resp.OK
}

func watch(c *Conn, r request) resp.Value {
	t, keys := &c.transaction, r.args[1:]
	if t.open {
		return resp.Error("ERR WATCH inside MULTI is not allowed")
	}
	if len(t.watched)+len(keys) > MaxNames {
		return overLimit("a connection may watch", MaxNames, "keys")
	}
	for _, key := range keys {
		t.watch(key)
	}
	return resp.OK
}

func unwatch(c *Conn, _ request) resp.Value {
	c.transaction.unwatch()
	return resp.OK
}
