package sim

import (
	"fmt"
	"strings"

	"github.com/acklab/acklab/sim/internal/fate"
	"github.com/acklab/acklab/sim/internal/resp"
	"github.com/acklab/acklab/sim/internal/world"
)

// narrate tells an event in words that are true whatever the script says.
func narrate(e *world.Event) string {
	switch e.Kind {
	case world.Command, world.Reply, world.Message:
		return e.Actor + " " + narrateReply(e)
	case world.Block:
		if e.Args == nil {
			return e.Actor + " listens"
		}
		return fmt.Sprintf("%s blocks in %s", e.Actor, commandName(e))
	case world.LostRequest:
		return fmt.Sprintf("%s loses its connection, and its %s never reaches Redis", e.Actor, commandName(e))
	case world.LostReply:
		return fmt.Sprintf("Redis runs the %s, but %s loses its connection before the reply", commandName(e), e.Actor)
	case world.Work:
		return e.Actor + " " + fmt.Sprintf(workPhrases[e.Outcome], e.Text, e.Name)
	case world.Sleep:
		return fmt.Sprintf("%s sleeps for %s", e.Actor, world.Duration(e.Millis))
	case world.Print:
		return fmt.Sprintf("%s prints: %s", e.Actor, e.Text)
	case world.Spin:
		return e.Actor + " is spinning: it loops without blocking"
	case world.Start:
		return strings.TrimSpace(e.Actor + " starts " + e.Text)
	case world.Exit:
		return e.Actor + " reaches the end of its program"
	case world.Crash:
		return fmt.Sprintf("%s crashes: %s", e.Actor, e.Text)
	case world.Kill:
		return e.Actor + " is killed"
	case world.Stall:
		return fmt.Sprintf("%s freezes for %s", e.Actor, world.Duration(e.Millis))
	case world.Drop:
		return fmt.Sprintf("%s will lose its next %s", e.Actor, e.Text)
	case world.Heal:
		return e.Text + " stops failing"
	case kindWait:
		return "the clock moves on by " + e.Text
	}
	return e.Text
}

var workPhrases = map[fate.Outcome]string{
	fate.Performed: "performs %s for %s",
	fate.Skipped:   "repeats a key, so %s is not performed again for %s",
	fate.Failed:    "tries %s for %s, and fails",
	fate.Crashed:   "tries %s for %s, and dies of it",
}

func commandName(e *world.Event) string {
	return strings.ToUpper(resp.Join([]string{resp.Abridge(e.Args[0], 40)}))
}

func narrateReply(e *world.Event) string {
	var phrases []string
	for _, move := range e.Moves {
		phrases = append(phrases, narrateMove(move, e.Reply))
	}
	switch {
	case e.Reply.IsError():
		return "gets an error: " + e.Reply.Str
	case phrases != nil:
		return listed(phrases)
	case e.Kind != world.Message:
		return "sends " + commandName(e)
	case e.Reply.IsNil():
		return "hears nothing"
	}
	return fmt.Sprintf("is told that its %s %s took effect", strings.ToUpper(e.Reply.At(0).Str), e.Reply.At(1).Str)
}

func narrateMove(move fate.Move, reply resp.Value) string {
	names := listed(move.Names)
	switch move.Verb {
	case fate.Added:
		return fmt.Sprintf("adds %s to %s", names, move.Key)
	case fate.Published:
		if reply.Kind == resp.KindInt && reply.Int == 0 {
			return fmt.Sprintf("publishes %s to %s, and nobody hears it", names, move.Key)
		}
		return fmt.Sprintf("publishes %s to %s", names, move.Key)
	case fate.Claimed:
		return "claims " + names
	case fate.Acknowledged:
		return "acknowledges " + names
	}
	return "reads " + names
}

const namesListed = 5

func listed(names []string) string {
	first := make([]string, min(len(names), namesListed))
	for i := range first {
		first[i] = shortName(names[i])
	}
	switch n := len(names); {
	case n == 0:
		return "nothing"
	case n == 1:
		return first[0]
	case n > namesListed:
		return fmt.Sprintf("%s and %d more", strings.Join(first[:namesListed-1], ", "), n-namesListed+1)
	default:
		return strings.Join(first[:n-1], ", ") + " and " + first[n-1]
	}
}
