package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

// replaceWaits rewrites whatever would wait on the wall's clock, write to the terminal, or come in a random order.
func (c *checked) replaceWaits(root ast.Node) {
	chosen := map[ast.Node]bool{} // the operations of a select, which wait as one
	astutil.Apply(root, func(cursor *astutil.Cursor) bool {
		if clause, ok := cursor.Node().(*ast.CommClause); ok && clause.Comm != nil {
			chosen[operationOf(clause)] = true
		}
		return true
	}, func(cursor *astutil.Cursor) bool {
		if !chosen[cursor.Node()] {
			c.replaceWait(cursor)
		}
		return true
	})
}

func (c *checked) replaceWait(cursor *astutil.Cursor) {
	switch n := cursor.Node().(type) {
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			n.X = inGeneric("Ready", n.X)
		}
	case *ast.SendStmt:
		n.Chan = inGeneric("Room", n.Chan)
	case *ast.SelectStmt:
		cursor.Replace(switchFor(n))
	case *ast.RangeStmt:
		switch coreType(c.info.TypeOf(n.X)).(type) {
		case *types.Map:
			n.X = inGeneric("Entries", n.X)
		case *types.Chan:
			n.X = inGeneric("Received", n.X)
		}
	case *ast.CallExpr:
		c.orderFields(n)
	case *ast.Ident:
		// The tree is only printed from here on, so a name may be any text.
		switch object := c.info.Uses[n]; {
		case n.Name == "vars" && c.isGiven(object):
			n.Name = "(*" + reserved + "lab.Vars())"
		case object != nil && object.Parent() == types.Universe && (n.Name == "print" || n.Name == "println"):
			n.Name = reserved + "lab.Println"
		}
	}
}

func inGeneric(name string, arg ast.Expr) *ast.CallExpr {
	return &ast.CallExpr{Fun: &ast.Ident{NamePos: arg.Pos(), Name: reserved + "generic." + name}, Args: []ast.Expr{arg}}
}

// isReceived reports whether what a loop ranges over was a channel.
func isReceived(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && types.ExprString(call.Fun) == reserved+"generic.Received"
}

// coreType is the underlying type, or that which all the types of a type parameter have.
func coreType(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Union:
		return coreType(t.Term(0).Type())
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if core := coreType(embedded); !types.IsInterface(core) {
				return core
			}
		}
	}
	return t.Underlying()
}

// operationOf returns the send or the receive of a clause.
func operationOf(clause *ast.CommClause) ast.Node {
	switch s := clause.Comm.(type) {
	case *ast.ExprStmt:
		return ast.Unparen(s.X)
	case *ast.AssignStmt:
		return ast.Unparen(s.Rhs[0])
	}
	return clause.Comm
}

// switchFor turns a select into a switch on lab.Select. Each case starts with its operation, which by then cannot block.
func switchFor(s *ast.SelectStmt) *ast.SwitchStmt {
	channels := &ast.AssignStmt{Tok: token.DEFINE}
	choice := inLab("Select", ast.NewIdent("0 == 0"))
	otherwise := &ast.CaseClause{Case: s.Pos(), Body: []ast.Stmt{&ast.ForStmt{For: s.Pos(), Body: &ast.BlockStmt{}}}} // never reached, and never left
	result := &ast.SwitchStmt{Switch: s.Pos(), Tag: choice, Body: &ast.BlockStmt{}}
	for _, statement := range s.Body.List {
		clause := statement.(*ast.CommClause)
		if clause.Comm == nil {
			otherwise.Body, choice.Args[0] = clause.Body, ast.NewIdent("0 != 0")
			continue
		}
		index := len(channels.Lhs)
		name := &ast.Ident{NamePos: clause.Pos(), Name: reserved + "channel" + strconv.Itoa(index)}
		switch operation := operationOf(clause).(type) {
		case *ast.SendStmt:
			channels.Rhs, operation.Chan = append(channels.Rhs, operation.Chan), name
			choice.Args = append(choice.Args, &ast.CompositeLit{Type: ast.NewIdent(reserved + "lab.Sending"), Elts: []ast.Expr{name}})
		case *ast.UnaryExpr:
			channels.Rhs, operation.X = append(channels.Rhs, operation.X), name
			choice.Args = append(choice.Args, name)
		}
		channels.Lhs, result.Init = append(channels.Lhs, name), channels
		body := append([]ast.Stmt{clause.Comm}, clause.Body...)
		result.Body.List = append(result.Body.List, &ast.CaseClause{Case: clause.Pos(), List: []ast.Expr{number(index)}, Body: body})
	}
	result.Body.List = append(result.Body.List, otherwise)
	return result
}

// orderFields puts in order a map that a command of go-redis would range over.
func (c *checked) orderFields(call *ast.CallExpr) {
	signature, ok := c.info.TypeOf(call.Fun).(*types.Signature)
	own := typeutil.StaticCallee(c.info, call)
	if !ok || own != nil && own.Pkg() == c.pkg || signature.Results().Len() != 1 || len(call.Args) != signature.Params().Len() || !takesContext(signature) {
		return
	}
	if path, _ := nameOf(signature.Results().At(0).Type()); path != redisPath {
		return
	}
	last := len(call.Args) - 1
	parameter := signature.Params().At(last).Type()
	_, name := nameOf(parameter)
	switch spreads := signature.Variadic() && types.IsInterface(parameter.(*types.Slice).Elem()); {
	case name == "XAddArgs":
		call.Args[last] = inLab("EntryFields", call.Args[last])
	case spreads && call.Ellipsis.IsValid():
		call.Args[last] = inLab("SpreadFields", call.Args[last])
	case spreads:
		call.Args[last] = inLab("Fields", call.Args[last])
	}
}
