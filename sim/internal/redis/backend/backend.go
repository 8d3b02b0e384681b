// Package backend states what a sandbox needs of the Redis behind it.
package backend

import "github.com/acklab/acklab/sim/internal/redis/resp"

// Store is one sandbox's private, initially empty share of a backend. One
// goroutine uses it at a time. A Go error means that the backend is gone; what
// Redis refuses is an error reply.
type Store interface {
	// Do runs a data command and answers as Redis would if its clock read now,
	// in Unix milliseconds. For any one key, an XADD never has an earlier time than the one before.
	//
	// The command's name is in upper case and its arity has been checked. The
	// sandbox keeps connections, transactions, expiry, chance and the order of
	// unordered replies to itself, so none of those arrives here. Do never
	// waits: XREAD and XREADGROUP check their BLOCK option and then ignore it,
	// and the blocking list commands arrive as their non-blocking twins.
	Do(now int64, args []string) (resp.Value, error)

	// Reload makes the stream at key as Redis would have it, had it loaded that stream from a file at now.
	Reload(now int64, key string, how Loading) error

	// Listen starts or stops hearing a channel or a pattern.
	Listen(sub Subscription, on bool) error

	// Publish sends a message and returns the subscriptions that heard it, in any order.
	Publish(channel, payload string) ([]Subscription, error)

	// Close removes everything that the store holds.
	Close() error
}

// Loading says which file a server has started from.
type Loading uint8

const (
	// FromSnapshot keeps all but the order of the deliveries of one millisecond, which becomes that of their IDs.
	FromSnapshot Loading = iota
	// FromAppendOnlyFile repeats commands. So each consumer has just been seen, and just been active if it ever was.
	FromAppendOnlyFile
)

// Subscription is a channel, or a glob pattern of channels.
type Subscription struct {
	Name    string
	Pattern bool
}
