package python

import (
	"slices"

	"go.starlark.net/syntax"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// findRequests notes the lines at which a fault could strike, so that a report can say which of them no run reached.
func findRequests(file *syntax.File, p *program.Code) {
	syntax.Walk(file, func(n syntax.Node) bool {
		if isGlobal(n, "work") {
			p.Works = true
		}
		call, ok := n.(*syntax.CallExpr)
		if !ok {
			return true
		}
		called := call.Fn
		if isGlobal(called, "attempt") && len(call.Args) > 0 {
			called = call.Args[0]
		}
		if makesRequest(called) {
			p.RequestLines = append(p.RequestLines, int(call.Lparen.Line))
		}
		return true
	})
	slices.Sort(p.RequestLines)
	p.RequestLines = slices.Compact(p.RequestLines)
}

func makesRequest(called syntax.Expr) bool {
	dot, ok := called.(*syntax.DotExpr)
	if !ok {
		return isGlobal(called, "work") || isGlobal(called, "accept")
	}
	switch dot.Name.Name {
	case "execute", "commit":
		return true
	case "pipeline", "pubsub", "transaction":
		return false
	}
	return isGlobal(dot.X, "r") || isGlobal(dot.X, "db")
}

func isGlobal(n syntax.Node, name string) bool {
	id, ok := n.(*syntax.Ident)
	return ok && id.Name == name && predeclared(id)
}
