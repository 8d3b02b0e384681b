package cause

import (
	"cmp"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
)

const (
	// A request is a habit once it has been made this often with no progress.
	oftenEnough = 3
	// askedKept bounds the different requests that are counted.
	askedKept = 256
)

// habits are what the actors keep asking for.
type habits struct {
	asked   map[Request]*repeated // since the latest progress
	holding map[string][]string   // the messages of each actor's latest read
	readIn  map[[2]string]bool    // by actor and stream

	lastClaim, lastBacklogRead, lastVainAck, lastFromLatest Request
}

// repeated is a request as it was last made.
type repeated struct {
	action
	times int
}

func newHabits() habits {
	return habits{asked: map[Request]*repeated{}, holding: map[string][]string{}, readIn: map[[2]string]bool{}}
}

func (h *habits) note(a action) {
	if seen := h.asked[a.Request]; seen != nil {
		seen.action, seen.times = a, seen.times+1
	} else if len(h.asked) < askedKept {
		h.asked[a.Request] = &repeated{a, 1}
	}
	switch {
	case a.reply.IsError():
	case isClaim(a):
		h.lastClaim = a.Request
	case readsBacklog(a):
		h.lastBacklogRead = a.Request
	case a.Name == "XREAD" && slices.Contains(a.args, "$"):
		h.lastFromLatest = a.Request
	case a.Name == "XACK" && a.reply.Int == 0:
		h.lastVainAck = a.Request
	}
}

// isFirstRead reports whether an actor is reading in a group of some stream for the first time.
func (h *habits) isFirstRead(a action) bool {
	if a.Name != "XREADGROUP" && a.Name != "XAUTOCLAIM" || a.reply.IsError() || h.readIn[[2]string{a.Actor, a.Key}] {
		return false
	}
	h.readIn[[2]string{a.Actor, a.Key}] = true
	return true
}

// of returns the habits of some actors, in an order that is the same every time.
func (h *habits) of(isAlive func(actor string) bool) []action {
	var all []action
	for _, seen := range h.asked {
		if seen.times >= oftenEnough && isAlive(seen.Actor) {
			all = append(all, seen.action)
		}
	}
	slices.SortFunc(all, func(a, b action) int {
		return cmp.Or(cmp.Compare(a.Actor, b.Actor), a.Line-b.Line, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key))
	})
	return all
}

// isClaim reports whether a command claims pending entries, or looks for some to claim.
func isClaim(a action) bool {
	switch a.Name {
	case "XAUTOCLAIM", "XCLAIM":
		return true
	case "XPENDING":
		return len(a.args) > 3 && a.args[len(a.args)-1] != "1" // a single row is asked for to read its count of deliveries
	case "XREADGROUP":
		return command.ParseRead(a.args).Claim > 0
	}
	return false
}

// readsBacklog reports whether a command asks for the entries that its consumer has had already.
func readsBacklog(a action) bool { return a.Name == "XREADGROUP" && a.args[len(a.args)-1] != ">" }

// isGroupRead reports whether what a command delivers stays pending.
func isGroupRead(a action) bool {
	return a.Name == "XCLAIM" || a.Name == "XAUTOCLAIM" || a.Name == "XREADGROUP" && !command.ParseRead(a.args).NoAck
}

// readsQueue reports whether a command asks a stream or a list for its next message.
func readsQueue(a action) bool {
	return slices.Contains([]string{
		"XREAD", "XREADGROUP", "LPOP", "RPOP", "BLPOP", "BRPOP", "LMPOP", "BLMPOP", "LMOVE", "BLMOVE", "RPOPLPUSH", "BRPOPLPUSH",
	}, a.Name)
}

// isLockRefused reports whether a command asked for a key that must not exist, and found it.
func isLockRefused(a action) bool {
	switch a.Name {
	case "SET":
		return a.reply.IsNil() && slices.ContainsFunc(a.args[3:], func(arg string) bool { return command.Option(arg) == "NX" })
	case "SETNX", "HSETNX":
		return !a.reply.IsError() && a.reply.Int == 0
	}
	return false
}
