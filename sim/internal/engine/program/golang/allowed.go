package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/spell"
)

const oneGoroutine = "a program has one goroutine here; give the other work to a second actor, or run the program itself with `acklab grade`"

// advice says what to do without a package or a name that people often reach for.
var advice = map[string]string{
	"os":                "a program has no files and no environment; its name is in `me`, and it ends by returning from run",
	"os/signal":         "a program is killed, and never signalled; `acklab grade` tries SIGTERM",
	"sync":              oneGoroutine,
	"sync/atomic":       oneGoroutine,
	"net/http":          "call `work(name, key)` for the side effect",
	"log/slog":          `use "log"`,
	"math/rand":         `use "math/rand/v2"`,
	"redis.NewClient":   "use the `rdb` that run is given",
	"redis.Options":     "use the `rdb` that run is given",
	"time.AfterFunc":    oneGoroutine,
	"context.AfterFunc": oneGoroutine,
	"time.Local":        "use time.UTC",
}

// taken are the names that a program may not declare at its top level, each with the reason.
var taken = map[string]string{
	"main":       "acklab calls your functions from a main of its own",
	"work":       "every program has it already",
	"accept":     "every program has it already",
	"errRefused": "every program has it already",
	"db":         "every program has it already",
	"vars":       "every program has it already",
	"lab":        "a downloaded project has a package of that name",
	"true":       "it is one of Go's own",
	"false":      "it is one of Go's own",
	"nil":        "it is one of Go's own",
}

var directive = regexp.MustCompile(`^(//(go:|export |extern )|(//|/\*)line )`)

// guard finds what a program may not do.
type guard struct{ *checked }

// checkText needs no types.
func (c guard) checkText() {
	for _, file := range c.own {
		if file.Name.Name != "main" {
			c.fail(file.Name.Pos(), "a program starts with `package main`")
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if directive.MatchString(comment.Text) {
					c.fail(comment.Pos(), "compiler directives are not offered here; remove this one")
				}
			}
		}
		ast.Inspect(file, c.checkNode)
	}
	for _, decl := range c.declarations() {
		for _, name := range declaredBy(decl) {
			if why := taken[name.Name]; why != "" {
				c.fail(name.Pos(), "a program cannot declare %s: %s", name.Name, why)
			}
		}
	}
}

func (c guard) checkNode(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.GoStmt:
		c.fail(n.Pos(), "%s", oneGoroutine)
	case *ast.FuncDecl:
		if n.Body == nil {
			c.fail(n.Name.Pos(), "missing function body")
		}
	case *ast.Ident:
		if strings.HasPrefix(n.Name, reserved) {
			c.fail(n.Pos(), "names that start with %s are acklab's own", reserved)
		}
	case *ast.ImportSpec:
		path, _ := strconv.Unquote(n.Path.Value) // the parser has checked it
		switch offered := c.in.imports(); {
		case advice[path] != "":
			c.fail(n.Path.Pos(), "package %s is not offered here: %s", path, advice[path])
		case !slices.Contains(offered, path):
			c.fail(n.Path.Pos(), "package %s is not offered here; %s", path, spell.Or(path, offered, "a program may import "+strings.Join(offered, ", ")))
		case n.Name != nil && n.Name.Name == ".":
			c.fail(n.Pos(), "import %s under its name, and not with a dot", path)
		}
	}
	return true
}

// declaredBy returns the names that a declaration gives to the package.
func declaredBy(decl ast.Decl) (all []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			all = append(all, decl.Name)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				all = append(all, spec.Names...)
			case *ast.TypeSpec:
				all = append(all, spec.Name)
			}
		}
	}
	return all
}

// checkUses finds the names, methods and values that are not offered.
func (c guard) checkUses() {
	for _, file := range c.own {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.SelectorExpr:
				c.checkSelector(n)
			case *ast.InterfaceType:
				c.checkInterface(n)
			case *ast.AssignStmt:
				c.checkChanged(n.Lhs...)
			case *ast.IncDecStmt:
				c.checkChanged(n.X)
			case *ast.RangeStmt:
				c.checkChanged(n.Key, n.Value)
			case *ast.UnaryExpr:
				if n.Op == token.AND {
					c.checkChanged(n.X)
				}
			}
			return true
		})
	}
	// A value of any other type would bring its methods with it.
	for _, file := range c.own {
		for n := range ast.Preorder(file) {
			if e, ok := n.(ast.Expr); ok {
				c.checkType(e.Pos(), c.info.TypeOf(e))
			}
		}
	}
}

// importOf returns the path of the package from which a selector takes a name, or "".
func (c guard) importOf(e *ast.SelectorExpr) string {
	if id, ok := e.X.(*ast.Ident); ok {
		if imported, ok := c.info.Uses[id].(*types.PkgName); ok {
			return imported.Imported().Path()
		}
	}
	return ""
}

func (c guard) checkSelector(e *ast.SelectorExpr) {
	name, path := e.Sel.Name, c.importOf(e)
	if offered := c.in.inPart[path]; offered != nil && offered[name] == nil {
		full := packageName(path) + "." + name
		hint := advice[full]
		if hint == "" {
			hint = spell.Or(name, slices.Sorted(maps.Keys(offered)), "check its spelling, or do without it")
		}
		c.fail(e.Sel.Pos(), "there is no %s here; %s", full, hint)
	}
	if method, ok := c.info.Uses[e.Sel].(*types.Func); ok {
		from, owner := receiverOf(method)
		if from == redisPath && !offersMethod(owner, name) || from == "time" && name == "Local" {
			c.fail(e.Sel.Pos(), "the method %s of %s.%s is not offered here", name, packageName(from), owner)
		}
	}
}

// receiverOf returns the package and the name of the type that has a method. They are "" for a function.
func receiverOf(method *types.Func) (path, name string) {
	if receiver := method.Signature().Recv(); receiver != nil {
		return nameOf(receiver.Type())
	}
	return "", ""
}

// nameOf returns the package and the name of a type, or of the one that it points to.
func nameOf(t types.Type) (path, name string) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path(), named.Obj().Name()
	}
	return "", ""
}

// checkInterface keeps a program from reaching, through an interface of its own, a method that is refused or has a stand-in.
func (c guard) checkInterface(n *ast.InterfaceType) {
	declared, ok := c.info.TypeOf(n).(*types.Interface)
	if !ok {
		return
	}
	for method := range declared.ExplicitMethods() {
		for owner := range moreMethods {
			holder := types.NewPointer(c.in.packages[redisPath].Scope().Lookup(owner).Type())
			found, _, _ := types.LookupFieldOrMethod(holder, true, nil, method.Name())
			if found != nil && mayMatch(method, found) && (!offersMethod(owner, method.Name()) || owner == "PubSub" && standIns[method.Name()] != nil) {
				c.fail(method.Pos(), "go-redis's %s cannot be called through an interface here; give this method another name", method.Name())
			}
		}
	}
}

// mayMatch reports whether a method of go-redis could satisfy one of an interface, which may be generic. Close and String are harmless.
func mayMatch(wanted *types.Func, found types.Object) bool {
	other, ok := found.Type().(*types.Signature)
	return ok && wanted.Name() != "Close" && wanted.Name() != "String" && other.Params().Len() == wanted.Signature().Params().Len() && other.Results().Len() == wanted.Signature().Results().Len()
}

// checkChanged keeps a program from changing another package's variables, which the whole process shares.
func (c guard) checkChanged(targets ...ast.Expr) {
	for _, target := range targets {
		if e, ok := ast.Unparen(target).(*ast.SelectorExpr); ok && c.importOf(e) != "" {
			c.fail(e.Pos(), "a program cannot change %s", types.ExprString(e))
		}
		if star, ok := ast.Unparen(target).(*ast.StarExpr); ok {
			if path, name := nameOf(c.info.TypeOf(star)); path == "time" && name == "Location" {
				c.fail(star.Pos(), "a program cannot change a time zone")
			}
		}
	}
}

func (c guard) checkType(pos token.Pos, t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Tuple:
		for v := range t.Variables() {
			c.checkType(pos, v.Type())
		}
	case interface{ Elem() types.Type }:
		c.checkType(pos, t.Elem())
	case *types.Named:
		path, name := nameOf(t)
		isError := types.Implements(t, types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
		if path != "" && path != "main" && path != labPath && !isError && !slices.Contains(whole, path) && c.in.inPart[path][name] == nil {
			c.fail(pos, "values of type %s.%s are not offered here", packageName(path), name)
		}
	}
}
