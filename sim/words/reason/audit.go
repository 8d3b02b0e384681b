package reason

// Why a scenario's checks would pass whatever happened.
const (
	InFile            Reason = "{file}: {why}"
	NothingAdded      Reason = "nothing is ever added to {name}, so no check can see its messages; {hint}"
	NothingAddedAtAll Reason = "nothing is ever added to the queue {name}, so a check of fates proves nothing; add a message to it"
	NobodyReadsGroup  Reason = "nobody ever reads in the group {name}, so no check can see what happens there; {hint}"
	NoSuchMessage     Reason = "no message is ever called {name}, so it neither fails nor crashes; {hint}"
	NoSuchField       Reason = "no entry has the `name_field` {field}; {hint}"
	SameName          Reason = "different entries of {stream} get the one name {name} from their first field, and would count as one message; write `name_field: {other}`, or `name_field: {first}` if they are the same message"
	WriteAList        Reason = "for several, write a list: [{names}]"
)

// Why the database outside Redis refuses a program.
const (
	AcceptNeedsQueue Reason = "accept needs a queue on which the message is owed; name one in the scenario's `queue`"
	TooManyAccepted  Reason = "a run remembers at most {mib} MiB of messages, so no more can be accepted"
	DatabaseFull     Reason = "the database holds at most {rows} rows and {mib} MiB; delete the rows that are finished"
)
