package sandbox

import "slices"

// broker knows who subscribes to what, and delivers published messages. The store only
// says which channels and patterns a message matches.
type broker struct {
	store       *storeClient
	subscribers map[topic][]*Conn // in the order in which they subscribed
	published   uint64
}

func (b *broker) subscribe(c *Conn, t topic) {
	if !c.subscriptions.add(t) {
		return
	}
	if len(b.subscribers[t]) == 0 {
		b.listen(t, true)
	}
	b.subscribers[t] = append(b.subscribers[t], c)
}

func (b *broker) unsubscribe(c *Conn, t topic) {
	if !c.subscriptions.remove(t) {
		return
	}
	unlist(b.subscribers, t, c)
	if len(b.subscribers[t]) == 0 {
		b.listen(t, false)
	}
}

func (b *broker) listen(t topic, on bool) {
	if t.kind != shard {
		b.store.listen(t.subscription(), on)
	}
}

// deliver pushes a message to the subscribers of the topics, and counts them.
func (b *broker) deliver(topics []topic, channel, payload string) (receivers int) {
	b.published++
	for _, t := range topics {
		message := t.message(channel, payload)
		for _, c := range slices.Clone(b.subscribers[t]) { // a push may cut one off
			c.push(message)
			receivers++
		}
	}
	return receivers
}

// topicNames returns, in any order, the topics of one kind that have a subscriber.
func (b *broker) topicNames(kind topicKind) []string {
	var names []string
	for t := range b.subscribers {
		if t.kind == kind {
			names = append(names, t.name)
		}
	}
	return names
}
