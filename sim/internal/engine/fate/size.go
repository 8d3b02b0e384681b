package fate

import "github.com/acklab/acklab/sim/internal/redis/command"

// MaxBytes is the most memory for the messages that a ledger follows. It remembers
// each to the end, so trimming a queue frees none of it.
const MaxBytes = 32 << 20

// What things take beside their text.
const (
	messageBytes = 224
	itemBytes    = 96 // any other entry of a map or a list
)

// Size is about how much memory the ledger takes.
func (l *Ledger) Size() int64 {
	size := l.messageBytes + l.otherBytes
	for _, h := range l.holders {
		size += itemBytes * int64(1+len(h.hands)+len(h.inbox)+len(h.received))
	}
	return size
}

// Overflows reports whether a command would add a message to a ledger that has reached MaxBytes.
func (l *Ledger) Overflows(args []string) bool {
	if l.messageBytes < MaxBytes {
		return false
	}
	switch command.Upper(args[0]) {
	case "XADD", "LPUSH", "RPUSH", "LPUSHX", "RPUSHX", "LINSERT", "PUBLISH", "SPUBLISH":
		return l.queues[args[1]] != nil
	}
	return false
}

// intern returns the ledger's own copy of a message's name, so that it is kept only once.
func (l *Ledger) intern(name string) string {
	if own, ok := l.known[name]; ok {
		return own
	}
	l.otherBytes += int64(len(name))
	return name
}
