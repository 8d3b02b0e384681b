package lessons

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"time"
)

// goValue is what a constant expression of Go comes to.
type goValue struct {
	constant.Value
	typeName string // "" if it is untyped
}

const durationType = "time.Duration"

// evaluateGo returns the value of a constant expression, which may use the durations of package time.
func evaluateGo(text string) (goValue, bool) {
	files := token.NewFileSet()
	expr, err := parser.ParseExprFrom(files, "", text, 0)
	if err != nil {
		return goValue{}, false
	}
	for n := range ast.Preorder(expr) {
		switch n.(type) {
		case *ast.BasicLit, *ast.Ident, *ast.SelectorExpr, *ast.ParenExpr, *ast.UnaryExpr, *ast.BinaryExpr, *ast.CallExpr:
		default:
			return goValue{}, false // nothing else is a constant, and the checker may take long over it
		}
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if types.CheckExpr(files, withTime(), token.NoPos, expr, info) != nil || info.Types[expr].Value == nil {
		return goValue{}, false
	}
	value := goValue{Value: info.Types[expr].Value}
	if basic, ok := info.Types[expr].Type.(*types.Basic); !ok || basic.Info()&types.IsUntyped == 0 {
		value.typeName = info.Types[expr].Type.String()
	}
	return value, true
}

// withTime returns a package that imports the durations of package time.
func withTime() *types.Package {
	clock, main := types.NewPackage("time", "time"), types.NewPackage("main", "main")
	duration := types.NewNamed(types.NewTypeName(token.NoPos, clock, "Duration", nil), types.Typ[types.Int64], nil)
	clock.Scope().Insert(duration.Obj())
	for name, unit := range map[string]time.Duration{
		"Nanosecond": time.Nanosecond, "Microsecond": time.Microsecond, "Millisecond": time.Millisecond, "Second": time.Second, "Minute": time.Minute, "Hour": time.Hour,
	} {
		clock.Scope().Insert(types.NewConst(token.NoPos, clock, name, duration, constant.MakeInt64(int64(unit))))
	}
	main.Scope().Insert(types.NewPkgName(token.NoPos, main, "time", clock))
	return main
}

func (v goValue) isNumber() bool { return v.Kind() == constant.Int || v.Kind() == constant.Float }

// differsFrom says how a value differs from the one that is wanted, or "" if it could stand in its place.
func (v goValue) differsFrom(want goValue) string {
	switch {
	case v.isNumber() != want.isNumber(), !v.isNumber() && v.Kind() != want.Kind():
		return fmt.Sprintf("That is %s, and the code needs %s here.", v.kind(), want.kind())
	case v.typeName != "" && want.typeName != "" && v.typeName != want.typeName:
		return fmt.Sprintf("That has the type `%s`, and the code needs a `%s` here.", v.typeName, want.typeName)
	case constant.Compare(v.Value, token.EQL, want.Value):
		return ""
	case !v.isNumber():
		return "That is not the value that the task needs."
	}
	said, needed := v.String(), "less"
	if nanoseconds, whole := constant.Int64Val(constant.ToInt(v.Value)); whole && want.typeName == durationType {
		if said = time.Duration(nanoseconds).String(); v.typeName == "" {
			said += ", since a `time.Duration` counts nanoseconds"
		}
	}
	if constant.Compare(v.Value, token.LSS, want.Value) {
		needed = "more"
	}
	return fmt.Sprintf("That is %s. The task needs %s.", said, needed)
}

func (v goValue) kind() string {
	switch {
	case v.typeName == durationType:
		return "a duration"
	case v.isNumber():
		return "a number"
	case v.Kind() == constant.Bool:
		return "true or false"
	case v.Kind() == constant.String:
		return "a string"
	}
	return "another kind of value"
}
