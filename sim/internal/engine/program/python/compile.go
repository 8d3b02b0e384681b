// Package python runs programs in a subset of Python, which is Starlark with redis-py's methods.
package python

import (
	"cmp"
	"slices"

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
	addBuiltins()
	known := func(name string) bool { return slices.Contains(slices.Concat(Globals, extras, vars), name) }
	file, code, err := starlark.SourceProgramOptions(dialect, fileName, translate(source), known)
	if err != nil {
		return nil, explain(err, source)
	}
	if code.NumLoads() > 0 {
		_, pos := code.Load(0)
		return nil, errorAt(pos, "programs cannot load modules; "+given)
	}
	if err := cmp.Or(checkMethods(file), checkTypeTests(file)); err != nil {
		return nil, err
	}
	compiled := &program.Code{Start: func(env program.Env) program.Process { return advised{start(code, env)} }}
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

// checkTypeTests finds `type(x) == str`, which would be false without a word, since Starlark's type returns a name.
func checkTypeTests(file *syntax.File) (found error) {
	syntax.Walk(file, func(n syntax.Node) bool {
		if test, ok := n.(*syntax.BinaryExpr); ok && found == nil && (test.Op == syntax.EQL || test.Op == syntax.NEQ) {
			if call, ok := test.X.(*syntax.CallExpr); ok && universal(call.Fn) == "type" && universal(test.Y) != "" {
				found = errorAt(test.OpPos, "`type` returns a name here; write `isinstance(value, "+universal(test.Y)+")`")
			}
		}
		return found == nil
	})
	return found
}

// universal returns the name of one of Starlark's own functions, or else "".
func universal(n syntax.Node) string {
	if id, ok := n.(*syntax.Ident); ok {
		binding, _ := id.Binding.(*resolve.Binding)
		if _, isFunction := starlark.Universe[id.Name].(*starlark.Builtin); isFunction && binding != nil && binding.Scope == resolve.Universal {
			return id.Name
		}
	}
	return ""
}

func predeclared(id *syntax.Ident) bool {
	binding, ok := id.Binding.(*resolve.Binding)
	return ok && binding.Scope == resolve.Predeclared
}
