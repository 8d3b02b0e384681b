package reason

// Failure is an expectation that did not hold.
const Failure Reason = "{file}:{line}:{column}: {subject}\n  want {want}\n  got  {got}"

// Its subject, where that is not a command or a fate.
const (
	PerformedBy   Reason = "performed by {actor}"
	AttemptsAt    Reason = "attempts at {message}"
	ReceivedBy    Reason = "received by {actor}"
	OfJob         Reason = "{job}: {subject}"
	InSolution    Reason = "exercise {id}: solution: {subject}"
	InWrongAnswer Reason = "exercise {id}: wrong answer: {subject}"
	InGo          Reason = "in Go: {subject}"
	InPython      Reason = "in Python: {subject}"
	InThen        Reason = "then: {subject}"
)

// What was wanted, where that is not a reply or a count.
const (
	ToBeFree       Reason = "{actor} to be free"
	ToBeFreeToSend Reason = "{actor} to be free to send it"
	OneMoreRequest Reason = "one more request"
	ToReach        Reason = "it to reach {request}"
	NoError        Reason = "no error (to expect one, add `error`)"
	ToBeAccepted   Reason = "to be accepted"
	GoalToBeMissed Reason = "it to be missed"
)

// What was wanted, where that is a bound.
const (
	AtLeast Reason = "at least {want}"
	AtMost  Reason = "at most {want}"
	Both    Reason = "{first} and {second}"
)

// What was got instead.
const (
	NoReply       Reason = "no reply: the sender was still blocked, or lost its connection"
	HasFate       Reason = "{message} is {fate}"
	GoalIsReached Reason = "it is reached; tighten the goal, or change `wrong`"
	GoalLasts     Reason = "it is reached, and `then` holds; tighten either, or change `wrong`"
)

// TooLongToGrade is the error for an answer with too many frames.
const TooLongToGrade Reason = "this run is too long to be graded; start again, and wait for less time"
