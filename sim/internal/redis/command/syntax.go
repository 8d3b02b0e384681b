package command

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Syntax says how an offered command or subcommand is written.
type Syntax struct {
	Name    string // "XACK" or "XGROUP CREATE"
	Args    string // as in redis-cli's hints: "key group id [id ...]"
	Summary string
}

//go:embed syntax.txt
var syntaxFile string

// documented is a Syntax with the heading that it has in the file.
type documented struct {
	Syntax
	group string
}

var documentation = sync.OnceValue(func() []documented {
	var rows []documented
	var group string
	for line := range strings.Lines(syntaxFile) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			group = heading
		} else if name, rest, ok := strings.Cut(line, ":"); ok {
			args, summary, _ := strings.Cut(rest, " -- ")
			rows = append(rows, documented{Syntax{name, strings.TrimSpace(args), summary}, group})
		}
	}
	slices.SortFunc(rows, func(a, b documented) int { return strings.Compare(a.Name, b.Name) })
	return rows
})

// Syntaxes returns a row for each offered command and subcommand, sorted by name.
func Syntaxes() []Syntax {
	var rows []Syntax
	for _, row := range documentation() {
		rows = append(rows, row.Syntax)
	}
	return rows
}

// Help returns the reply to the HELP subcommand of a command.
func Help(name string) resp.Value {
	lines := []resp.Value{resp.Status(name + " has these subcommands:")}
	for _, row := range documentation() {
		if strings.HasPrefix(row.Name, name+" ") {
			lines = append(lines, resp.Status(strings.TrimSpace(row.Name+" "+row.Args)), resp.Status("    "+row.Summary))
		}
	}
	return resp.Array(lines...)
}

// argument is a node of the tree that COMMAND DOCS gives and redis-cli makes its hints from.
type argument struct {
	name     string
	kind     string // key, string, pure-token, oneof or block
	parts    []argument
	optional bool
	multiple bool
}

// parseArguments reads the notation of Syntax.Args.
func parseArguments(notation string) []argument {
	words := strings.Fields(strings.NewReplacer("[", " [ ", "]", " ] ").Replace(notation))
	return parseSequence(words)
}

func parseSequence(words []string) []argument {
	var args []argument
	for i := 0; i < len(words); i++ {
		if words[i] != "[" {
			args = append(args, parseWord(words[i]))
			continue
		}
		inner := bracketed(words[i:])
		i += len(inner) + 1
		if repeated := len(inner) - 1; inner[repeated] == "..." {
			start := len(args) - repeated
			group := join("block", slices.Clone(args[start:]))
			group.multiple = true
			args = append(args[:start], group)
		} else {
			group := parseGroup(inner)
			group.optional = true
			args = append(args, group)
		}
	}
	return args
}

// bracketed returns the words between the opening bracket and its partner.
func bracketed(words []string) []string {
	for i, depth := 0, 0; ; i++ {
		switch words[i] {
		case "[":
			depth++
		case "]":
			depth--
			if depth == 0 {
				return words[1:i]
			}
		}
	}
}

// parseGroup reads the inside of brackets. A bar joins single words, unless one
// follows a value: "EX seconds|PX milliseconds" is a choice between phrases.
func parseGroup(words []string) argument {
	phrases := slices.ContainsFunc(words, func(word string) bool {
		before, _, barred := strings.Cut(word, "|")
		return barred && before != Upper(before)
	})
	if !phrases {
		return join("block", parseSequence(words))
	}
	var choices []argument
	for phrase := range strings.SplitSeq(strings.Join(words, " "), "|") {
		choices = append(choices, join("block", parseSequence(strings.Fields(phrase))))
	}
	return join("oneof", choices)
}

func parseWord(word string) argument {
	var choices []argument
	for name := range strings.SplitSeq(word, "|") {
		kind := "string"
		switch name {
		case Upper(name):
			kind = "pure-token"
		case "key":
			kind = "key"
		}
		choices = append(choices, argument{name: name, kind: kind})
	}
	return join("oneof", choices)
}

func join(kind string, parts []argument) argument {
	if len(parts) == 1 {
		return parts[0]
	}
	return argument{name: parts[0].name + "-" + kind, kind: kind, parts: parts}
}
