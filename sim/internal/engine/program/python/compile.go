// Package python runs programs in a subset of Python, which is Starlark with redis-py's methods.
package python

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// fileName marks a program's own frames in a Starlark call stack.
const fileName = "program"

var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// Globals are the names that every program has.
var Globals = []string{"r", "me", "sleep", "work", "attempt"}

// extras are names that every program has too, but that an actor's vars may take over.
var extras = []string{"accept", "db", "json"}

// Compile checks a program that may use vars besides the Globals. Its error is an *Error.
func Compile(source string, vars []string) (*program.Code, error) {
	known := func(name string) bool { return slices.Contains(slices.Concat(Globals, extras, vars), name) }
	file, code, err := starlark.SourceProgramOptions(dialect, fileName, source, known)
	if err != nil {
		return nil, explain(err, source)
	}
	if code.NumLoads() > 0 {
		_, pos := code.Load(0)
		return nil, errorAt(pos, "programs cannot load modules; "+given)
	}
	if err := checkMethods(file); err != nil {
		return nil, err
	}
	compiled := &program.Code{Start: func(env program.Env) program.Process { return start(code, env) }}
	findRequests(file, compiled)
	return compiled, nil
}

func errorAt(pos syntax.Position, msg string) *program.Error {
	return &program.Error{Line: int(pos.Line), Col: int(pos.Col), Msg: msg}
}

// checkMethods finds a mistyped r.method now, since the branch that calls it
// may run only after a rare fault.
func checkMethods(file *syntax.File) error {
	var found error
	for _, stmt := range file.Stmts {
		syntax.Walk(stmt, func(n syntax.Node) bool {
			dot, ok := n.(*syntax.DotExpr)
			if !ok || found != nil {
				return found == nil
			}
			if id, ok := dot.X.(*syntax.Ident); ok && id.Name == "r" && predeclared(id) {
				if _, err := (&client{}).Attr(dot.Name.Name); err != nil {
					found = errorAt(dot.Name.NamePos, err.Error())
				}
			}
			return true
		})
	}
	return found
}

func predeclared(id *syntax.Ident) bool {
	binding, ok := id.Binding.(*resolve.Binding)
	return ok && binding.Scope == resolve.Predeclared
}

const given = "r, me, sleep, work, attempt, accept, db and json are already there"

// pythonisms is the Python that Starlark lacks, with what to write instead.
var pythonisms = []struct {
	pattern *regexp.Regexp
	advice  string
}{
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
	{regexp.MustCompile(`[\w)\]]\s*\*\*`), "programs have no `**`; multiply, or write `1 << n` for a power of two"},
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
		return s[:1] + strings.Repeat(" ", len([]rune(s))-1)
	})
	for _, p := range pythonisms {
		if at := p.pattern.FindStringIndex(code); at != nil {
			return &program.Error{Line: e.Line, Col: at[0] + 1, Msg: p.advice}
		}
	}
	switch {
	case strings.Contains(e.Msg, "does not associate"):
		e.Msg = "programs have no chained comparisons; write `a < b and b < c`"
	case strings.HasPrefix(e.Msg, "undefined: ") && !strings.Contains(e.Msg, "did you mean"):
		e.Msg += "; assign it first, or give it in the actor's `vars`"
	case e.Msg == "got newline, want ':'":
		e.Msg = "this line needs a `:` at its end"
	case strings.Contains(e.Msg, "indent"):
		e.Msg += "; check this line's indentation"
	case strings.HasPrefix(e.Msg, "got "):
		e.Msg += "; look for a missing bracket, comma or quote just before"
	}
	return e
}
