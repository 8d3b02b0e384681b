package golang

import (
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// rewrite returns the program as the interpreter is to run it, as one file. It uses up the syntax trees.
func (c *checked) rewrite() string {
	var text strings.Builder
	fmt.Fprintf(&text, "package main\nimport acklab_lab %q\nimport acklab_generic %q\n", labPath, genericPath)
	for _, line := range c.importLines() {
		fmt.Fprintln(&text, line)
	}
	text.WriteString(given + "func _() { acklab_generic.Ready(0) }\n")
	enclosing := 0
	for _, decl := range c.declarations() {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
			continue
		}
		c.replaceWaits(decl)
		for _, f := range c.functionsIn(decl) {
			if f.hasClosures {
				enclosing++
				f.number = enclosing
			}
			f.follow()
		}
		if err := printer.Fprint(&text, token.NewFileSet(), decl); err != nil {
			panic(err)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func (c *checked) importLines() (lines []string) {
	for _, file := range c.own {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			name := packageName(path)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			lines = append(lines, fmt.Sprintf("import %s %q", name, path))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// function is one of a program's, which is to tell package lab of each statement and variable.
type function struct {
	*checked
	body        *ast.BlockStmt
	parameters  []*ast.FieldList
	statements  []ast.Stmt // all that are in it, but not those of its closures
	hasClosures bool
	number      int // as for lab.Enter
	slots       int
}

func (c *checked) functionsIn(root ast.Node) (all []*function) {
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			all = append(all, &function{checked: c, body: n.Body, parameters: []*ast.FieldList{n.Recv, n.Type.Params, n.Type.Results}})
		case *ast.FuncLit:
			all = append(all, &function{checked: c, body: n.Body, parameters: []*ast.FieldList{n.Type.Params, n.Type.Results}})
		}
	}
	for _, f := range all {
		ast.Inspect(f.body, func(n ast.Node) bool {
			if statement, ok := n.(ast.Stmt); ok {
				f.statements = append(f.statements, statement)
			}
			_, isClosure := n.(*ast.FuncLit)
			f.hasClosures = f.hasClosures || isClosure
			return !isClosure
		})
	}
	return all
}

const frame = reserved + "frame"

func (f *function) follow() {
	for _, statement := range f.statements {
		if list := listOf(statement); list != nil {
			*list = f.followList(*list)
		}
	}
	for _, statement := range f.statements {
		f.followHead(statement)
	}
	var seen []ast.Stmt
	for _, fields := range f.parameters {
		if fields != nil {
			seen = append(seen, f.see(fields)...)
		}
	}
	enter := inLab("Enter", number(f.line(f.body.Pos())), number(f.slots), number(f.number))
	prepend(f.body, append([]ast.Stmt{
		&ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent(frame)}, Tok: token.DEFINE, Rhs: []ast.Expr{enter}},
		&ast.DeferStmt{Call: inLab("Leave", ast.NewIdent(frame))},
	}, seen...))
}

// listOf returns the statements of a block or a clause, or nil.
func listOf(n ast.Node) *[]ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return &n.List
	case *ast.CaseClause:
		return &n.Body
	}
	return nil
}

func prepend(block ast.Node, statements []ast.Stmt) {
	list := listOf(block)
	*list = slices.Concat(statements, *list)
}

func (f *function) followList(list []ast.Stmt) (followed []ast.Stmt) {
	for _, statement := range list {
		inner := statement
		for label, ok := inner.(*ast.LabeledStmt); ok; label, ok = inner.(*ast.LabeledStmt) {
			inner = label.Stmt
			if jump, ok := inner.(*ast.BranchStmt); ok && jump.Tok == token.GOTO { // which may be a loop by itself
				label.Stmt = &ast.BlockStmt{List: []ast.Stmt{f.at(jump), jump}}
			}
		}
		if _, isClause := inner.(*ast.CaseClause); isClause {
			return list
		}
		followed = append(followed, f.at(inner))
		if loop, ok := inner.(*ast.RangeStmt); ok && !isReceived(loop.X) {
			slot := f.newSlot()
			followed = append(followed, tell("See", slot, ast.NewIdent("nil")))
			defer prepend(loop.Body, []ast.Stmt{tell("Turn", slot)})
		}
		followed = append(followed, statement)
		switch inner.(type) {
		case *ast.AssignStmt, *ast.DeclStmt:
			followed = append(followed, f.see(inner)...)
		case *ast.DeferStmt:
			followed = append(followed, &ast.DeferStmt{Call: f.at(inner).X.(*ast.CallExpr)})
		}
	}
	return followed
}

// followHead deals with the parts of a statement that are in no list, such as the variables and the condition of a loop.
func (f *function) followHead(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.IfStmt:
		seen := f.see(s.Init)
		prepend(s.Body, seen)
		if next, ok := s.Else.(*ast.IfStmt); ok {
			s.Else = &ast.BlockStmt{List: []ast.Stmt{f.at(next), next}}
		}
		if s.Else != nil {
			prepend(s.Else, seen)
		}
	case *ast.ForStmt:
		prepend(s.Body, f.see(s.Init))
		s.Body.List = append(s.Body.List, f.at(s))
	case *ast.RangeStmt:
		prepend(s.Body, f.see(s.Key, s.Value))
		s.Body.List = append(s.Body.List, f.at(s))
	case *ast.SwitchStmt:
		seen := f.see(s.Init)
		for _, clause := range s.Body.List {
			prepend(clause, seen)
		}
	}
}

func (f *function) at(n ast.Node) *ast.ExprStmt { return tell("At", number(f.line(n.Pos()))) }

// see returns a statement for each variable that the nodes declare.
func (f *function) see(nodes ...ast.Node) (seen []ast.Stmt) {
	for _, id := range f.variablesIn(nodes) {
		seen = append(seen, tell("See", f.newSlot(), &ast.UnaryExpr{Op: token.AND, X: ast.NewIdent(id.Name)}))
	}
	return seen
}

func (f *function) variablesIn(nodes []ast.Node) (all []*ast.Ident) {
	for _, root := range nodes {
		if root == nil {
			continue
		}
		ast.Inspect(root, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncLit, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
				return false
			case *ast.Ident:
				if v, isVariable := f.info.Defs[n].(*types.Var); isVariable && n.Name != "_" && !saysNothing(v.Type()) {
					all = append(all, n)
				}
			}
			return true
		})
	}
	return all
}

// saysNothing is true of the types that nearly every function has, and that a fingerprint would leave out.
func saysNothing(t types.Type) bool {
	path, name := nameOf(t)
	return path == redisPath && name == "Client" || path == "context" && name == "Context"
}

func (f *function) newSlot() ast.Expr {
	f.slots++
	return number(f.slots - 1)
}

func number(n int) ast.Expr { return &ast.BasicLit{Kind: token.INT, Value: strconv.Itoa(n)} }

func inLab(name string, args ...ast.Expr) *ast.CallExpr {
	return &ast.CallExpr{Fun: ast.NewIdent(reserved + "lab." + name), Args: args}
}

// tell calls a function of package lab with the frame.
func tell(name string, args ...ast.Expr) *ast.ExprStmt {
	return &ast.ExprStmt{X: inLab(name, append([]ast.Expr{ast.NewIdent(frame)}, args...)...)}
}
