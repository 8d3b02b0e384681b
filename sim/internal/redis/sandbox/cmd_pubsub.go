package sandbox

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func publish(b *broker, r request) resp.Value {
	name, payload := r.args[1], r.args[2]
	heard, ok := b.store.publish(name, payload)
	if !ok {
		return b.store.failure()
	}
	topics := make([]topic, len(heard))
	for i, sub := range heard {
		topics[i] = topicOf(sub)
	}
	slices.SortFunc(topics, compareTopics)
	return resp.Int(b.deliver(topics, name, payload))
}

func spublish(b *broker, r request) resp.Value {
	name, payload := r.args[1], r.args[2]
	return resp.Int(b.deliver([]topic{{shard, name}}, name, payload))
}

func pubsub(b *broker, r request) resp.Value {
	names, kind := r.args[2:], channel
	if strings.HasPrefix(r.spec.Sub, "SHARD") {
		kind = shard
	}
	switch r.spec.Sub {
	case "CHANNELS", "SHARDCHANNELS":
		if len(names) > 1 {
			return misusedSubcommand(r.args)
		}
		channels := b.topicNames(kind)
		if len(names) == 1 {
			channels = matching(names[0], channels)
		}
		slices.Sort(channels)
		return resp.Bulks(channels...)
	case "NUMSUB", "SHARDNUMSUB":
		var counts []resp.Value
		for _, name := range names {
			counts = append(counts, resp.Bulk(name), resp.Int(len(b.subscribers[topic{kind, name}])))
		}
		return resp.Array(counts...)
	default: // NUMPAT
		return resp.Int(len(b.topicNames(pattern)))
	}
}

func subscribe(c *Conn, r request) resp.Value {
	b, names := &c.sandbox.broker, r.args[1:]
	if len(b.subscribers)+len(names) > MaxNames {
		return overLimit("a sandbox may subscribe to", MaxNames, "channels and patterns")
	}
	return changeSubscriptions(c, r.spec, names, b.subscribe)
}

func unsubscribe(c *Conn, r request) resp.Value {
	names := slices.Clone(r.args[1:])
	if len(names) == 0 {
		for _, t := range c.subscriptions.sorted() {
			if t.kind == topicKindOf(r.spec) {
				names = append(names, t.name)
			}
		}
	}
	if len(names) == 0 {
		return confirmation(&c.subscriptions, r.spec, resp.Nil)
	}
	return changeSubscriptions(c, r.spec, names, c.sandbox.broker.unsubscribe)
}

// changeSubscriptions makes a change for each name. It returns the first confirmation and pushes the rest.
func changeSubscriptions(c *Conn, spec *command.Spec, names []string, change func(*Conn, topic)) resp.Value {
	var first resp.Value
	for i, name := range names {
		if c.closed != "" {
			return resp.Error("ERR " + c.closed)
		}
		change(c, topic{topicKindOf(spec), name})
		confirmed := confirmation(&c.subscriptions, spec, resp.Bulk(name))
		if i == 0 {
			first = confirmed
		} else {
			c.push(confirmed)
		}
	}
	if store := &c.sandbox.store; store.gone() {
		return store.failure()
	}
	return first
}

// confirmation counts shard channels apart from the rest.
func confirmation(subs *subscriptions, spec *command.Spec, name resp.Value) resp.Value {
	count := subs.counts[channel] + subs.counts[pattern]
	if topicKindOf(spec) == shard {
		count = subs.counts[shard]
	}
	return resp.Array(resp.Bulk(spec.FullName()), name, resp.Int(count))
}

// topicKindOf returns what a command of the SUBSCRIBE family is about.
func topicKindOf(spec *command.Spec) topicKind {
	switch spec.Name {
	case "PSUBSCRIBE", "PUNSUBSCRIBE":
		return pattern
	case "SSUBSCRIBE", "SUNSUBSCRIBE":
		return shard
	}
	return channel
}
