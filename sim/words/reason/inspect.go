package reason

// Why the streams of a real server cannot be written as a scenario.
const (
	NoStreamToCopy Reason = "no stream was read"
	NoIDsToCopy    Reason = "it needs the IDs of entries; allow this user EVAL_RO (EVAL on 6.2), or add --payloads"
)
