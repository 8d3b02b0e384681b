package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/spell"
)

// exchange is a command that was just answered.
type exchange struct {
	args  []string
	reply resp.Value
	peek  func(args ...string) resp.Value
}

// Reply says in one plain sentence what the reply that a command has just had means, or returns "" if it
// speaks for itself. Whatever it says of Redis's state is read back with peek, and never assumed.
func Reply(args []string, reply resp.Value, peek func(args ...string) resp.Value) string {
	x := exchange{args, reply, peek}
	spec := command.Find(args)
	switch {
	case slices.ContainsFunc(args, typographic):
		return "The line has a curly quote, a long dash or a no-break space, which Redis takes as plain text. If it was pasted, type that character again."
	case reply.IsError():
		return x.refusal(spec)
	case spec == nil:
		return ""
	case reply.Kind == resp.KindStatus && reply.Str == "QUEUED":
		return "Nothing has run yet: the command waits for EXEC."
	}
	name := strings.TrimSpace(spec.Name + " " + spec.Sub)
	for _, table := range []map[string]func(exchange) string{streams, others} {
		if explain := table[name]; explain != nil {
			return explain(x)
		}
	}
	if reply.IsNil() {
		return "nil: there is no such value."
	}
	return ""
}

// typographic reports whether a word processor seems to have changed a word's syntax.
func typographic(arg string) bool {
	return arg == "–" || arg == "—" || strings.HasPrefix(arg, "“") || strings.HasPrefix(arg, "‘") || strings.Contains(arg, "\u00a0")
}

// Parked explains a command that has to wait.
func Parked(args []string) string {
	return fmt.Sprintf("Nothing to read yet, so %s waits. Add something as another sender, move the clock, or hang up with Ctrl-C.", command.Upper(args[0]))
}

func (x exchange) refusal(spec *command.Spec) string {
	has := func(text string) bool { return strings.Contains(x.reply.Str, text) }
	switch {
	case has("unknown command"):
		return capital(spell.Or(x.args[0], command.Names(), "Type a letter and press Tab to see the commands."))
	case spec == nil:
		return ""
	case has("wrong number of arguments"), has("syntax error"), has("Unbalanced"):
		return usage(spec)
	case has("BUSYGROUP"):
		return "The group is already there, and is unchanged. A worker that creates its group at start-up ignores this error."
	case has("NOGROUP"):
		return "The stream or the group does not exist. XGROUP CREATE key group 0 MKSTREAM makes both."
	case has("WRONGTYPE"):
		return "The key holds another type. TYPE key says which."
	case has("equal or smaller than the target stream top item"):
		return fmt.Sprintf("IDs only go up, and %s has reached %s. Use * to let Redis choose.", word(x.args[1]), x.peek("XINFO", "STREAM", x.args[1]).Field("last-generated-id").Str)
	case has("Invalid stream ID"):
		return "An ID is two numbers, as in 1700000000000-0. " + usage(spec)
	case has("EXECABORT"):
		return "A command was refused while it was being queued, so none of them ran."
	case has("allowed in this context"):
		return "A subscribed connection only listens. Send as another sender, or UNSUBSCRIBE first."
	}
	return ""
}

func usage(spec *command.Spec) string {
	name := strings.TrimSpace(spec.Name + " " + spec.Sub)
	for _, syntax := range command.Syntaxes() {
		if syntax.Name == name {
			return strings.TrimSpace("It takes: " + name + " " + syntax.Args)
		}
	}
	return ""
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// word writes a name so that it cannot be taken for part of the sentence.
func word(name string) string { return resp.Join([]string{resp.Abridge(name, 60)}) }

// count picks the phrase for one or for n, and puts the number before it.
func count[T int | int64](n T, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func entries[T int | int64](n T) string { return count(n, "entry", "entries") }

func (x exchange) has(option string, from int) bool {
	for _, arg := range x.args[min(from, len(x.args)):] {
		if command.Option(arg) == option {
			return true
		}
	}
	return false
}

func always(sentence string) func(exchange) string { return func(exchange) string { return sentence } }
