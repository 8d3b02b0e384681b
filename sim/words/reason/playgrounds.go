package reason

// Why a playground refuses something.
const (
	TooManyClients  Reason = "this sandbox has its limit of {count} connections; close one first"
	TooManyMessages Reason = "a sandbox remembers every message of its scenario's queues, trimmed or not, and at most {mib} MiB of them; use another key, or a new sandbox"
	WaitTooLong     Reason = "one wait in a live sandbox is at most {time}"
	EditIsNotLive   Reason = "an edited program cannot run in a live sandbox; run it as a client of one"
	Resting         Reason = "the sandbox is resting"
)

// Why a playground cannot be rebuilt.
const (
	Lost           Reason = "this sandbox has lost its state and cannot be rebuilt"
	LostBecause    Reason = "{lost}, since {why}; open a new one"
	JournalFull    Reason = "it had more than {mib} MiB of actions"
	JournalEvicted Reason = "the server had no memory for the journal of its actions"
	ReplayDiffers  Reason = "Redis answered its commands differently the second time"
	ReplayFailed   Reason = "its replay failed: {why}"
)

// Why what was done in a playground cannot be made into a run, or saved as a scenario.
const (
	TooMuchDone    Reason = "too much has been done in this sandbox for it to be played again"
	Unrepeatable   Reason = "a script in this sandbox was stopped part way, or the server was too busy for one of its commands, so it would not play the same way again"
	NotBlank       Reason = "only a playground that began blank can be saved as a scenario"
	CannotSave     Reason = "this playground cannot be saved: {why}"
	TooLargeToSave Reason = "what has been done in this playground takes more than a scenario's {kib} KiB"
	SavedFileFails Reason = "this playground does not play the same way again, so it cannot be saved: {why}"
	NothingToSave  Reason = "no command has been sent in this playground, so there is nothing to save"
)
