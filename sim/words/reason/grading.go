package reason

// Why a real program cannot be graded.
const (
	CannotStart       Reason = "the program cannot be started: {why}"
	EndedUnconnected  Reason = "the program ended ({status}) before it connected to Redis; a worker reads REDIS_URL, and runs until it is killed"
	EndedBeforeRead   Reason = "the program ended ({status}) each time before it read {queues}"
	NeverConnected    Reason = "the program never connected to Redis: {actor} had {time} to do so; it must use the address and the password in REDIS_URL (for a slow start, raise --patience)"
	AskedNothing      Reason = "the program hangs: {actor} connected to Redis, and then asked for nothing in {time}"
	NeverRead         Reason = "the program hangs: it connected to Redis, and did not read {queues} in {time}"
	ReadsOtherGroup   Reason = "the program does not read {queues} in the group {group}; name its group with --group"
	ReadsOtherQueue   Reason = "the program reads {other}, and the messages are in {queues}; name its stream with --stream"
	WrongWorkMethod   Reason = "the program performed nothing: it sent a {method} to WORK_URL, which takes a POST"
	WrongWorkBody     Reason = "the program performed nothing: it posted {body} to WORK_URL, where the body must be just the name of a message"
	FloodsWithoutRead Reason = "the program floods Redis: it made {count} requests, and never read {queues}"
	FloodsRequests    Reason = "the program floods Redis: it made more than {count} requests in one run"
	FloodsBytes       Reason = "the program floods Redis: it sent more than {mib} MiB in one run"
	FloodsOutput      Reason = "the program floods its output: it wrote more than {mib} MiB in one run"

	WithLastRefusal Reason = "{why}\nThe last error that it got from Redis: {refusal}"
	WithLastOutput  Reason = "{why}\nIts last output:\n  {output}"
)

// What WORK_URL answers to a request that it cannot take.
const (
	NotAWorkURL   Reason = "this is not the WORK_URL of a worker that is running"
	WorkNeedsPost Reason = "POST the name of the message"
	WorkNeedsName Reason = "the body must be just the name of a message"
)
