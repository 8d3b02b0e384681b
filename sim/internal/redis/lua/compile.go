package lua

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

const (
	chunkName = "user_script"
	// concatName is the global that does the work of "..". No identifier spells it.
	concatName = "(concat)"
	// cacheSize is how many bytes of source a child keeps compiled.
	cacheSize = 1 << 20
)

// cache holds compiled scripts, which running does not change.
var cache struct {
	protos map[string]*lua.FunctionProto
	size   int
}

func compileScript(source string) (*lua.FunctionProto, error) {
	if proto := cache.protos[source]; proto != nil {
		return proto, nil
	}
	body := source
	if strings.HasPrefix(body, "#!") {
		body = "-- " + body
	}
	proto, err := compile(body, chunkName)
	if err != nil {
		return nil, err
	}
	const overhead = 1 << 10
	cache.size += len(source) + overhead
	if cache.protos == nil || cache.size > cacheSize {
		cache.protos, cache.size = map[string]*lua.FunctionProto{}, len(source)+overhead
	}
	cache.protos[source] = proto
	return proto, nil
}

func compile(source, name string) (*lua.FunctionProto, error) {
	chunk, err := parse.Parse(strings.NewReader(source), name)
	if err != nil {
		return nil, syntaxError(err, source, name)
	}
	var marked sites
	rewrite(reflect.ValueOf(chunk), &marked)
	proto, err := lua.Compile(chunk, name)
	if e, ok := errors.AsType[*lua.CompileError](err); ok {
		e.Line = marked.realLine(e.Line)
	}
	if err != nil {
		return nil, syntaxError(err, source, name)
	}
	marked.resolve(proto)
	return proto, nil
}

// syntaxError words err as Lua does, but gopher-lua cannot tell which token it expected.
func syntaxError(err error, source, name string) error {
	if e, ok := errors.AsType[*lua.CompileError](err); ok {
		return fmt.Errorf("%s:%d: %s", name, e.Line, e.Message)
	}
	e, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return err
	}
	line, token := e.Pos.Line, e.Token
	if line == parse.EOF {
		line, token = 1+strings.Count(source, "\n"), "<eof>"
	} else if e.Pos.Column == 0 && line > 1 {
		line-- // a string ran into the end of its line
	}
	message := strings.NewReplacer(
		"syntax error", "unexpected symbol",
		"parse error", "syntax error",
		"Invalid token", "unexpected symbol",
		"Invalid '~' token", "unexpected symbol",
		"unterminated string", "unfinished string",
		"unterminated multiline string", "unfinished long string",
	).Replace(e.Message)
	return fmt.Errorf("%s:%d: %s near '%s'", name, line, message, token)
}

// rewrite replaces, from the leaves up, the syntax that gopher-lua would run
// differently from Lua 5.1, and marks the expressions that errors name.
func rewrite(v reflect.Value, marked *sites) {
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			rewrite(v.Index(i), marked)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			rewrite(v.Field(i), marked)
		}
	case reflect.Pointer:
		rewrite(v.Elem(), marked)
	case reflect.Interface:
		if v.IsNil() {
			return
		}
		rewrite(v.Elem(), marked)
		switch node := v.Interface().(type) {
		case *ast.StringConcatOpExpr:
			v.Set(reflect.ValueOf(concatCall(node)))
		case *ast.AssignStmt:
			if len(node.Lhs) > 1 {
				v.Set(reflect.ValueOf(throughLocals(node)))
			}
		case *ast.FuncDefStmt:
			if node.Name.Receiver != nil {
				marked.markReceiver(node.Name.Receiver)
			}
		case *ast.NumberExpr:
			// gopher-lua would read 010 as octal.
			if n, ok := parseNumber(node.Value); ok {
				node.Value = strconv.FormatFloat(n, 'e', -1, 64)
				if math.IsInf(n, 0) {
					node.Value = "inf"
				}
			}
		}
		if e, ok := v.Interface().(ast.Expr); ok {
			marked.mark(e)
		}
	}
}

// concatCall turns a..b..c into one call, because gopher-lua's own operator
// writes numbers with all their digits.
func concatCall(e *ast.StringConcatOpExpr) ast.Expr {
	args := []ast.Expr{oneValue(e.Lhs), oneValue(e.Rhs)}
	if rest, ok := e.Rhs.(*ast.FuncCallExpr); ok && isConcat(rest) {
		args = append(args[:1], rest.Args...)
	}
	return at(e, &ast.FuncCallExpr{Func: at(e, &ast.IdentExpr{Value: concatName}), Args: args, AdjustRet: true})
}

func isConcat(e *ast.FuncCallExpr) bool {
	name, ok := e.Func.(*ast.IdentExpr)
	return ok && name.Value == concatName
}

func oneValue(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return e
}

// throughLocals evaluates everything in a multiple assignment before it assigns
// anything. gopher-lua assigns to locals as it goes, which breaks a, b = b, a.
func throughLocals(s *ast.AssignStmt) ast.Stmt {
	locals := at(s, &ast.LocalAssignStmt{})
	local := func() ast.Expr {
		name := "(" + strconv.Itoa(len(locals.Names)) + ")"
		locals.Names = append(locals.Names, name)
		return at(s, &ast.IdentExpr{Value: name})
	}
	for _, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			locals.Exprs = append(locals.Exprs, field.Object, field.Key)
			field.Object, field.Key = local(), local()
		}
	}
	locals.Exprs = append(locals.Exprs, s.Rhs...)
	var stmts []ast.Stmt
	for _, target := range s.Lhs {
		stmts = append(stmts, at(s, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{local()}}))
	}
	stmts = append(stmts, locals)
	slices.Reverse(stmts)
	return at(s, &ast.DoBlockStmt{Stmts: stmts})
}

// at gives node the position of the one it stands in for.
func at[N ast.PositionHolder](original ast.PositionHolder, node N) N {
	node.SetLine(original.Line())
	node.SetLastLine(original.LastLine())
	return node
}
