package reason

// Why an actor cannot take a step.
const (
	StillBlocked   Reason = "{actor} cannot send while still blocked in {command}; move the clock, add something to read, or kill the connection"
	StillStalled   Reason = "{actor} will be stalled for {time} more; move the clock first"
	NoProgram      Reason = "there is no program for {actor} to run; give it one, or speak for it with `do`"
	NotStarted     Reason = "{actor} has not been started; start it first"
	HasCrashed     Reason = "{actor} has crashed ({cause}); start it again first"
	HasStopped     Reason = "{actor} is {state}; start it again first"
	BlockedForEver Reason = "{actor} is blocked with no timeout; give it something to read first"
	NeverGetsThere Reason = "{actor} is still {state} at line {line} after ten minutes"
	IsOutside      Reason = "{actor} is a process outside acklab, which can only kill its connection or drop from it"
	NoReplica      Reason = "this Redis has no replica; a scenario gives it one with `replicas: 1` under `server`"
	IsDown         Reason = "Redis is down for {time} more; move the clock first"
	ToBePossible   Reason = "it to be possible"
	NotAllowed     Reason = "this exercise does not allow `{step}`; it allows: {allowed}"
)

// Refused answers a step's command while Redis is down.
const Refused Reason = "Connection refused"

// Why an actor crashed.
const (
	ConnectionLost  Reason = "the connection was lost"
	KilledByMessage Reason = "{message} killed it"
	TooMuchUnread   Reason = "Redis closed its connection, with over {mib} MiB of messages unread"
	NoJob           Reason = "{actor} calls work() but has no job; give it a `job` under `actors`"
)

// Why a run cannot begin, or go on.
const (
	NoSuchLanguage Reason = "the language {language} is neither go nor python"
	NoSuchExercise Reason = "{scenario} has no exercise {id}"
	Skipped        Reason = "skipped"
	SkippedBecause Reason = "skipped: {why}"
	NeedsNewer     Reason = "it needs Redis {version}, and this is {backend}"
	TooManyEvents  Reason = "the run was stopped after {count} events; wait for less time, or let its programs block for longer"
	TooManyFrames  Reason = "the run would have more than {count} frames; wait for less time"
	BadAction      Reason = "action {number} cannot be replayed: {why}"
	Closed         Reason = "this sandbox has been closed"
)

// Why a search cannot be made.
const (
	BadDepth    Reason = "the depth is 1 or 2, not {depth}"
	BadRunName  Reason = "{name} is not the name of a run; copy one from a report, such as kill-after:w1:L7:XACK:2"
	NoSuchPoint Reason = "the run {run} never reaches its fault; the program may have changed since it was named"
	NoWorker    Reason = "there is no worker to explore: it takes an actor with a `program` and a `job`"
	NoMessages  Reason = "the run has no messages, so it would prove nothing; add some to `queue` in `explore.setup`"
	NeverEnds   Reason = "the run does not end, since messages keep coming; name their producer under `explore.traffic`"
)

// Why a visitor's program was refused or stopped.
const (
	ProgramTooLong       Reason = "a program is at most {kib} KiB"
	ProgramTookMemory    Reason = "the program was stopped: it took more than {mib} MiB of memory; look for a string or a list that keeps growing"
	CannotConfine        Reason = "this server cannot run your Go, since its kernel will not shut a program in ({why}); Python still works"
	ProgramNestsDeeply   Reason = "the program was stopped: its calls or brackets nest too deeply"
	ProgramTookTime      Reason = "the program was stopped: it computed for more than {time}; look for a loop that never ends, or never waits"
	ProgramSentTooMuch   Reason = "the program was stopped: it sent more than {mib} MiB"
	ProgramPrintedMuch   Reason = "the program was stopped: it printed more than {mib} MiB"
	ProgramNeverFinishes Reason = "the program never came to its end; look for a loop or a read that waits for ever"
)
