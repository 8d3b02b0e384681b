package program

import (
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

// Kind says what a request asks for.
type Kind uint8

// The kinds of request, each with the reply that resumes it.
const (
	Command  Kind = iota // send Args on Conn; its reply
	Work                 // perform the job for Name; 1 on success, else 0
	Sleep                // wait Millis; nil
	Receive              // take a push from Conn, waiting up to Millis; the push or nil
	Hangup               // close Conn; nil
	Print                // log Name; nil
	Database             // do what Name says, in the database outside Redis
)

// Forever is the Millis of a Receive with no timeout.
const Forever = -1

// Request is one thing that a program asks of the world.
type Request struct {
	Kind   Kind
	Line   int
	Conn   int // 0 is the usual connection. Subscribers have those above it, and any others are below.
	Args   []string
	Name   string
	Key    string // the idempotency key of Work, or ""
	Millis int64
	Writes []Write
	// ReadClock is true if the program has looked at the time since its last request.
	ReadClock bool
}

// Bytes is the length of the request's texts.
func (r *Request) Bytes() int {
	total := len(r.Name) + len(r.Key)
	for _, arg := range r.Args {
		total += len(arg)
	}
	for _, w := range r.Writes {
		total += len(w.Name) + len(w.Table) + len(w.Key) + len(w.Value)
	}
	return total
}

// ConnectionLost answers any request whose connection broke. The call that made it fails with this error.
var ConnectionLost = resp.Error(reason.ConnectionLost.Error())

// The Names of a Database request. A read has its table, and then any key, in Args. The others have Writes.
const (
	Accept = "accept"    // 1, or 0 if the message had been accepted before
	Put    = "db.put"    // 1
	Delete = "db.delete" // 1
	Commit = "db.commit" // as for Accept
	Get    = "db.get"    // the value, or nil
	Rows   = "db.rows"   // keys and values
)

// Write is one change to the database outside Redis.
type Write struct {
	Name       string // Accept, Put or Delete
	Table      string // for Accept, the message's queue, or ""
	Key, Value string // for Accept, Key is the message
}
