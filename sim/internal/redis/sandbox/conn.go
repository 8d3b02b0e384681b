package sandbox

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Conn is one client's connection.
type Conn struct {
	Name string

	sandbox *Sandbox
	closed  string // why it is closed, or ""
	cutOff  bool

	id            int64
	settings      clientSettings
	openedAt      int64
	lastCommand   *command.Spec
	lastCommandAt int64

	written       int64   // the server's offset after its latest write
	waiter        *waiter // nil unless it is blocked
	transaction   transaction
	subscriptions subscriptions
	inbox         inbox
}

// Connect opens a connection. While the server is down, it is closed at once.
func (s *Sandbox) Connect(name string) *Conn {
	c := &Conn{Name: name, sandbox: s, transaction: transaction{watchers: s.watchers}}
	if c.open(); s.Server.Down() {
		c.close(errGone)
	}
	return c
}

// Do runs a command. If it has to wait the connection is parked, which Redis calls
// blocked, and the reply comes later through Woken. Do never changes args.
func (c *Conn) Do(args []string) (reply resp.Value, parked bool) {
	s := c.sandbox
	switch {
	case s.store.gone():
		return s.store.failure(), false
	case c.closed != "":
		return resp.Error("ERR " + c.closed), false
	case c.Parked():
		return resp.Error("ERR this connection is still waiting for the reply to " + c.waiter.spec.Name), false
	}
	s.luaTimer.reset()
	reply, parked = c.route(args)
	s.blocked.serveReady()
	return reply, parked
}

// route refuses a command, queues it or runs it, as the connection's state requires.
func (c *Conn) route(args []string) (reply resp.Value, blocked bool) {
	r, refusal := c.sandbox.check(args)
	c.lastCommand, c.lastCommandAt = r.spec, c.sandbox.Now()
	if r.conn = c; r.spec != nil {
		refusal = refusalOf(c.sandbox, r)
	}
	switch {
	case refusal.IsError():
		return c.transaction.reject(args, refusal), false
	case c.transaction.open && r.spec.Name == "SAVE":
		return c.transaction.reject(args, resp.Error("ERR Command not allowed inside a transaction")), false
	case c.onlyListens() && !allowedWhileSubscribed(r.spec):
		return c.transaction.reject(args, resp.Errorf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / "+
			"(P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context", r.spec.FullName())), false
	case c.transaction.queues(r.spec):
		return c.transaction.enqueue(r), false
	case r.spec.Is(command.Blocks):
		return c.sandbox.blocked.runOrBlock(c, r)
	default:
		return c.execute(r), false
	}
}

// execute runs a command to its end, with no waiting and no waking of others, so a
// sequence of them is atomic.
func (c *Conn) execute(r request) resp.Value {
	s := c.sandbox
	switch {
	case !r.spec.Is(command.Control):
		reply := s.run(r)
		s.observe(c, r.args, reply)
		return reply
	case r.controlsConnection() || r.spec.Sub == "HELP":
		return handlerOf(r.spec)(s, c, r)
	default: // PUBSUB is admitted like a data command, but is not observed
		return s.run(r)
	}
}

// Parked reports whether the connection waits for the reply to a blocking command.
func (c *Conn) Parked() bool { return c.waiter != nil }

// Timed reports whether the connection is parked in a command that the clock alone will answer.
func (c *Conn) Timed() bool { return c.Parked() && c.waiter.nextTimer() != never }

// Timeout returns the time at which the connection's blocking command gives up, if it does.
func (c *Conn) Timeout() (at int64, ok bool) {
	if !c.Parked() || c.waiter.deadline == never {
		return 0, false
	}
	return c.waiter.deadline, true
}

// Postpone moves that Timeout later.
func (c *Conn) Postpone(millis int64) {
	if _, ok := c.Timeout(); ok {
		c.waiter.deadline += millis
	}
}

// CutOff reports whether the sandbox closed the connection because it left more than MaxInbox unread.
func (c *Conn) CutOff() bool { return c.cutOff }

// HasState reports whether a new connection could not take this one's place unnoticed: it has a transaction, a watch or a subscription.
func (c *Conn) HasState() bool {
	return c.transaction.open || c.transaction.watched != nil || c.subscriptions.any()
}

// ClientName returns the name given with CLIENT SETNAME or HELLO, or "".
func (c *Conn) ClientName() string { return c.settings.name }

// Inbox returns the pushes that have not been taken, oldest first: messages, and
// the confirmations after the first of a command that named several channels.
// The caller must not change it.
func (c *Conn) Inbox() []resp.Value { return slices.Clip(c.inbox.pushes) }

// Receive takes the oldest push.
func (c *Conn) Receive() (resp.Value, bool) { return c.inbox.take() }

// Subscriptions returns the channels, the shard channels and then the patterns, each sorted.
func (c *Conn) Subscriptions() []backend.Subscription {
	var subs []backend.Subscription
	for _, t := range c.subscriptions.sorted() {
		subs = append(subs, t.subscription())
	}
	return subs
}

// onlyListens reports whether most commands are refused, as they are to a subscriber in RESP2.
func (c *Conn) onlyListens() bool { return c.subscriptions.any() && !c.settings.resp3 }

func allowedWhileSubscribed(spec *command.Spec) bool {
	return strings.HasSuffix(spec.Name, "SUBSCRIBE") || spec.Name == "PING" || spec.Name == "RESET" || spec.Name == "QUIT"
}

// push adds to the inbox. Like Redis, it cuts off a client that lets too much pile up.
func (c *Conn) push(v resp.Value) {
	c.inbox.add(v)
	if c.inbox.bytes > MaxInbox {
		c.cutOff = true
		c.close("the connection was closed because it did not read its messages: " +
			limit("a subscriber may leave unread", MaxInbox, "bytes"))
	}
}

// Close drops the connection with its blocked command, transaction,
// subscriptions and inbox. It may be called more than once.
func (c *Conn) Close() {
	c.close("the connection is closed")
	c.sandbox.blocked.serveReady()
}

func (c *Conn) open() {
	now := c.sandbox.Now()
	c.settings, c.openedAt, c.lastCommandAt, c.written = clientSettings{}, now, now, 0
	c.sandbox.clients.add(c)
}

func (c *Conn) close(reason string) {
	if c.closed == "" {
		c.closed = reason
		c.disconnect()
	}
}

// disconnect frees all that the sandbox holds for the connection.
func (c *Conn) disconnect() {
	c.sandbox.blocked.remove(c)
	c.reset()
	c.inbox = inbox{}
	c.sandbox.clients.remove(c)
}

// reset does what RESET does.
func (c *Conn) reset() {
	c.transaction.discard()
	for _, t := range c.subscriptions.sorted() {
		c.sandbox.broker.unsubscribe(c, t)
	}
	c.settings = clientSettings{library: c.settings.library, libVersion: c.settings.libVersion}
}
