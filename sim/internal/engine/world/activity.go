package world

import (
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// How many of the latest queues, channels, and messages of a channel are remembered.
const (
	queuesKept     = 12
	channelsKept   = 24
	sentKept       = 6
	idleLimitsKept = 8
	payloadKept    = 2000 // bytes
)

// usualIdleLimit is assumed until a claim names another, in milliseconds.
const usualIdleLimit = 60_000

// Activity is what the actors' commands have shown, and Redis does not keep.
type Activity struct {
	Channels []*Channel // the latest that were published to, oldest first
	Queues   []string   // the latest streams and lists that messages went to or came from, oldest first

	idleLimits    []int64 // the largest few of any claim, in order
	clockReads    int     // commands whose replies can depend on the time
	consumerReads int     // those that show how long each consumer has been silent
}

// Channel is what was last published to a channel.
type Channel struct {
	Name  string
	Count int // of all its messages
	Sent  []Sent
}

// Sent is a published message.
type Sent struct {
	Payload   string
	Receivers int
}

// IdleLimit is the largest minimum idle time of any claim so far, or else 60 s.
func (a *Activity) IdleLimit() int64 {
	if !a.SawIdleLimit() {
		return usualIdleLimit
	}
	return slices.Max(a.idleLimits)
}

// SawIdleLimit reports whether some claim has named a minimum idle time.
func (a *Activity) SawIdleLimit() bool { return a.idleLimits != nil }

func (a *Activity) noteMove(move fate.Move) {
	if move.Verb != fate.Published && !slices.Contains(a.Queues, move.Key) {
		a.Queues = appendLatest(a.Queues, move.Key, queuesKept)
	}
}

// noteSent is for any command as it is sent.
func (a *Activity) noteSent(name string) {
	switch command.Upper(name) {
	case "TIME", "TTL", "PTTL", "XPENDING", "XINFO", "OBJECT", "INFO", "LASTSAVE", "ROLE", "CLIENT", "EVAL", "EVALSHA", "EVAL_RO", "EVALSHA_RO":
		a.clockReads++
	}
}

// noteCommand is for a command that Redis accepted. name is in upper case.
func (a *Activity) noteCommand(name string, args []string, reply resp.Value) {
	switch name {
	case "PUBLISH", "SPUBLISH":
		a.published(args[1], Sent{resp.Abridge(args[2], payloadKept), int(reply.Int)})
	case "XCLAIM", "XAUTOCLAIM":
		a.noteIdleLimit(args[4])
	case "XREADGROUP":
		if at := command.ParseRead(args).Claim; at > 0 {
			a.noteIdleLimit(args[at])
		}
	case "XINFO":
		if len(args) > 3 { // CONSUMERS, or STREAM with FULL
			a.consumerReads++
		}
	case "XPENDING":
		if len(args) > 4 && strings.EqualFold(args[3], "IDLE") {
			a.noteIdleLimit(args[4])
		}
	}
}

func (a *Activity) noteIdleLimit(arg string) {
	millis, err := strconv.ParseInt(arg, 10, 32)
	if i, found := slices.BinarySearch(a.idleLimits, millis); err == nil && millis > 0 && !found {
		a.idleLimits = slices.Insert(a.idleLimits, i, millis)
		a.idleLimits = a.idleLimits[max(0, len(a.idleLimits)-idleLimitsKept):]
	}
}

func (a *Activity) published(name string, sent Sent) {
	i := slices.IndexFunc(a.Channels, func(c *Channel) bool { return c.Name == name })
	if i < 0 {
		a.Channels = appendLatest(a.Channels, &Channel{Name: name}, channelsKept)
		i = len(a.Channels) - 1
	}
	channel := a.Channels[i]
	channel.Count++
	channel.Sent = appendLatest(channel.Sent, sent, sentKept)
}

func (a *Activity) size() int64 {
	return resp.SizeOf(a.Queues...) + int64(sentKept*payloadKept*len(a.Channels))
}

// appendLatest adds an item, and keeps only the last n.
func appendLatest[T any](items []T, item T, n int) []T {
	return append(items[max(0, len(items)-n+1):], item)
}
