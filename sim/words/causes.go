package words

import (
	"cmp"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// telling is what is said of one kind of cause. Its parts are those of causeParts.
// One with no advice is of a cause that could be mended in too many ways.
type telling struct{ story, advice string }

var tellings = map[cause.Kind]telling{
	cause.AckedEarly: {
		"{message} was acknowledged by {by}, and {job} was never performed for it",
		"Send {command} only after the work has succeeded, or the message is safe somewhere else. Until then the entry stays pending, and can be claimed."},
	cause.AckedAsSeen: {
		"{message} was taken for done, since {then} found its mark in {thenKey}, and was removed by {by}; {job} was never performed for it",
		"A worker can die between its mark and its work. Write {thenKey} after the work, and give the work an idempotency key."},
	cause.AckedAsSkipped: {
		"{job} was skipped for {message}, since another message had used the key {detail}, and {by} then let it go",
		"Give each message an idempotency key of its own, such as its name."},
	cause.AckedByOthers: {
		"{message} went to {actor}, who does another job, and was acknowledged by {by}; {job} was never performed for it",
		"A group gives each entry to just one of its consumers. Give each job a group of its own."},
	cause.DroppedOnFailure: {
		"{job} failed for {message}, and nothing kept it once {by} had taken it from {key}",
		"Check what the work returns. Keep a message that has failed, to try it again, or add it to the dead-letter queue before you let it go."},
	cause.UnnamedLetter: {
		"{message} was given up on by {by}, but no entry of {key} names it",
		"Give the dead letter a field whose whole value is the message's name."},
	cause.MovedInTwoSteps: {
		"{message} was taken from {key} by {by}, and was never added anywhere again",
		"Add the message to its new place first and send {command} after that, or do both as one transaction."},
	cause.AddIgnored: {
		"{message} was taken from {key} by {by}, though {then}, which was to add it to {thenKey}, never reached Redis",
		"Send {command} only if {thenCommand} has succeeded."},
	cause.AddRefused: {
		"{message} was taken from {key} by {by}, though Redis had answered {detail} to {then}, which was to add it to {thenKey}",
		"Redis can refuse a write and still take the next command. Send {command} only if {thenCommand} has succeeded."},
	cause.Unsaved: {
		"{message} was only in Redis's memory, and went with {failure}",
		"The setting is to blame, and not the program: without an append-only file, Redis starts from its last snapshot, if it has one. Set appendonly to yes."},
	cause.Unsynced: {
		"{message} was not on the disk yet, and went with {failure}",
		"The setting is to blame, and not the program: with appendfsync {detail}, Redis answers before the write is on the disk. Set appendfsync to always."},
	cause.Unreplicated: {
		"{message} had not reached the replica, and went with {failure}",
		"The setting is to blame, and not the program: a replica is always a little behind, and nobody waited for this one. Whoever adds a message has to follow it with WAIT, and add it again if that answers 0."},
	cause.NotAwaited: {
		"{message} was added by {by}, and went with {failure} before it was safe anywhere else",
		"A reply says only that the primary has the message in memory. Follow {command} with {detail} and a timeout, on the same connection. Keep your own copy until that has succeeded, and add the message again if it has not."},
	cause.Evicted: {
		"{message} went with the key {key}, which Redis evicted",
		"The setting is to blame, and not the program: under maxmemory-policy {detail}, Redis may delete {key} to make room. Set it to noeviction."},
	cause.ScriptForgotten: {
		"{message} was never finished, since {by} keeps getting NOSCRIPT after {failure}",
		"Redis keeps scripts only in memory. When it answers NOSCRIPT, send the script again with SCRIPT LOAD or EVAL."},
	cause.DidNotSurvive: {
		"{message} was never finished, because {actor} ended with an error, and here nothing restarts it: {detail}",
		"Catch the errors from Redis, wait a moment, and go round the loop again. A client library's own retries give up long before an outage is over."},
	cause.ReadWithNoAck: {
		"{message} was read with NOACK by {by}, so it was never pending, and {job} was never performed for it",
		"Read without NOACK, and send XACK after the work."},
	cause.Popped: {
		"{message} was popped from {key} by {by}, and {job} was never performed for it",
		"After {command} the only copy is in the worker's memory. Keep one in Redis until the work is done."},
	cause.Removed: {
		"{message} was removed from {key} by {by}, and {job} was never performed for it",
		"Send {command} only after the work has succeeded."},
	cause.DeletedByOthers: {
		"{message} was deleted from {key} by {by}, before {job} had been performed for it",
		"{command} takes an entry from every group. Delete only what all of them have acknowledged."},
	cause.Trimmed: {
		"{message} was trimmed from {key} by {by}, before {job} had been performed for it",
		"A trim does not know what is finished. Have {command} trim only what is older than every message that is unread or still held."},
	cause.KeyDeleted: {
		"{message} went with the key {key}, which {by} deleted",
		"Nothing brings back a deleted key. Remove only the messages that are finished. Keep {key} away from whatever clears or evicts keys."},
	cause.KeyExpired: {
		"{message} went with the key {key}, which expired",
		"Do not give {key} an expiry while it may hold a message."},
	cause.ConsumerDeleted: {
		"{message} was pending on a consumer that {by} deleted, so nothing is left to claim",
		"Claim a consumer's entries first, and send XGROUP DELCONSUMER only when it has none pending."},
	cause.GroupSkipped: {
		"{message} was skipped, since {by} put its group at {detail}",
		"A group is given only what comes after its position. Put it at 0, or at the last entry that is finished."},
	cause.ReadFromLatest: {
		"{message} was skipped, since {by} read {key} from $",
		"$ skips all that was added before the read. Start at 0, and go on from the last ID that you have finished."},
	cause.PlaceSavedEarly: {
		"{then} saved the ID of {message} in {thenKey} before {job} was performed for it, and reading went on from there",
		"Write {thenKey} only after the work has succeeded."},
	cause.ReadPast: {
		"{by} moved past {message} in {key}, and {job} was never performed for it", ""},
	cause.Unheard: {
		"{message} was published by {by} while nobody was subscribed to {key}",
		"Pub/Sub keeps nothing. A message that must not be lost belongs in a stream."},
	cause.HeardOnce: {
		"{message} was published to {key} by {by}, and the subscriber that got it never performed {job} for it",
		"Pub/Sub sends a message once, and keeps nothing. A message that must not be lost belongs in a stream."},
	cause.NeverAdded: {
		"{message} was accepted by {by}, and never added to {key}",
		"No transaction covers both the database and Redis. Commit a row for the message together with its accept, and have a relay add each such row to {key}."},
	cause.IDReused: {
		"{by} was answered with success and added nothing for {message}, since another message had used its idempotent ID",
		"Give each message an IDMP ID of its own."},
	cause.LeftElsewhere: {
		"{message} was left in {key}, and nothing ever brought it back",
		"If {key} is the key that you meant, have a program look at {key} for as long as it runs, and return each message that is due to the queue."},
	cause.LeftInTable: {
		"{message} was left in the table {key}, and nothing ever added it to the queue",
		"Have a relay read {key} for as long as it runs. It adds each row to the queue, and then deletes the row."},

	cause.NeverClaimed: {
		"{message} was delivered by {by}, and stayed pending",
		"Redis never redelivers by itself: claim idle entries with XAUTOCLAIM, and keep doing so."},
	cause.BacklogUnread: {
		"{message} was delivered by {by}, and stayed pending",
		"Redis never redelivers by itself: after a restart, read your own backlog with the ID 0, or claim idle entries with XAUTOCLAIM."},
	cause.BacklogOfOthers: {
		"{message} stayed pending on {actor}, and {then} reads only its own consumer's backlog",
		"A replacement with a new name has no backlog. Keep the consumer's name, or claim idle entries with XAUTOCLAIM."},
	cause.ClaimsStopped: {
		"{message} stayed pending, and no claim came after {then}",
		"An entry can be claimed only once it has been idle. Keep sending {thenCommand}, with a timeout on any read that comes between."},
	cause.Starved: {
		"{message} stayed pending, and nobody claimed while new messages kept coming",
		"Claim idle entries on a schedule of their own: under steady traffic, a read never times out."},
	cause.ClaimsMissIt: {
		"{message} stayed pending, though {then} was sent again and again", ""},
	cause.NeverAcked: {
		"{job} was performed for {message}, but it was never acknowledged in {key}",
		"Send XACK for each entry after its work."},
	cause.AckMissed: {
		"{job} was performed for {message}, but it stayed pending, and {then} acknowledged nothing",
		"XACK answers 0 for an entry that is not pending there. Give it the stream, the group and the ID of the read."},
	cause.PendingDeleted: {
		"{message} is still pending, but {by} has deleted its entry",
		"A pending ID is no use without its entry. Send {command} only for entries that have been acknowledged."},
	cause.LeftInList: {
		"{message} was moved to {key} by {by}, and stayed there",
		"Nothing moves a message out of {key} by itself. Look through all of it with LRANGE, again and again, and put back what has no live worker. Give a timeout to any read that comes between."},
	cause.NeverPutBack: {
		"{message} was moved to {key} by {by}, and stayed there, though {then} kept looking at that list",
		"Nothing moves a message out of {key} by itself. Check that whatever has been there for too long is put back, and that nothing keeps renewing its time."},
	cause.NeverWorked: {
		"{message} was delivered {count} times, last by {by}, and {job} was never tried for it", ""},
	cause.NeverRemoved: {
		"{job} was performed for {message}, but it was never removed from {key}",
		"Send LREM on {key} for each message after its work."},
	cause.KeepsComing: {
		"{job} was performed for {message}, but it keeps coming back: it has been added to {byKey} {count} times, last by {by}",
		"Only its idempotency key keeps it from being done again. Once {command} has added a message, remove the record that made it due."},
	cause.KeepsRedone: {
		"{job} was performed for {message}, but the workers never get past it: {by} has been called for it {count} times",
		"Only its idempotency key keeps it from being done again. After the work, remove the message, or move the reader past it."},
	cause.NeverSetAside: {
		"{message} failed {count} times, and was never set aside",
		"Count its deliveries, and past a limit move the message to the dead-letter queue."},
	cause.LetteredInVain: {
		"{message} was added to {thenKey} by {then}, but stayed in {key} too, and failed {count} times",
		"A dead letter is only a copy. After {thenCommand}, let the message go as you would one that is done."},

	cause.NameRemains: {
		"{job} was not performed for {message}, whose name is still in {key}", ""},
	cause.NameGone: {
		"{job} was not performed for {message}, and its name is no longer anywhere in Redis",
		"A message has to stay in Redis until its work is done. If a library removes it first, look for a setting that acknowledges late."},
	cause.NotDone: {
		"{job} was not performed for {message}", ""},

	cause.LockNeverExpires: {
		"{message} was never finished, since {by} keeps finding {byKey} taken, and that key has no expiry",
		"A worker that dies cannot release {byKey}. Give it an expiry in the command that takes it, as in SET {byKey} … NX PX."},
	cause.NoGroup: {
		"{message} was never finished, since {by} keeps getting NOGROUP for {byKey}",
		"Create the group with XGROUP CREATE at 0 when the worker starts, and again whenever Redis answers NOGROUP. Ignore BUSYGROUP."},
	cause.KeepsRefused: {
		"{message} was never finished, and {by} on {byKey} keeps getting {detail}", ""},
	cause.ReadsOtherKey: {
		"{message} was left in {key}, while {by} kept reading {byKey}",
		"No worker keeps reading {key}. Check the key that {command} names."},
	cause.ReadsOldOnly: {
		"{message} was left in {key}, while {by} kept reading its own backlog",
		"With an ID, XREADGROUP gives only what its consumer has had already. Read with > for new entries."},
	cause.KeepsAsking: {
		"{message} was left in {key}, while {by} kept asking for {byKey}", ""},
	cause.WorkersEnded: {
		"{message} was never finished, and every worker for {job} has ended",
		"A worker has to keep reading, for as long as messages may come or come back."},
	cause.CrashLoop: {
		"{message} was never finished, because the program ended with an error {count} times in a row: {detail}",
		"A program has to start cleanly from whatever the one before it left behind."},
	cause.AlwaysCrashes: {
		"{message} was never finished, because the program ended with an error {count} times in a row: {detail}", ""},

	cause.NoKey: {
		"{job} was performed {performed} times for {message}, which came again by {then}, and {by} has no key",
		"A worker can die between the work and any record of it. Give the work an idempotency key that is the same on every attempt, such as the message's name."},
	cause.KeyChanged: {
		"{job} was performed {performed} times for {message}, with the key {key} and then, by {by}, with {detail}",
		"An idempotency key must be the same on every attempt. Take it from the message, such as its name."},
	cause.AddedTwice: {
		"{message} was added again by {then}, and {job} was performed {performed} times for it",
		"Each entry has an ID of its own. Take the idempotency key from the message, such as its name."},
	cause.DoneAgain: {
		"{job} was performed {performed} times for {message}, by the verifier's count",
		"A worker can die between its side effect and any record of it. Make a repeat harmless, as a unique index on the message's name does."},
	cause.EachReader: {
		"{job} was performed {performed} times for {message}, since {then} was given it too",
		"Have the workers share one consumer group, and acknowledge each message after its work."},

	cause.GivenUpUntried: {
		"{message} was dead-lettered by {by}, though its work had never failed",
		"A crash raises the delivery count too. Allow more deliveries, or give up only after the work has failed."},
	cause.GivenUpEarly: {
		"{message} was dead-lettered by {by}, though its work would have succeeded at a later attempt",
		"A failure may pass. Try a message a few times before you give it up."},
}

// plainStories are for a fate whose cause is not known.
var plainStories = map[fate.Fate]string{
	fate.Duplicated: "{job} was performed {performed} times for {message}",
	fate.Lost:       "{message} is nowhere to be read, and {job} was never performed for it",
	fate.Dead:       "{message} was dead-lettered, though its work would have succeeded",
	fate.Stuck:      "{message} was delivered, and nobody ever finished it",
	fate.Waiting:    "{message} was never read",
}

// These take the place of the usual advice where the key is a list, or a table of the database.
const (
	poppedFromList = "After {command} the only copy is in the worker's memory. Take it with LMOVE or BLMOVE to a processing list, and remove it from there after the work."
	movedFromTable = "Add the message to the queue first, and delete its row after that. It may then be added twice, so give its work an idempotency key."
)

// crashAdvice takes the place of the usual advice for a program that keeps ending with one of these errors.
var crashAdvice = map[string]string{
	"NOGROUP":   "Send XGROUP CREATE before any other command for the group, and check that they all name the same stream and the same group.",
	"BUSYGROUP": "The group outlives the program. Ignore BUSYGROUP from XGROUP CREATE.",
}

// undelivered is the story of NoKey where no command is known to have delivered the message.
const undelivered = "{job} was performed {performed} times for {message}, and {by} has no key"

// Cause tells what became of a message, and why.
func Cause(c cause.Cause) string {
	if c.Kind == cause.Unknown {
		return say(plainStories[c.Fate], causeParts(c)...)
	}
	if c.Kind == cause.NoKey && c.Then.Name == "" {
		return say(undelivered, causeParts(c)...)
	}
	return say(tellings[c.Kind].story, causeParts(c)...)
}

// Remedy says what mends a cause. It is "" if that is not known.
func Remedy(c cause.Cause) string {
	advice := tellings[c.Kind].advice
	switch {
	case c.Kind == cause.Popped && !strings.Contains(c.By.Name, "Z"):
		advice = poppedFromList
	case c.Kind == cause.MovedInTwoSteps && (c.By.Name == program.Delete || c.By.Name == program.Commit):
		advice = movedFromTable
	case c.Kind == cause.CrashLoop || c.Kind == cause.AlwaysCrashes:
		code, _, _ := strings.Cut(c.Detail, " ")
		advice = cmp.Or(crashAdvice[code], advice)
	}
	return say(advice, causeParts(c)...)
}

func causeParts(c cause.Cause) []any {
	return []any{
		"job", c.Job, "message", resp.Shorten(c.Message), "performed", c.Performed, "count", c.Count, "key", resp.Shorten(c.Key), "detail", c.Detail,
		"failure", failureWords[c.Failure].noun,
		"by", request(c.By), "actor", c.By.Actor, "command", c.By.Name, "byKey", resp.Shorten(c.By.Key),
		"then", request(c.Then), "thenCommand", c.Then.Name, "thenKey", resp.Shorten(c.Then.Key),
	}
}

func request(r cause.Request) string {
	switch {
	case r.Name == "":
		return "another delivery"
	case r.Line > 0:
		return say("{actor}'s {request} at line {line}", "actor", r.Actor, "request", r.Name, "line", r.Line)
	case r.Actor == scenario.You:
		return say("the scenario's {request}", "request", r.Name)
	}
	return say("{actor}'s {request}", "actor", r.Actor, "request", r.Name)
}
