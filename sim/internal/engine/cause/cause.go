// Package cause works out why a message came to a wrong fate, from what the trace shows and nothing else.
// A [Cause] is a value. Package words tells it, and has the advice that goes with each kind.
package cause

import (
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// Cause is why one message has its fate. Each Kind says which of the other fields it has.
type Cause struct {
	Kind      Kind
	Job       string
	Message   string
	Fate      fate.Fate
	Performed int

	By     Request // that sealed the fate, or that is being refused
	Then   Request // a second one that has a part in it
	Key    string  // where the message is, or was last
	Detail string
	Count  int

	Failure sandbox.Failure // of Redis, if one has a part in it
	// Setting is the server's setting that is to blame, if no program that was tried could have prevented the fate.
	Setting string
}

// Request is a command or a work, and who made it.
type Request struct {
	Actor string
	Line  int    // in its program, or 0
	Name  string // as in XACK, XGROUP CREATE or work
	Key   string // the first that it names
}

// Kind is a kind of cause.
type Kind string

// Unknown is the kind when none is recognised. The fate can be told, and no advice can be given.
const Unknown Kind = ""

// Why a message is lost. By took it from where it last was.
const (
	AckedEarly       Kind = "acked-early"
	AckedAsSeen      Kind = "acked-as-seen"      // Then had found a mark of it
	AckedAsSkipped   Kind = "acked-as-skipped"   // its work had the idempotency key Detail, which another message had used
	AckedByOthers    Kind = "acked-by-others"    // who do another job in the same group
	DroppedOnFailure Kind = "dropped-on-failure" // after its work had failed
	UnnamedLetter    Kind = "unnamed-letter"     // the dead-letter queue, Key, has entries, and none names it
	MovedInTwoSteps  Kind = "moved-in-two-steps" // Then would have added it again
	AddIgnored       Kind = "add-ignored"        // Then was to add it again, and was lost on its way
	AddRefused       Kind = "add-refused"        // the same, but Redis answered with the error Detail
	ReadWithNoAck    Kind = "read-with-noack"
	Popped           Kind = "popped"
	Removed          Kind = "removed"
	DeletedByOthers  Kind = "deleted-by-others" // who do not do its job
	Trimmed          Kind = "trimmed"
	KeyDeleted       Kind = "key-deleted"
	KeyExpired       Kind = "key-expired" // with no By
	ConsumerDeleted  Kind = "consumer-deleted"
	GroupSkipped     Kind = "group-skipped" // By put the group at the ID Detail
	ReadFromLatest   Kind = "read-from-latest"
	PlaceSavedEarly  Kind = "place-saved-early" // Then saved its ID
	ReadPast         Kind = "read-past"
	Unheard          Kind = "unheard"
	HeardOnce        Kind = "heard-once"
	NeverAdded       Kind = "never-added"
	IDReused         Kind = "id-reused"
	LeftElsewhere    Kind = "left-elsewhere" // in Key
	LeftInTable      Kind = "left-in-table"  // Key
)

// Why a message went with a Failure of Redis. By added it.
const (
	Unsaved      Kind = "unsaved"  // there is no append-only file
	Unsynced     Kind = "unsynced" // under the appendfsync Detail
	Unreplicated Kind = "unreplicated"
	NotAwaited   Kind = "not-awaited" // the command Detail would have told that it was not safe yet
	Evicted      Kind = "evicted"     // with Key, under the policy Detail
)

// Why a message is stuck, or waits for ever. By delivered it last.
const (
	NeverClaimed    Kind = "never-claimed"
	BacklogUnread   Kind = "backlog-unread" // and a replacement has its consumer's name
	BacklogOfOthers Kind = "backlog-of-others"
	ClaimsStopped   Kind = "claims-stopped" // Then is the last claim
	Starved         Kind = "starved"        // by traffic
	ClaimsMissIt    Kind = "claims-miss-it" // Then is asked again and again
	NeverAcked      Kind = "never-acked"
	AckMissed       Kind = "ack-missed"       // Then answered 0
	PendingDeleted  Kind = "pending-deleted"  // By deleted its entry
	LeftInList      Kind = "left-in-list"     // Key
	NeverPutBack    Kind = "never-put-back"   // from the list Key, at which Then keeps looking
	NeverWorked     Kind = "never-worked"     // in Count deliveries
	NeverRemoved    Kind = "never-removed"    // from the list Key
	KeepsComing     Kind = "keeps-coming"     // By has added it Count times
	KeepsRedone     Kind = "keeps-redone"     // By has been asked for Count times
	NeverSetAside   Kind = "never-set-aside"  // after Count failures
	LetteredInVain  Kind = "lettered-in-vain" // Then added its dead letter, and it has failed Count times
)

// Why a message of the user's own producer is not done. Nothing is known of its keys.
const (
	NameRemains Kind = "name-remains" // in Key
	NameGone    Kind = "name-gone"
	NotDone     Kind = "not-done" // and its name was never to be seen
)

// Why the workers get nowhere. By is the request that they keep making.
const (
	LockNeverExpires Kind = "lock-never-expires"
	NoGroup          Kind = "no-group"
	KeepsRefused     Kind = "keeps-refused"   // with the reply Detail
	ReadsOtherKey    Kind = "reads-other-key" // and nobody reads Key
	ReadsOldOnly     Kind = "reads-old-only"
	KeepsAsking      Kind = "keeps-asking"
	WorkersEnded     Kind = "workers-ended"
	ScriptForgotten  Kind = "script-forgotten" // in the Failure
	DidNotSurvive    Kind = "did-not-survive"  // the actor of By ended with the error Detail
	CrashLoop        Kind = "crash-loop"       // Count times after a fault, with the error Detail
	AlwaysCrashes    Kind = "always-crashes"   // the same, with no fault
)

// Why a message is duplicated. By is the second work, and Then what delivered it for that.
const (
	NoKey      Kind = "no-key"
	KeyChanged Kind = "key-changed" // from Key to Detail
	AddedTwice Kind = "added-twice" // Then added it again
	EachReader Kind = "each-reader"
	DoneAgain  Kind = "done-again" // as the user's verifier says, with no By
)

// Why a message is dead, though its work would have succeeded. By added the dead letter.
const (
	GivenUpUntried Kind = "given-up-untried"
	GivenUpEarly   Kind = "given-up-early" // after Count failures
)
