package live

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/gateway"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// outbox holds what is for a playground's clients, until its cause is in the journal.
type outbox []delivery

type delivery struct {
	to    gateway.Sink
	kind  deliveryKind
	value resp.Value
}

type deliveryKind uint8

const (
	replyDelivery deliveryKind = iota
	pushDelivery
	hangupDelivery
)

// keptOutbox is the most deliveries for which an empty outbox keeps room.
const keptOutbox = 16

func (o *outbox) deliver() {
	for _, d := range *o {
		switch d.kind {
		case replyDelivery:
			d.to.Reply(d.value)
		case pushDelivery:
			d.to.Push(d.value)
		case hangupDelivery:
			d.to.Hangup()
		}
	}
	clear(*o)
	*o = (*o)[:0]
	if cap(*o) > keptOutbox {
		*o = nil
	}
}

// withdrawReplies is for an entry that failed, and so has not happened.
func (o *outbox) withdrawReplies() {
	*o = slices.DeleteFunc(*o, func(d delivery) bool { return d.kind != hangupDelivery })
}
