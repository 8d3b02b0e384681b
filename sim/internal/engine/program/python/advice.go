package python

import (
	"errors"
	"regexp"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

const given = "r, me, sleep, work, attempt, accept, db and json are already there"

// instead has what to write for a name of Python's, or of its modules, that programs lack.
var instead = map[string]string{
	"time":        "programs have no module `time`; wait with `sleep(seconds)`, and get Redis's clock from `r.time()`",
	"datetime":    "programs have no module `datetime`; `r.time()` gives Redis's clock, in seconds and microseconds",
	"random":      "programs have no module `random`, since every run is the same; work a value out from `me` or from an ID",
	"uuid":        "programs have no module `uuid`, since every run is the same; use `me`, an ID or `r.incr(key)`",
	"redis":       "programs have no module `redis`; `r` is already there, and `attempt` returns its errors",
	"os":          "programs have no module `os`; the worker's name is `me`",
	"sys":         "programs have no module `sys`; end with `fail(\"why\")`, or let the program reach its last line",
	"logging":     "programs have no module `logging`; use `print`",
	"collections": "programs have no module `collections`; use a dict, with `d.get(key, 0)` or `d.setdefault(key, [])`",
	"typing":      "type hints need no `import` here; remove this line",
	"math":        "`math` is already there; remove this line, and write `math.ceil(x)` in full",
	"json":        "`json` is already there; remove this line, and write `json.loads(text)` in full",
	"exit":        "programs have no `exit`; end with `fail(\"why\")`, or let the program reach its last line",
	"iter":        "programs have no `iter`; use a `for` loop, or `list(items)[0]` for the first item",
	"next":        "`next` takes only a generator expression here, as in `next((x for x in items), None)`; or write `items[0]`",
	"frozenset":   "programs have no `frozenset`; use `set`, or a `tuple`",
	"format":      "programs have no function `format`; write `\"%s\" % value`",
	"open":        "programs have no files; keep data in Redis, or in `db`",
	"input":       "programs have no `input`; read from Redis",
}

var imported = regexp.MustCompile(`^\s*(?:from|import)\s+(\w+)`)

// advice is what to say of a text that matches a pattern.
type advice struct {
	pattern *regexp.Regexp
	text    string
}

// pythonisms is the Python that Starlark lacks, with what to write instead. Their patterns are for the line with the mistake.
var pythonisms = []advice{
	{regexp.MustCompile(`\b(try|except|finally)\b`), "programs have no `try`; write `value, error = attempt(r.method, arguments…)`"},
	{regexp.MustCompile(`\bclass\b`), "programs have no `class`; use functions and a dict"},
	{regexp.MustCompile(`\b(from|import)\b`), "programs have no `import`; " + given},
	{regexp.MustCompile(`\bis\b`), "programs have no `is`; write `== None` or `!= None`"},
	{regexp.MustCompile(`\bwith\b`), "programs have no `with`; write `pipe = r.pipeline()`, and `pipe.execute()` at the end"},
	{regexp.MustCompile(`\braise\b`), "programs have no `raise`; write `fail(\"why\")`"},
	{regexp.MustCompile(`\bdel\b`), "programs have no `del`; write `d.pop(key)`"},
	{regexp.MustCompile(`\b(global|nonlocal)\b`), "programs have no `global`; keep the value in a dict, as in `state[\"n\"] += 1`"},
	{regexp.MustCompile(`\bassert\b`), "programs have no `assert`; write `if not condition: fail(\"why\")`"},
	{regexp.MustCompile(`\b(yield|async|await)\b`), "programs have no generators or coroutines; use a plain function"},
	{regexp.MustCompile(`\b[fF]["']`), "programs have no f-strings; write `\"order-%s\" % n` or `\"order-{}\".format(n)`"},
	{regexp.MustCompile(`[\w)\]]\s*\*\*`), "programs have no `**`; write `pow(base, n)`, or `1 << n` for a power of two"},
	{regexp.MustCompile(`:=`), "programs have no `:=`; assign on a line of its own, before this one"},
	{regexp.MustCompile(`^\s*@`), "programs have no decorators; after the function, write `name = decorator(name)`"},
	{regexp.MustCompile(`^\s*match\s+\w.*:\s*$`), "programs have no `match`; use `if` and `elif`"},
	{regexp.MustCompile(`(^|:)\s*\.\.\.\s*$`), "programs have no `...`; write `pass`"},
	{regexp.MustCompile(`\{\s*\*\*`), "programs have no `{**a, **b}`; write `a | b`"},
}

// byMessage is more of it. These patterns are for the compiler's message, then a newline, and then the line.
var byMessage = []advice{
	{regexp.MustCompile(`does not associate`), "programs have no chained comparisons; write `a < b and b < c`"},
	{regexp.MustCompile(`^got else.*\n\s*else\s*:`), "this `else` has no `if` at its indentation; a loop has no `else` here, so set a flag before its `break`"},
	{regexp.MustCompile(`^got for.*\n.*\(`), "a generator expression cannot stand here; make it a list, as in `[x for x in items]`"},
	{regexp.MustCompile(`^got '\*{1,2}'.*\n(.*[\[({,]|\s*(for)?)\s*\*`), "`*` unpacks only in a call here; write `first, rest = items[0], items[1:]`, `a + b` for lists, or `a | b` for dicts"},
	{regexp.MustCompile(`^got '='.*\n[^=(]*=\s*[\w\[\]"' ]+=[^=]`), "programs have no `a = b = value`; assign each on a line of its own"},
	{regexp.MustCompile(`^got string literal.*\n\s*(.*["'] *\s)?["']`), "a comma is missing before this text, or else a `+`, since texts side by side are not joined here"},
	{regexp.MustCompile(`^can't assign to slice`), "programs cannot assign to a slice; build a new list, as in `items = items[:1] + more`"},
}

// atRunTime is the Python that fails only when it runs. The patterns are for the interpreter's message.
var atRunTime = []advice{
	{regexp.MustCompile(`string has no \.(decode|encode) `), "replies and commands are text already, so leave that call out"},
	{regexp.MustCompile(`list has no \.sort `), "write `items = sorted(items)`"},
	{regexp.MustCompile(`list has no \.reverse `), "write `items = items[::-1]`"},
	{regexp.MustCompile(`(list|tuple) has no \.count `), "write `len([x for x in items if x == value])`"},
	{regexp.MustCompile(`has no \.copy `), "copy with `list(items)`, `dict(items)` or `set(items)`"},
	{regexp.MustCompile(`has no \.fromkeys `), "write `{key: value for key in keys}`"},
	{regexp.MustCompile(`module has no \.inf `), "write `float(\"inf\")`"},
	{regexp.MustCompile(`string has no \.(zfill|rjust|ljust) |unknown conversion %[-.\d]|format spec`), "text has no widths or precisions here; pad with `\"0\" * (width - len(text)) + text`, or use `round`"},
	{regexp.MustCompile(`string value is not iterable|got string, want iterable|not iterable: string`), "for the characters of a text, write `text.elems()`"},
	{regexp.MustCompile(`^(min|max): unexpected keyword argument "?default`), "write `max(items or [default])`"},
	{regexp.MustCompile(`^print: unexpected keyword`), "each `print` is one line of the log, so leave it out"},
	{regexp.MustCompile(`unexpected keyword arguments$`), "give them by position, without their names"},
	{regexp.MustCompile(`during iteration`), "loop over a copy, as in `for x in list(items):`"},
	{regexp.MustCompile(`unknown binary op: (bool [-+*] \w+|\w+ [-+*] bool)`), "a bool is no number here; write `int(flag)`"},
}

// advised is a process whose mistakes say what to write, where that is known.
type advised struct{ *process }

func (p advised) Err() error {
	if mistake, ok := errors.AsType[*program.Error](p.err); ok {
		message, _, _ := strings.Cut(mistake.Msg, "; ")
		for _, a := range atRunTime {
			if a.pattern.MatchString(message) {
				return &program.Error{Line: mistake.Line, Col: mistake.Col, Msg: message + "; " + a.text}
			}
		}
	}
	return p.err
}

var literalOrComment = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|#.*`)

// explain turns a syntax or name error into one that says what to write.
func explain(err error, source string) *program.Error {
	var syntaxErr syntax.Error
	var nameErrs resolve.ErrorList
	e := &program.Error{Line: 1, Col: 1, Msg: err.Error()}
	switch {
	case errors.As(err, &syntaxErr):
		e = errorAt(syntaxErr.Pos, syntaxErr.Msg)
	case errors.As(err, &nameErrs):
		e = errorAt(nameErrs[0].Pos, nameErrs[0].Msg)
	}
	lines := strings.Split(source, "\n")
	// An error at a line's end is reported at the start of the next.
	if e.Line > 1 && (e.Line > len(lines) || e.Col == 1 && strings.HasPrefix(e.Msg, "got newline")) {
		e.Line = min(e.Line-1, len(lines))
		e.Col = len([]rune(lines[e.Line-1])) + 1
	}
	code := literalOrComment.ReplaceAllStringFunc(lines[e.Line-1], func(s string) string {
		return strings.Replace(s[:1], "#", " ", 1) + strings.Repeat(" ", len([]rune(s))-1)
	})
	if module := imported.FindStringSubmatch(code); module != nil && instead[module[1]] != "" {
		return &program.Error{Line: e.Line, Col: 1, Msg: instead[module[1]]}
	}
	for _, p := range pythonisms {
		if at := p.pattern.FindStringIndex(code); at != nil {
			return &program.Error{Line: e.Line, Col: at[0] + 1, Msg: p.text}
		}
	}
	for _, p := range byMessage {
		if p.pattern.MatchString(e.Msg + "\n" + code) {
			return &program.Error{Line: e.Line, Col: e.Col, Msg: p.text}
		}
	}
	undefined, _, _ := strings.Cut(strings.TrimPrefix(e.Msg, "undefined: "), " ")
	switch {
	case instead[undefined] != "":
		e.Msg = instead[undefined]
	case strings.HasPrefix(e.Msg, "undefined: ") && !strings.Contains(e.Msg, "did you mean"):
		e.Msg += "; assign it first, or give it in the actor's `vars`"
	case e.Msg == "got newline, want ':'", e.Msg == "got end of file, want ':'":
		e.Msg = "this line needs a `:` at its end"
	case strings.Contains(e.Msg, "indent"):
		e.Msg += "; check this line's indentation"
	case strings.HasPrefix(e.Msg, "got "):
		e.Msg += "; look for a missing bracket, comma or quote just before"
	}
	return e
}
