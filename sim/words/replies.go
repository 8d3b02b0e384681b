package words

import (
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

// An explainer gives the sentence for one command's reply, or "".
type explainer func(exchange) string

// Reply says in one plain sentence what the reply that a command has just had means, or returns "" if it
// speaks for itself. Whatever it says of Redis's state is read back with peek, and never assumed.
func Reply(args []string, reply resp.Value, peek func(args ...string) resp.Value) string {
	x := exchange{args, reply, peek}
	spec := command.Find(args)
	switch {
	case slices.ContainsFunc(args, typographic):
		return "The line has a curly quote, a long dash or a no-break space, which Redis takes as plain text. If it was pasted, type that character again."
	case reply.IsError():
		return explainError(x, spec)
	case spec == nil:
		return ""
	case reply.Kind == resp.KindStatus && reply.Str == "QUEUED":
		return "Nothing has run yet: the command waits for EXEC."
	}
	for _, table := range []map[string]explainer{streamReplies, otherReplies} {
		if explain := table[typedName(spec)]; explain != nil {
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
	if name := command.Upper(args[0]); name == "WAIT" || name == "WAITAOF" {
		return say("The writes of this connection have not got that far yet, so {command} waits. Move the clock, or hang up with Ctrl-C.", "command", name)
	}
	return say("Nothing to read yet, so {command} waits. Add something as another sender, move the clock, or hang up with Ctrl-C.",
		"command", command.Upper(args[0]))
}

// explainError knows Redis's errors by their texts, which are all that the protocol gives.
func explainError(x exchange, spec *command.Spec) string {
	has := func(text string) bool { return strings.Contains(x.reply.Str, text) }
	switch {
	case has("unknown command"):
		if near := spell.Nearest(x.args[0], command.Names()); near != "" {
			return say(`Did you mean "{command}"?`, "command", near)
		}
		return "Type a letter and press Tab to see the commands."
	case spec == nil:
		return ""
	case has("wrong number of arguments"), has("syntax error"), has("Unbalanced"):
		if syntax := syntaxOf(spec); syntax != "" {
			return say("It takes: {syntax}", "syntax", syntax)
		}
	case has("BUSYGROUP"):
		return "The group is already there, and is unchanged. A worker that creates its group at start-up ignores this error."
	case has("NOGROUP"):
		return "The stream or the group does not exist. XGROUP CREATE key group 0 MKSTREAM makes both."
	case has("WRONGTYPE"):
		return "The key holds another type. TYPE key says which."
	case has("equal or smaller than the target stream top item"):
		last := x.peek("XINFO", "STREAM", x.args[1]).Field("last-generated-id").Str
		return say("IDs only go up, and {stream} has reached {id}. Use * to let Redis choose.", "stream", quoted(x.args[1]), "id", last)
	case has("Invalid stream ID"):
		return say("An ID is two numbers, as in 1700000000000-0. It takes: {syntax}", "syntax", syntaxOf(spec))
	case has("OOM command not allowed"):
		return "Redis is full, and refuses whatever could take more memory. Reads, XACK, XTRIM and deletions still work."
	case has("NOREPLICAS"):
		return "min-replicas-to-write is not met, so Redis refuses every write. XREADGROUP and XACK are writes too."
	case has("NOSCRIPT"):
		return "Redis keeps scripts only in memory, and forgets them when it stops. Send the script itself with EVAL or SCRIPT LOAD."
	case has("EXECABORT"):
		return "A command was refused while it was being queued, so none of them ran."
	case has("allowed in this context"):
		return "A subscribed connection only listens. Send as another sender, or UNSUBSCRIBE first."
	}
	return ""
}

// typedName is a command's name with its subcommand, if it has one.
func typedName(spec *command.Spec) string { return strings.TrimSpace(spec.Name + " " + spec.Sub) }

// syntaxOf returns "" for a command that lacks its subcommand.
func syntaxOf(spec *command.Spec) string {
	name := typedName(spec)
	for _, syntax := range command.Syntaxes() {
		if syntax.Name == name {
			return strings.TrimSpace(name + " " + syntax.Args)
		}
	}
	return ""
}

// quoted writes a name so that it cannot be taken for part of the sentence.
func quoted(name string) string { return resp.Join([]string{resp.Abridge(name, 60)}) }

// hasOption reports whether an option is among the arguments from an index on.
func (x exchange) hasOption(option string, from int) bool {
	for _, arg := range x.args[min(from, len(x.args)):] {
		if command.Option(arg) == option {
			return true
		}
	}
	return false
}

// sayCount is say for a sentence that depends on a number, which is its part {n}.
func sayCount[T int | int64](n T, one, many string, parts ...any) string {
	sentence := many
	if n == 1 {
		sentence = one
	}
	return say(sentence, append(parts, "n", n)...)
}

func always(sentence string) explainer { return func(exchange) string { return sentence } }

// yesOrNo is for a command that replies 1 or 0.
func yesOrNo(yes, no string) explainer {
	return func(x exchange) string {
		if x.reply.Int > 0 {
			return yes
		}
		return no
	}
}

// counting is for a command that replies with a number, which is the part {n}.
func counting(one, many string) explainer {
	return func(x exchange) string { return sayCount(x.reply.Int, one, many) }
}
