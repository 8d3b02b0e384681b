package lab

import (
	"reflect"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// Sending marks a channel that a program wants to send on.
type Sending struct{ Channel any }

// operation is a send or a receive.
type operation struct {
	channel reflect.Value
	sends   bool
}

func (op operation) ready() bool {
	switch c := op.channel; {
	case op.sends:
		return c.Len() < c.Cap()
	case c.Len() > 0:
		return true
	}
	value, _ := op.channel.TryRecv() // there is nothing to take, so this only shows whether it is closed
	return value.IsValid()
}

// Select waits until one of the channels is ready, and returns its index. If it may not wait, it returns -1.
// A program has one goroutine, so only a timer, a context or a subscription can make a channel ready.
func Select(mayWait bool, channels ...any) int {
	l, ops := current(), make([]operation, len(channels))
	for i, c := range channels {
		if send, ok := c.(Sending); ok {
			ops[i] = operation{reflect.ValueOf(send.Channel), true}
		} else {
			ops[i] = operation{channel: reflect.ValueOf(c)}
		}
	}
	sub := l.network.subscriptionIn(ops)
	for {
		if i := l.choose(ops); i >= 0 {
			return i
		}
		wait, ends := l.clock.nextFor(ops)
		switch {
		case !mayWait && sub != nil:
			sub.deliver(0)
			return l.choose(ops)
		case !mayWait:
			return -1
		case sub != nil && ends:
			sub.deliver(millis(wait))
		case sub != nil:
			sub.deliver(program.Forever)
		case ends:
			Sleep(wait)
		default:
			l.waitForEver(ops)
		}
	}
}

// choose returns the index of an operation that is ready, or -1. Where Go would pick at random, they take turns.
func (l *life) choose(ops []operation) int {
	var ready []int
	for i, op := range ops {
		if t := l.clock.timers[op.channel.Pointer()]; t != nil {
			t.fire()
		}
		if op.ready() {
			ready = append(ready, i)
		}
	}
	switch len(ready) {
	case 0:
		return -1
	case 1:
		return ready[0]
	}
	l.choices++
	return ready[(l.choices-1)%len(ready)]
}

// isDone reports whether an operation may be the wait for a context's end.
func (op operation) isDone() bool { return op.channel.Type() == reflect.TypeFor[<-chan struct{}]() }

// nextFor says how long it is until the clock may make one of the operations ready, if it ever will.
func (c *clock) nextFor(ops []operation) (wait time.Duration, ends bool) {
	consider := func(due time.Time) {
		if left := c.until(due); !ends || left < wait {
			wait, ends = left, true
		}
	}
	for _, op := range ops {
		if t := c.timers[op.channel.Pointer()]; t != nil {
			consider(t.due)
		}
		if op.isDone() {
			for _, ctx := range c.contexts {
				consider(ctx.deadline)
			}
		}
	}
	return wait, ends
}

// waitForEver is for operations that nothing will make ready. That is a mistake, unless the program waits to be told to stop.
func (l *life) waitForEver(ops []operation) {
	meant := len(ops) == 0
	for _, op := range ops {
		meant = meant || op.isDone()
	}
	if !meant {
		l.fail("deadlock: the program waits on a channel, and has no other goroutine that could use it")
	}
	l.network.subscribers++
	l.ask(program.Request{Kind: program.Receive, Conn: l.network.subscribers, Millis: program.Forever})
}
