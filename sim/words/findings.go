package words

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/finding"
	"github.com/acklab/acklab/sim/internal/survey"
)

// Lesson is where the course explains a finding.
type Lesson struct {
	Title string `json:"title"`
	Path  string `json:"path"` // on any acklab server
}

// findingTelling is what is said of every finding of a kind. One with no advice has that of the judge's cause.
type findingTelling struct {
	advice, risk string
	lesson       Lesson
}

var (
	retentionLesson = Lesson{"Keeping a stream small", "/lessons/retention"}
	orderLesson     = Lesson{"Order, and falling behind", "/lessons/order"}
	serverLesson    = Lesson{"When Redis itself fails", "/lessons/redis-fails"}
)

var findingTellings = map[finding.Kind]findingTelling{
	finding.UnreadTrimmed: {"",
		"Every group gets a message that is added again, under a new ID. XGROUP SETID on a group that has read on makes it repeat entries.",
		retentionLesson},
	finding.PendingDeleted: {"",
		"The pending ID is the last trace of each message, and XACK removes it. Every group gets a message that is added again.",
		retentionLesson},
	finding.NoReader: {"",
		"What you read by hand is pending on the name that you used, and no worker's read gets it. A group that reads on a schedule needs a longer --idle.",
		orderLesson},
	finding.Abandoned: {"",
		"A claim does no work, and XACK without the work loses the message. If the owner is only slow, or died after the work, the work is done twice.",
		Lesson{"Recovering a dead worker's entries", "/lessons/recovery"}},
	finding.Poison: {"",
		"Nothing retries a dead letter. If the fault is outside the message, such as a service that is down, mend that instead.",
		Lesson{"Poison messages and the dead-letter queue", "/lessons/poison"}},
	finding.FallingBehind: {"A group needs as many workers as the entries that arrive in a second, times the seconds that each takes, and some to spare.",
		"Several workers finish entries out of order, and put more load on whatever they call. A burst that will pass needs no repair.",
		orderLesson},
	finding.Unbounded: {"XACK deletes nothing. Trim on a schedule, and never past what the slowest group has finished.",
		"A trim cannot be undone. Redis knows nothing of what a reader with XREAD, a new group or a replay would need.",
		retentionLesson},
	finding.StaleConsumers: {"Redis never forgets a consumer. Keep a worker's name across restarts, or delete it once it has stopped and holds nothing.",
		"XGROUP DELCONSUMER drops whatever the consumer holds by then, and nothing is left to claim.",
		Lesson{"A real worker", "/lessons/real-worker#failing-and-stopping"}},
	finding.Eviction: {"Keep a queue on a server that does not evict, apart from any cache.",
		"A full server then refuses XADD and other writes. CONFIG SET lasts until a restart, so change the server's configuration too.",
		serverLesson},
	finding.Durability: {"With an append-only file that is synced each second, a crash loses nothing, and a power cut about a second.",
		"Starting the file forks the server, which takes memory and disk. CONFIG SET lasts until a restart, so change the server's configuration too.",
		serverLesson},
}

// suspects names the commands that may be behind a cause, since nobody saw which it was.
var suspects = map[cause.Kind]string{cause.Trimmed: "XADD or XTRIM", cause.DeletedByOthers: "XDEL", cause.PendingDeleted: "XDEL or XTRIM"}

// FindingAdvice says what keeps a finding from coming back, what its repair risks, and where to learn more.
func FindingAdvice(f finding.Finding) (advice, risk string, lesson Lesson) {
	t := findingTellings[f.Kind]
	if kind := f.Cause(); kind != cause.Unknown {
		t.advice = Remedy(cause.Cause{Kind: kind, By: cause.Request{Name: suspects[kind]}})
	}
	if f.Cause() == cause.NoGroup {
		t.risk, t.lesson = "A group at 0 is given every entry, also those that were finished before. One at $ skips all that are waiting.", Lesson{"Consumer groups", "/lessons/groups"}
	}
	return t.advice, t.risk, t.lesson
}

// Finding tells what was found, with its figures.
func Finding(f finding.Finding) string {
	entries, span := counted(f.Count, "entry", "entries"), Span(f.Span)
	switch f.Kind {
	case finding.UnreadTrimmed:
		return unreadTrimmed(f)
	case finding.PendingDeleted:
		return say("The pending list has {entries} that the stream no longer has.", "entries", entries)
	case finding.NoReader:
		return noReader(f)
	case finding.Abandoned:
		return say("Nobody has claimed or acknowledged {entries} for {span} or more.", "entries", counted(f.Count, "pending entry", "pending entries"), "span", span)
	case finding.Poison:
		return say("The group keeps failing at {entries}: delivered again and again, and still pending.", "entries", entries)
	case finding.FallingBehind:
		return say("The lag grew by {entries} in {span}, to {lag}.", "entries", entries, "span", span, "lag", lag(f.Group))
	case finding.Unbounded:
		story := say("The stream has {entries}, and every group has finished at least {finished} of them.", "finished", humanize.Comma(f.Count), "entries", counted(f.Stream.Length, "entry", "entries"))
		if f.Stream.Removed() == survey.Unknown {
			story += " Whether it has a cap cannot be told here. If so, all is well."
		}
		return story
	case finding.StaleConsumers:
		return say("The group has {all} consumers. At least {count} hold nothing, and have stopped reading.", "count", humanize.Comma(f.Count), "all", humanize.Comma(f.Group.ConsumerCount))
	case finding.Eviction:
		return say("With maxmemory-policy {policy}, Redis may evict {streams}, groups and all, once it holds {limit}.",
			"policy", Name(f.Server.Settings["maxmemory-policy"]), "streams", counted(f.Count, "stream", "streams"), "limit", humanize.IBytes(uint64(f.Server.Number("maxmemory"))))
	default:
		return durability(f.Server.Settings)
	}
}

func unreadTrimmed(f finding.Finding) string {
	entries, s := counted(f.Count, "entry", "entries"), f.Stream
	if f.Count == survey.Unknown {
		entries = "at least 1 entry"
	}
	story := say("The stream lost {entries} before the group had read that far. The group is at {id}", "entries", entries, "id", f.Group.LastDelivered)
	switch {
	case s.Length == 0:
		story += say(", and the stream, which reached {id}, is empty.", "id", s.Last)
	case f.Cause() == cause.DeletedByOthers:
		story += say(", and {id} was deleted.", "id", s.MaxDeleted)
	default:
		story += say(", and the stream now starts at {id}.", "id", s.First)
	}
	if f.Group.LastDelivered.IsZero() {
		story += " It has read nothing yet, and may have been created after the loss."
	}
	return story
}

func noReader(f finding.Finding) string {
	if f.Group == nil {
		return say("It has {entries} and no group, and in {span} the server answered NOGROUP {times}. Redis does not say for which key, but no other stream here lacks a group.",
			"entries", counted(f.Stream.Length, "entry", "entries"), "span", Span(f.Span), "times", counted(f.Count, "time", "times"))
	}
	story := say("The lag is {lag}, and no consumer has been given an entry for {span} or more.", "lag", lag(f.Group), "span", Span(f.Span))
	if f.Group.ConsumerCount == 0 {
		story = say("The lag is {lag}, and the group has no consumer.", "lag", lag(f.Group))
	}
	if age := f.Group.NextUnread.Age(f.Stream.At); age != survey.Unknown {
		story += say(" The next entry, {id}, has waited for {age}.", "id", f.Group.NextUnread, "age", Span(age))
	}
	return story
}

func durability(settings map[string]string) string {
	switch save, known := settings["save"]; {
	case settings["appendonly"] != "no":
		return "With appendfsync no, a power cut loses whatever the system had not yet written to the disk."
	case !known:
		return "With appendonly no, a crash loses all that came after the last snapshot, if there is one."
	case save == "":
		return "With appendonly no and no save rule, a restart loses every stream and group."
	default:
		return say("With appendonly no, a crash loses all that came after the last snapshot. The rule for those is save {save}.", "save", Name(save))
	}
}

// Evidence has a line for each of the entries or consumers that a finding names.
func Evidence(f finding.Finding) (lines []string) {
	for _, p := range f.Entries {
		deliveries := counted(p.Deliveries, "time", "times")
		if p.Idle < 0 {
			lines = append(lines, say("{id} was released by XNACK, delivered {times}", "id", p.ID, "times", deliveries))
		} else {
			lines = append(lines, say("{id} is with {owner}, idle {idle}, delivered {times}", "id", p.ID, "owner", ShortName(p.Owner), "idle", Span(p.Idle), "times", deliveries))
		}
	}
	for _, c := range f.Consumers {
		lines = append(lines, say("{name} has been idle for {idle}", "name", ShortName(c.Name), "idle", Span(c.Idle)))
	}
	return lines
}

func lag(g *survey.Group) string {
	if g.LagIsMore {
		return say("{lag} or more", "lag", humanize.Comma(g.Lag))
	}
	return humanize.Comma(g.Lag)
}

func counted(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(n) + " " + many
}

// Span writes a length of real time in one unit, rounded down.
func Span(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 2*time.Minute:
		return fmt.Sprintf("%d s", d/time.Second)
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 72*time.Hour:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", d/(24*time.Hour))
}
