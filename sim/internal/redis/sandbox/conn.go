package sandbox

import (
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Conn is one client's connection.
type Conn struct {
	Name string

	sandbox *Sandbox
	closed  string // why it is closed, or ""
	cutOff  bool
	waiter  *waiter

	id       int64
	identity identity
	opened   int64
	last     *command.Spec // the latest command, and when it came
	lastAt   int64

	multi   *transaction
	watched map[string]bool
	stale   bool // a watched key has changed

	subscriptions map[topic]bool
	topics        [3]int // how many of them are of each kind
	inbox         []resp.Value
	inboxBytes    int64
}

// Connect opens a connection.
func (s *Sandbox) Connect(name string) *Conn {
	c := &Conn{Name: name, sandbox: s}
	c.open()
	return c
}

func (c *Conn) open() {
	s := c.sandbox
	s.connected++
	c.id, c.identity, c.opened, c.lastAt = s.connected, identity{}, s.now, s.now
	s.conns[c.id] = c
}

// Do runs a command. If it has to wait the connection is parked, and the reply
// comes later through Woken. Do never changes args.
func (c *Conn) Do(args []string) (reply resp.Value, parked bool) {
	s := c.sandbox
	switch {
	case s.gone():
		return s.failure(), false
	case c.closed != "":
		return resp.Error("ERR " + c.closed), false
	case c.Parked():
		return resp.Error("ERR this connection is still waiting for the reply to " + c.waiter.spec.Name), false
	}
	s.scriptTime = 0
	reply, parked = c.do(args)
	s.settle()
	return reply, parked
}

// Parked reports whether the connection waits for the reply to a blocking command.
func (c *Conn) Parked() bool { return c.waiter != nil }

// Timed reports whether the connection is parked in a command that the clock alone will answer.
func (c *Conn) Timed() bool { return c.Parked() && min(c.waiter.deadline, c.waiter.due) != never }

// CutOff reports whether the sandbox closed the connection because it left more than MaxInbox unread.
func (c *Conn) CutOff() bool { return c.cutOff }

// Close drops the connection with its parked command, transaction,
// subscriptions and inbox. It may be called more than once.
func (c *Conn) Close() {
	c.close("the connection is closed")
	c.sandbox.settle()
}

func (c *Conn) close(reason string) {
	if c.closed != "" {
		return
	}
	c.closed = reason
	c.hangUp()
}

func (c *Conn) hangUp() {
	c.unpark()
	c.reset()
	c.inbox, c.inboxBytes = nil, 0
	delete(c.sandbox.conns, c.id)
}

func (c *Conn) reset() {
	c.discard()
	for _, t := range c.sortedTopics() {
		c.leave(t)
	}
	c.identity = identity{library: c.identity.library, libVersion: c.identity.libVersion}
}

func (c *Conn) do(sent []string) (reply resp.Value, parked bool) {
	spec, args, refusal := c.sandbox.check(sent)
	c.last, c.lastAt = spec, c.sandbox.now
	switch {
	case spec == nil:
		return c.reject(sent, refusal), false
	case c.onlyListens() && !allowedWhileSubscribed(spec):
		return c.reject(args, resp.Errorf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / "+
			"(P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context", spec.FullName())), false
	case c.multi != nil && queues(spec):
		return c.enqueue(spec, args), false
	case spec.Is(command.Blocks):
		return c.block(spec, args)
	default:
		return c.execute(spec, args), false
	}
}

// execute runs a checked command to its end, with no waiting and no waking of
// others, so a sequence of them is atomic.
func (c *Conn) execute(spec *command.Spec, args []string) resp.Value {
	if spec.Is(command.Control) {
		return c.control(spec, args)
	}
	reply := c.sandbox.run(spec, args)
	c.sandbox.observe(c, args, reply)
	return reply
}

func (c *Conn) control(spec *command.Spec, args []string) resp.Value {
	if spec.Sub == "HELP" {
		return command.Help(spec.Name)
	}
	switch spec.Name {
	case "MULTI":
		return c.begin()
	case "EXEC":
		return c.exec()
	case "DISCARD":
		if c.multi == nil {
			return resp.Error("ERR DISCARD without MULTI")
		}
		c.discard()
		return resp.OK
	case "WATCH":
		return c.watch(args[1:])
	case "UNWATCH":
		c.unwatch()
		return resp.OK
	case "SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE":
		return c.subscribe(spec, args[1:])
	case "UNSUBSCRIBE", "PUNSUBSCRIBE", "SUNSUBSCRIBE":
		return c.unsubscribe(spec, args[1:])
	case "PING":
		return c.ping(spec, args[1:])
	case "ECHO":
		return resp.Bulk(args[1])
	case "TIME":
		now := c.sandbox.now
		return resp.Bulks(strconv.FormatInt(now/1000, 10), strconv.FormatInt(now%1000*1000, 10))
	case "RESET":
		c.reset()
		return resp.Status("RESET")
	case "QUIT":
		// The next command finds a new connection, as it would through a client that reconnects.
		c.hangUp()
		c.open()
		return resp.OK
	case "HELLO":
		return c.hello(args[1:])
	case "AUTH":
		return auth(args[1:])
	case "SELECT":
		return selectDB(args[1])
	case "CLIENT":
		return c.client(spec, args)
	case "COMMAND":
		return command.Describe(spec, args)
	case "INFO":
		return c.sandbox.info(args[1:])
	case "ROLE":
		return resp.Array(resp.Bulk("master"), resp.Int(0), resp.Array())
	case "EVAL", "EVALSHA", "EVAL_RO", "EVALSHA_RO":
		return c.eval(spec, args)
	case "SCRIPT":
		return c.manageScripts(spec, args[2:])
	default:
		return c.sandbox.run(spec, args)
	}
}

// without removes c from the connections listed under a name.
func without[K comparable](lists map[K][]*Conn, name K, c *Conn) {
	lists[name] = slices.DeleteFunc(lists[name], func(other *Conn) bool { return other == c })
	if len(lists[name]) == 0 {
		delete(lists, name)
	}
}
