package mutants

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// variant is the text of a program with one thing changed.
type variant struct{ change, source string }

// rewrites are the rules that change a part of one line. Each match gives a variant of its own.
var rewrites = []struct{ rule, pattern, with string }{
	{"drop an option", `, \w+=[^,()]+|, "(COUNT|BLOCK|CLAIM)", \d+|, "NX"`, ""},
	{"take the key from the worker", `key=[^,()]+`, "key=me"},
	{"take the key from the entry", `key=fields\["order"\]`, "key=id"},
	{"raise a limit", `([ =(][1-9]\d+)\b`, "${1}0"},
	{"change a count", `([ =(])[1-9]\b`, "${1}3"},
	{"zero a limit", `([ =(])[1-9]\d*\b`, "${1}0"},
	{"misname a key", `"(orders|orders:dlq|workers|place|busy:?|leases|retry|lock|outbox)"`, `"other-$1"`},
	{"start at the end", `"0"`, `"$$"`},
	{"read old entries for new", `">"`, `"0"`},
	{"read new entries for old", `: "0"`, `: ">"`},
	{"read with NOACK", `(r\.xreadgroup\(.*block=\d+)`, "$1, noack=True"},
	{"pop for move", `r\.blmove\(("\w+"), "\w+", (\d+)\)`, "(r.blpop($1, $2) or [0, None])[1]"},
	{"pop for look", `r\.lindex\(("\w+"), 0\)`, "r.lpop($1)"},
	{"delete for acknowledge", `r\.xack\(("\w+"), "\w+"`, "r.xdel($1"},
	{"trim for acknowledge", `r\.xack\(("\w+"), .*\)`, "r.xtrim($1, 0, False)"},
	{"delete the key for an element", `r\.lrem\(("\w+"), .*\)`, "r.delete($1)"},
	{"ignore an answer", `if (not )?((work|r\.set)\(.*\)):`, "if $1($2 or True):"},
	{"ignore an error", `^( *)(r\.(xack|xadd|lrem|set|delete))\(`, "${1}attempt($2, "},
	{"let an error through", `attempt\(([\w.]+), `, "$1("},
	{"take out of its MULTI", `both\.(lrem|rpush|execute_command)`, "r.$1"},
	{"take out of its commit", `both\.(put)`, "db.$1"},
	{"take out of its commit", `both\.(accept)`, "$1"},
	{"drop a MULTI", `pipeline\(\)`, "pipeline(transaction=False)"},
	{"go round once", `while True`, "for once in [1]"},
}

var makesRequest = regexp.MustCompile(`\b(r|db|both)\.\w+[(,]|\b(work|sleep)\(`)

// variants applies every rule to a program, wherever it fits.
func variants(source string) (all []variant) {
	lines := strings.Split(source, "\n")
	add := func(rule string, line int, changed ...[]string) {
		all = append(all, variant{fmt.Sprintf("line %d, %s", line+1, rule), strings.Join(slices.Concat(changed...), "\n")})
	}
	for _, rewrite := range rewrites {
		pattern := regexp.MustCompile(rewrite.pattern)
		for i, line := range lines {
			for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
				with := string(pattern.ExpandString(nil, rewrite.with, line, match))
				add(rewrite.rule, i, lines[:i], []string{line[:match[0]] + with + line[match[1]:]}, lines[i+1:])
			}
		}
	}
	previous := -1
	for i, line := range lines {
		if !makesRequest.MatchString(line) {
			continue
		}
		end, nothing := endOfStatement(lines, i), []string{indentOf(line) + "pass"}
		add("drop a request", i, lines[:i], nothing, lines[end:])
		if previous >= 0 {
			moved := reindent(lines[i:end], indentOf(lines[previous]))
			add("swap with the request before", i, lines[:previous], moved, lines[previous:i], nothing, lines[end:])
		}
		previous = i
	}
	return all
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " "))] }

// endOfStatement returns the first line after a statement and its block.
func endOfStatement(lines []string, first int) int {
	end := first + 1
	for end < len(lines) && len(indentOf(lines[end])) > len(indentOf(lines[first])) {
		end++
	}
	return end
}

func reindent(statement []string, indent string) (lines []string) {
	for _, line := range statement {
		lines = append(lines, indent+strings.TrimPrefix(line, indentOf(statement[0])))
	}
	return lines
}
