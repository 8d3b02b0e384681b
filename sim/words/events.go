package words

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Event tells an event in words that are true whatever the script says.
func Event(e *world.Event) string {
	if e.Actor == scenario.You {
		return tell(e, "Your client")
	}
	return tell(e, e.Actor)
}

// Predicate is Event for a line that shows the actor apart. It leaves out the actor where that is its subject.
func Predicate(e *world.Event) string { return strings.TrimPrefix(tell(e, ""), " ") }

// tell calls the event's actor who, where that is the subject of the sentence.
func tell(e *world.Event, who string) string {
	switch e.Kind {
	case world.Command, world.Reply, world.Message:
		return tellReply(e, who)
	case world.Block:
		if e.Args == nil {
			return say("{who} listens", "who", who)
		}
		return say("{who} blocks in {command}", "who", who, "command", commandName(e))
	case world.LostRequest:
		return say("{who} loses its connection, and its {command} never reaches Redis", "who", who, "command", commandName(e))
	case world.LostReply:
		if e.Actor == scenario.You {
			return say("Redis runs the {command}, but your client loses its connection before the reply", "command", commandName(e))
		}
		return say("Redis runs the {command}, but {actor} loses its connection before the reply", "command", commandName(e), "actor", e.Actor)
	case world.Work:
		return say(workSentences[e.Outcome], "who", who, "job", e.Text, "message", e.Name)
	case world.Sleep:
		return say("{who} sleeps for {time}", "who", who, "time", scenario.Duration(e.Millis))
	case world.Print:
		return say("{who} prints: {text}", "who", who, "text", e.Text)
	case world.Spin:
		return say("{who} is spinning: it loops without blocking", "who", who)
	case world.Start:
		if e.Text == "" {
			return say("{who} starts", "who", who)
		}
		return say("{who} starts {program}", "who", who, "program", e.Text)
	case world.Exit:
		return say("{who} reaches the end of its program", "who", who)
	case world.Crash:
		return say("{who} crashes: {cause}", "who", who, "cause", e.Cause)
	case world.Kill:
		return say("{who} is killed", "who", who)
	case world.Terminate:
		return say("{who} is sent SIGTERM", "who", who)
	case world.Stall:
		return say("{who} freezes for {time}", "who", who, "time", scenario.Duration(e.Millis))
	case world.Drop:
		return say("{who} will lose its next {what}", "who", who, "what", e.Text)
	case world.Heal:
		return say("{job} stops failing", "job", e.Text)
	case world.Failure:
		return tellFailure(e)
	case world.ServerChange:
		return serverChanges[world.Change(e.Text)]
	case world.Disconnect:
		return say("{who} loses its connection while it waits in {command}", "who", who, "command", commandName(e))
	case world.Refused:
		if e.Args == nil {
			return say("{who} cannot connect, since Redis is down", "who", who)
		}
		return say("{who} cannot connect to send its {command}, since Redis is down", "who", who, "command", commandName(e))
	case world.Database:
		return tellDatabase(e, who)
	case world.Leap:
		if e.Quiet {
			return say("{who} polls in vain for {time}, which is not shown", "who", who, "time", scenario.Duration(e.Millis))
		}
		return say("{who} is held for {time}, so that the clock can run on", "who", who, "time", scenario.Duration(e.Millis))
	case play.Waited:
		return say("a wait of {time} begins", "time", e.Text)
	}
	return e.Text
}

var workSentences = map[fate.Outcome]string{
	fate.Performed: "{who} performs {job} for {message}",
	fate.Skipped:   "{who} repeats a key, so {job} is not performed again for {message}",
	fate.Failed:    "{who} tries {job} for {message}, and fails",
	fate.Crashed:   "{who} tries {job} for {message}, and dies of it",
}

func tellDatabase(e *world.Event, who string) string {
	call := e.Args[0]
	switch {
	case call == program.Get || call == program.Rows:
		return say("{who} reads the table {table}", "who", who, "table", e.Args[1])
	case e.Reply.Int == 0:
		return say("{who} commits nothing, since that message has been accepted already", "who", who)
	case call == program.Accept:
		return say("{who} accepts {messages}, which is owed from now on", "who", who, "messages", listed(e.Moves[0].Names))
	case len(e.Moves) > 0:
		return say("{who} accepts {messages}, in one commit with its other writes", "who", who, "messages", listed(e.Moves[0].Names))
	case call == program.Put:
		return say("{who} writes {key} to the table {table}", "who", who, "key", e.Args[2], "table", e.Args[1])
	case call == program.Delete:
		return say("{who} deletes {key} from the table {table}", "who", who, "key", e.Args[2], "table", e.Args[1])
	}
	return say("{who} commits its writes to the database", "who", who)
}

func commandName(e *world.Event) string {
	return strings.ToUpper(resp.Join([]string{resp.Abridge(e.Args[0], 40)}))
}

func tellReply(e *world.Event, who string) string {
	switch {
	case e.Reply.IsError():
		return say("{who} gets an error: {error}", "who", who, "error", e.Reply.Str)
	case len(e.Moves) > 0:
		moves := make([]string, len(e.Moves))
		for i, move := range e.Moves {
			moves[i] = tellMove(move, e.Reply)
		}
		return say("{who} {moves}", "who", who, "moves", listed(moves))
	case e.Kind != world.Message:
		return say("{who} sends {command}", "who", who, "command", commandName(e))
	case e.Reply.IsNil():
		return say("{who} hears nothing", "who", who)
	}
	return say("{who} is told that its {command} {channel} took effect", "who", who, "command", strings.ToUpper(e.Reply.At(0).Str), "channel", e.Reply.At(1).Str)
}

func tellMove(move fate.Move, reply resp.Value) string {
	phrase := "reads {messages}"
	switch {
	case move.Verb == fate.Added:
		phrase = "adds {messages} to {key}"
	case move.Verb == fate.Published && reply.Kind == resp.KindInt && reply.Int == 0:
		phrase = "publishes {messages} to {key}, and nobody hears it"
	case move.Verb == fate.Published:
		phrase = "publishes {messages} to {key}"
	case move.Verb == fate.Claimed:
		phrase = "claims {messages}"
	case move.Verb == fate.Acknowledged:
		phrase = "acknowledges {messages}"
	}
	return say(phrase, "messages", listed(move.Names), "key", move.Key)
}

const namesListed = 5

func listed(names []string) string {
	first := make([]string, min(len(names), namesListed))
	for i := range first {
		first[i] = resp.Shorten(names[i])
	}
	switch n := len(names); {
	case n == 0:
		return "nothing"
	case n == 1:
		return first[0]
	case n > namesListed:
		return say("{first} and {count} more", "first", strings.Join(first[:namesListed-1], ", "), "count", n-namesListed+1)
	default:
		return say("{first} and {last}", "first", strings.Join(first[:n-1], ", "), "last", first[n-1])
	}
}
