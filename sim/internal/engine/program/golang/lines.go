package golang

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// findRequests notes the lines at which a fault could strike. A request has the line at which its statement starts.
func (c *checked) findRequests(code *program.Code) {
	for _, file := range c.own {
		ast.PreorderStack(file, nil, func(n ast.Node, around []ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && id.Name == "work" && c.isGiven(c.info.Uses[id]) {
				code.Works = true
			}
			if call, ok := n.(*ast.CallExpr); ok && c.makesRequest(typeutil.Callee(c.info, call)) {
				if statement := statementOf(around); statement != nil {
					code.RequestLines = append(code.RequestLines, c.line(statement.Pos()))
				}
			}
			return true
		})
	}
	slices.Sort(code.RequestLines)
	code.RequestLines = slices.Compact(code.RequestLines)
}

// statementOf returns the innermost of some nodes that gives its line to what is in it, or nil.
func statementOf(around []ast.Node) ast.Node {
	for i := len(around) - 1; i > 0; i-- {
		switch around[i].(type) {
		case *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			if _, isIf := around[i].(*ast.IfStmt); isIf || listOf(around[i-1]) != nil {
				return around[i]
			}
		}
	}
	return nil
}

func (c *checked) makesRequest(callee types.Object) bool {
	function, ok := callee.(*types.Func)
	if !ok {
		return false
	}
	switch path, owner := receiverOf(function); {
	case path == labPath:
		return owner == "Database" && function.Name() != "Begin" || function.Name() == "Commit"
	case path != redisPath:
		return c.isGiven(function)
	case owner == "Pipeliner":
		return function.Name() == "Exec"
	default:
		return slices.Contains([]string{"Client", "Tx", "Cmdable", "Script"}, owner) && takesContext(function.Signature())
	}
}

func takesContext(signature *types.Signature) bool {
	if signature.Params().Len() == 0 {
		return false
	}
	path, name := nameOf(signature.Params().At(0).Type())
	return path == "context" && name == "Context"
}
