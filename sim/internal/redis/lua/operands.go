package lua

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// sites finds what a script calls the operands of each instruction that can fail, such as "field 'id'".
//
// All that gopher-lua's compiler keeps of an expression is its line. So each one
// is compiled with a line of its own, which then tells whose each instruction is.
type sites []site

type site struct {
	line     int
	operands []ast.Expr
	method   string // of a call with a colon, whose operand is the receiver
	defines  bool   // it is the x of "function x:m()"
	scope    string // of a variable
}

// firstSite is above any real line, since no string that can be compiled is as long.
const firstSite = 1 << 28

// mark gives an expression a line of its own, if it is a variable or has operands.
func (s *sites) mark(node ast.Expr) {
	at := site{line: s.realLine(node.Line())}
	switch e := node.(type) {
	case *ast.IdentExpr:
		at.scope = "local"
	case *ast.AttrGetExpr:
		at.operands = []ast.Expr{e.Object}
	case *ast.ArithmeticOpExpr:
		at.operands = []ast.Expr{e.Lhs, e.Rhs}
	case *ast.UnaryMinusOpExpr:
		at.operands = []ast.Expr{e.Expr}
	case *ast.UnaryLenOpExpr:
		at.operands = []ast.Expr{e.Expr}
	case *ast.FuncCallExpr:
		switch {
		case e.Func == nil:
			at.operands, at.method = []ast.Expr{e.Receiver}, e.Method
		case isConcat(e):
			at.operands = e.Args
		default:
			at.operands = []ast.Expr{e.Func}
		}
	default:
		return
	}
	node.SetLine(firstSite + len(*s))
	*s = append(*s, at)
}

// markReceiver is for the x of "function x:m()", which gives its line to the assignment of m.
func (s sites) markReceiver(x ast.Expr) {
	if at := s.at(x.Line()); at != nil {
		at.defines = true
	}
}

func (s sites) at(line int) *site {
	if line < firstSite {
		return nil
	}
	return &s[line-firstSite]
}

func (s sites) realLine(line int) int {
	if at := s.at(line); at != nil {
		return at.line
	}
	return line
}

// resolve gives a function and those inside it their real lines again. It puts the names of
// each instruction's operands in DbgCalls, which only gopher-lua's tracebacks would read.
func (s sites) resolve(proto *lua.FunctionProto) {
	for pc, line := range proto.DbgSourcePositions {
		at := s.at(line)
		switch op := instruction(proto.Code[pc]).op(); {
		case at == nil || at.scope == "":
		case op == lua.OP_GETUPVAL:
			at.scope = "upvalue"
		case op == lua.OP_GETGLOBAL:
			at.scope = "global"
		}
	}
	proto.DbgCalls = nil
	for pc, line := range proto.DbgSourcePositions {
		if at := s.at(line); at != nil {
			proto.DbgSourcePositions[pc] = at.line
			for _, name := range s.names(at, instruction(proto.Code[pc]).op()) {
				proto.DbgCalls = append(proto.DbgCalls, lua.DbgCall{Name: name, Pc: pc})
			}
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		s.resolve(inner)
	}
}

// names returns those of the operands of one of a site's instructions.
func (s sites) names(at *site, op int) (names []string) {
	switch {
	case actions[op] == "" || at.defines && (op == lua.OP_SETTABLE || op == lua.OP_SETTABLEKS):
		return nil
	case actions[op] == calling && at.method != "":
		return []string{"method '" + at.method + "'"}
	}
	for _, operand := range at.operands {
		names = append(names, s.nameOf(operand))
	}
	return names
}

// nameOf returns "" for an expression that Lua has no name for.
func (s sites) nameOf(operand ast.Expr) string {
	switch e := operand.(type) {
	case *ast.IdentExpr:
		return s.at(e.Line()).scope + " '" + e.Value + "'"
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return "field '" + cString(key.Value) + "'"
		}
		return "field '?'"
	}
	return ""
}
