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
	NoWorkReported    Reason = "the program took the messages, and never reported any work: have it POST each message's name to WORK_URL, or name a command that prints what it has done with --verify"
	NothingVerified   Reason = "the program took the messages, and the verifier printed none of them: it must print a line with a message's name for each time that the program has performed it"
	EndedBeforeWork   Reason = "the program ended ({status}) each time before it had performed anything"
	TakesNothing      Reason = "the program performed nothing in {time}, and no reply from Redis gave it a message: check that it reads the queue that the producer adds to, and that it reports its work to WORK_URL or through --verify"
	SharesState       Reason = "the program passed one run with no fault and failed a second, so it must keep something from one run to the next: keep its state under RUN_DIR, or name it by RUN_ID"
	FloodsWithoutRead Reason = "the program floods Redis: it made {count} requests, and never read {queues}"
	FloodsRequests    Reason = "the program floods Redis: it made more than {count} requests in one run"
	FloodsBytes       Reason = "the program floods Redis: it sent more than {mib} MiB in one run"
	FloodsOutput      Reason = "the program floods its output: it wrote more than {mib} MiB in one run"

	WithLastRefusal Reason = "{why}\nThe last error that it got from Redis: {refusal}"
	WithLastOutput  Reason = "{why}\nIts last output:\n  {output}"
)

// What is wrong with the user's own producer or verifier.
const (
	ProducerFails   Reason = "the producer failed ({status})"
	ProducerHangs   Reason = "the producer had not ended after {time}: it must add the messages that MESSAGES names, close its connections, and exit"
	ProducedNothing Reason = "the producer changed nothing in Redis: it must add the messages that MESSAGES names to the Redis at REDIS_URL"

	VerifierFails     Reason = "the verifier failed ({status}){output}"
	VerifierHangs     Reason = "the verifier had not ended after {time}: it must print what has been performed so far, and exit"
	VerifierFloods    Reason = "the verifier printed more than {mib} MiB"
	VerifierNamesNone Reason = "the verifier printed {line}, which is not the name of a message: each line must be just a name, once for each time that it was performed"
	VerifiedTooSoon   Reason = "the verifier printed {message} before any worker had started, so it sees the work of other runs: keep the side effect under RUN_DIR, or name it by RUN_ID"
	VerifierForgets   Reason = "the verifier printed {message} less often than it had before: it must print all that has been performed in the run, each time that it is asked"
	VerifierWrites    Reason = "a verifier may only read"
)

// What WORK_URL answers to a request that it does not take.
const (
	NotAWorkURL    Reason = "this is not the WORK_URL of a worker that is running"
	WorkIsVerified Reason = "not counted: the verifier says what has been performed"
	WorkNeedsPost  Reason = "POST the name of the message"
	WorkNeedsName  Reason = "the body must be just the name of a message"
)
