package world

import (
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Kind says what happened. The values are those of `acklab run --json`.
type Kind string

// The kinds of event.
const (
	Command      Kind = "command"      // Args were answered at once with Reply
	Block        Kind = "block"        // Args were parked; with none, the actor listens
	Reply        Kind = "reply"        // the parked Args got Reply
	LostRequest  Kind = "lost-request" // Args never reached Redis
	LostReply    Kind = "lost-reply"   // Redis ran Args, and Reply never arrived
	Message      Kind = "message"      // the actor took the push in Reply, or nil
	Work         Kind = "work"         // Text is the job, Name the message
	Sleep        Kind = "sleep"        // for Millis
	Print        Kind = "print"        // Text
	Spin         Kind = "spin"         // the actor polls without blocking
	Start        Kind = "start"        // Text is the program
	Exit         Kind = "exit"         // the program reached its end
	Crash        Kind = "crash"        // for Cause
	Kill         Kind = "kill"
	Terminate    Kind = "terminate"    // a real process is sent SIGTERM
	Stall        Kind = "stall"        // for Millis
	Drop         Kind = "drop"         // Text is what will be lost
	Heal         Kind = "heal"         // Text is the job
	Database     Kind = "database"     // Args say what was asked of the database outside Redis, and Reply what it answered
	Failure      Kind = "redis"        // Text is the failure, which lasts Millis; an eviction asks for Key, under the policy Name
	ServerChange Kind = "redis-change" // Text is the Change
	Disconnect   Kind = "disconnect"   // Redis went down while Args were parked
	Refused      Kind = "refused"      // Redis is down, so the actor cannot connect to send Args, if it has any
	Leap         Kind = "leap"         // the actor's next Millis were passed over
)

// Event is one line of a trace.
type Event struct {
	Time    int64 // milliseconds since the world began
	Kind    Kind
	Actor   string
	Line    int // in the actor's program, or 0
	Args    []string
	Reply   resp.Value
	Moves   []fate.Move
	Inner   []Ran // under a supervisor, the commands that ran inside an EXEC or a Lua script
	Name    string
	Key     string // the idempotency key of Work
	Outcome fate.Outcome
	Text    string
	Cause   error
	Setback *Setback // of a Failure that has one
	Millis  int64
	Typed   bool // someone sent the command from the console
	Quiet   bool // a program found nothing to do, or is repeating itself
}

// Ran is a command that Redis has run.
type Ran struct {
	Args  []string
	Reply resp.Value
}
