package courseui

import (
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// How long a frame of the home page's run stays, in milliseconds.
const (
	passingFrame   = 450
	captionedFrame = 1100
	lossFrame      = 2400 // in which a message is first seen to be lost
)

// lossMoment is what the home page draws of one frame.
type lossMoment struct {
	stream, job string
	worker      stage.Actor
	orders      []lossOrder
	told        int // how many of the run's captions have come
	millis      int
}

// lossOrder is one message, as Redis, the worker and the job each have it.
type lossOrder struct {
	name    string
	inRedis string // new, pending or acknowledged
	inHand  bool
	dropped bool     // the worker was killed with it in hand
	fate    sim.Fate // waiting for as long as it may yet be performed
}

// lossMoments reads the frames of a run that has one group, one job, one worker, and one stream with all of its entries.
func lossMoments(frames []stage.Frame) (moments []lossMoment, captions []string) {
	seenLoss := false
	for _, f := range frames {
		m := lossMoment{stream: f.Board.Streams[0].Key, job: f.Jobs[0].Name, worker: f.Actors[0], orders: lossOrders(f), millis: passingFrame}
		if n := len(moments); n > 0 {
			for i, before := range moments[n-1].orders {
				m.orders[i].dropped = before.dropped || before.inHand && m.worker.State == "killed"
			}
		}
		if f.Settled {
			captions, m.millis = append(captions, f.Caption), captionedFrame
		}
		if !seenLoss && slices.ContainsFunc(m.orders, func(o lossOrder) bool { return o.fate == sim.Lost }) {
			seenLoss, m.millis = true, lossFrame
		}
		m.told = len(captions)
		moments = append(moments, m)
	}
	return moments, captions
}

// workerState is for a reader who has yet to learn what a blocking read is.
func (m lossMoment) workerState() string {
	if m.worker.State == "blocked" {
		return "waiting"
	}
	return m.worker.State
}

func lossOrders(f stage.Frame) (orders []lossOrder) {
	stream := f.Board.Streams[0]
	group := stream.Groups[0]
	for i, entry := range stream.Entries {
		o := lossOrder{name: entry.Name, inRedis: "acknowledged", inHand: slices.Contains(f.Actors[0].Hands, entry.Name), fate: sim.Waiting}
		if i >= group.Passed {
			o.inRedis = "new"
		} else if slices.ContainsFunc(group.Pending, func(p stage.Pending) bool { return p.ID == entry.ID }) {
			o.inRedis = "pending"
		}
		for _, m := range f.Jobs[0].Messages {
			if m.Name == entry.Name && !m.InFlight {
				o.fate = m.Fate
			}
		}
		orders = append(orders, o)
	}
	return orders
}
