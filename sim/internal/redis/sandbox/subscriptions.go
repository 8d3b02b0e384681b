package sandbox

import (
	"cmp"
	"maps"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/backend"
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

func (t topic) subscription() backend.Subscription {
	return backend.Subscription{Name: t.name, Pattern: t.kind == pattern}
}

func topicOf(sub backend.Subscription) topic {
	if sub.Pattern {
		return topic{pattern, sub.Name}
	}
	return topic{channel, sub.Name}
}

// message returns the push that a subscriber to t gets for a published payload.
func (t topic) message(channel, payload string) resp.Value {
	switch t.kind {
	case pattern:
		return resp.Bulks("pmessage", t.name, channel, payload)
	case shard:
		return resp.Bulks("smessage", channel, payload)
	default:
		return resp.Bulks("message", channel, payload)
	}
}

func compareTopics(a, b topic) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
}

// subscriptions are the topics of one connection.
type subscriptions struct {
	topics map[topic]bool
	counts [3]int // by topicKind
}

// add reports whether the topic is new.
func (s *subscriptions) add(t topic) bool {
	if s.topics[t] {
		return false
	}
	if s.topics == nil {
		s.topics = map[topic]bool{}
	}
	s.topics[t] = true
	s.counts[t.kind]++
	return true
}

// remove reports whether the topic was there.
func (s *subscriptions) remove(t topic) bool {
	if !s.topics[t] {
		return false
	}
	delete(s.topics, t)
	s.counts[t.kind]--
	return true
}

func (s *subscriptions) any() bool { return len(s.topics) > 0 }

func (s *subscriptions) sorted() []topic {
	if !s.any() {
		return nil
	}
	return slices.SortedFunc(maps.Keys(s.topics), compareTopics)
}

// inbox holds the pushes that a connection has not read.
type inbox struct {
	pushes []resp.Value // oldest first
	bytes  int64
}

func (in *inbox) add(push resp.Value) {
	in.pushes = append(in.pushes, push)
	in.bytes += replyBytes(push)
}

func (in *inbox) take() (resp.Value, bool) {
	if len(in.pushes) == 0 {
		return resp.Nil, false
	}
	push := in.pushes[0]
	in.pushes = in.pushes[1:]
	in.bytes -= replyBytes(push)
	return push, true
}
