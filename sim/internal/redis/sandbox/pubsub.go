package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// topic is something to subscribe to.
type topic struct {
	kind topicKind
	name string
}

type topicKind uint8

const (
	channel topicKind = iota
	shard             // no pattern hears a shard channel, so the store is not needed for it
	pattern
)

// kindOf returns what a command of the SUBSCRIBE family is about.
func kindOf(spec *command.Spec) topicKind {
	switch spec.Name {
	case "PSUBSCRIBE", "PUNSUBSCRIBE":
		return pattern
	case "SSUBSCRIBE", "SUNSUBSCRIBE":
		return shard
	}
	return channel
}

func (t topic) subscription() backend.Subscription {
	return backend.Subscription{Name: t.name, Pattern: t.kind == pattern}
}

func compareTopics(a, b topic) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
}

// Inbox returns the pushes that have not been taken, oldest first: messages, and
// the confirmations after the first of a command that named several channels.
// The caller must not change it.
func (c *Conn) Inbox() []resp.Value { return slices.Clip(c.inbox) }

// Receive takes the oldest push.
func (c *Conn) Receive() (resp.Value, bool) {
	if len(c.inbox) == 0 {
		return resp.Nil, false
	}
	push := c.inbox[0]
	c.inbox = c.inbox[1:]
	c.inboxBytes -= replyBytes(push)
	return push, true
}

// Subscriptions returns the channels, the shard channels and then the patterns, each sorted.
func (c *Conn) Subscriptions() []backend.Subscription {
	var subs []backend.Subscription
	for _, t := range c.sortedTopics() {
		subs = append(subs, t.subscription())
	}
	return subs
}

func (c *Conn) sortedTopics() []topic {
	return slices.SortedFunc(maps.Keys(c.subscriptions), compareTopics)
}

// onlyListens reports whether most commands are refused, as they are to a subscriber in RESP2.
func (c *Conn) onlyListens() bool { return len(c.subscriptions) > 0 && !c.identity.resp3 }

func allowedWhileSubscribed(spec *command.Spec) bool {
	return strings.HasSuffix(spec.Name, "SUBSCRIBE") || spec.Name == "PING" || spec.Name == "RESET" || spec.Name == "QUIT"
}

func (c *Conn) subscribe(spec *command.Spec, names []string) resp.Value {
	s := c.sandbox
	if len(s.subscribers)+len(names) > MaxNames {
		return overLimit("a sandbox may subscribe to", MaxNames, "channels and patterns")
	}
	if c.subscriptions == nil {
		c.subscriptions = map[topic]bool{}
	}
	return c.confirm(spec, names, func(t topic) {
		if c.subscriptions[t] {
			return
		}
		if len(s.subscribers[t]) == 0 {
			s.listen(t, true)
		}
		c.subscriptions[t] = true
		c.topics[t.kind]++
		s.subscribers[t] = append(s.subscribers[t], c)
	})
}

func (c *Conn) unsubscribe(spec *command.Spec, names []string) resp.Value {
	if len(names) == 0 {
		names = nil
		for _, t := range c.sortedTopics() {
			if t.kind == kindOf(spec) {
				names = append(names, t.name)
			}
		}
	}
	if len(names) == 0 {
		return c.confirmation(spec, resp.Nil)
	}
	return c.confirm(spec, names, c.leave)
}

// confirm makes a change for each name. It returns the first confirmation and pushes the rest.
func (c *Conn) confirm(spec *command.Spec, names []string, change func(topic)) resp.Value {
	var first resp.Value
	for i, name := range names {
		if c.closed != "" {
			return resp.Error("ERR " + c.closed)
		}
		change(topic{kindOf(spec), name})
		if confirmation := c.confirmation(spec, resp.Bulk(name)); i == 0 {
			first = confirmation
		} else {
			c.push(confirmation)
		}
	}
	if c.sandbox.gone() {
		return c.sandbox.failure()
	}
	return first
}

// confirmation counts shard channels apart from the rest.
func (c *Conn) confirmation(spec *command.Spec, name resp.Value) resp.Value {
	count := c.topics[channel] + c.topics[pattern]
	if kindOf(spec) == shard {
		count = c.topics[shard]
	}
	return resp.Array(resp.Bulk(spec.FullName()), name, resp.Int(count))
}

func (c *Conn) leave(t topic) {
	if !c.subscriptions[t] {
		return
	}
	s := c.sandbox
	delete(c.subscriptions, t)
	c.topics[t.kind]--
	without(s.subscribers, t, c)
	if len(s.subscribers[t]) == 0 {
		s.listen(t, false)
	}
}

func (s *Sandbox) listen(t topic, on bool) {
	if !s.gone() && t.kind != shard {
		s.err = s.store.Listen(t.subscription(), on)
	}
}

// push adds to the inbox. Like Redis, it cuts off a client that lets too much pile up.
func (c *Conn) push(v resp.Value) {
	c.inbox = append(c.inbox, v)
	if c.inboxBytes += replyBytes(v); c.inboxBytes > MaxInbox {
		c.cutOff = true
		c.close("the connection was closed because it did not read its messages: " +
			limit("a subscriber may leave unread", MaxInbox, "bytes"))
	}
}

func (s *Sandbox) publish(name, payload string) resp.Value {
	if s.gone() {
		return s.failure()
	}
	heard, err := s.store.Publish(name, payload)
	if s.err = err; err != nil {
		return s.failure()
	}
	topics := make([]topic, len(heard))
	for i, sub := range heard {
		if topics[i].name = sub.Name; sub.Pattern {
			topics[i].kind = pattern
		}
	}
	slices.SortFunc(topics, compareTopics)
	return s.deliver(topics, name, payload)
}

// deliver pushes a message to the subscribers of the topics, and counts them.
func (s *Sandbox) deliver(topics []topic, name, payload string) resp.Value {
	s.changes++
	receivers := 0
	for _, t := range topics {
		message := resp.Bulks("message", name, payload)
		switch t.kind {
		case pattern:
			message = resp.Bulks("pmessage", t.name, name, payload)
		case shard:
			message = resp.Bulks("smessage", name, payload)
		}
		for _, c := range slices.Clone(s.subscribers[t]) {
			c.push(message)
			receivers++
		}
	}
	return resp.Int(receivers)
}

// topicNames returns, in any order, the topics of one kind that have a subscriber.
func (s *Sandbox) topicNames(kind topicKind) []string {
	var names []string
	for t := range s.subscribers {
		if t.kind == kind {
			names = append(names, t.name)
		}
	}
	return names
}

func (s *Sandbox) pubsub(spec *command.Spec, args []string) resp.Value {
	names, kind := args[2:], channel
	if strings.HasPrefix(spec.Sub, "SHARD") {
		kind = shard
	}
	switch spec.Sub {
	case "CHANNELS", "SHARDCHANNELS":
		if len(names) > 1 {
			return misusedSubcommand(args)
		}
		channels := s.topicNames(kind)
		if len(names) == 1 {
			channels = matching(names[0], channels)
		}
		slices.Sort(channels)
		return resp.Bulks(channels...)
	case "NUMSUB", "SHARDNUMSUB":
		var counts []resp.Value
		for _, name := range names {
			counts = append(counts, resp.Bulk(name), resp.Int(len(s.subscribers[topic{kind, name}])))
		}
		return resp.Array(counts...)
	default:
		return resp.Int(len(s.topicNames(pattern)))
	}
}
