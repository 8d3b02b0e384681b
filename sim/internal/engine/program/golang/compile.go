// Package golang runs programs in Go, on go-redis itself.
//
// A program is checked as it is written (check.go), and may use only what is offered (allowed.go, library.go, redis.go). It is then rewritten
// to tell package lab where it is, and to wait only on the virtual clock (rewrite.go, waits.go). An interpreter runs the result.
package golang

import (
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"reflect"
	"runtime"
	"strings"

	"github.com/goplus/ixgo"
	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/program/golang/lab"
)

// Compile checks a program, and prepares it to run. Each source is a file of its package, and their lines
// are numbered as if each followed the one before. The error is a *program.Error.
func Compile(sources ...string) (*program.Code, error) {
	lab.Interpreter.Lock()
	defer lab.Interpreter.Unlock()
	in := theInterpreter()
	checked, err := in.check(sources)
	if err != nil {
		return nil, err
	}
	if checked.checkRun(); checked.mistakes != nil {
		return nil, checked.err()
	}
	code := &program.Code{}
	checked.findRequests(code)
	if err := in.load(checked, code); err != nil {
		return nil, &program.Error{Line: 1, Col: 1, Msg: fmt.Sprintf("this is correct Go, but acklab's interpreter cannot run it: %v", err)}
	}
	return code, nil
}

// Check finds the mistakes in a file, which need not have run. The error is a *program.Error.
func Check(source string) error {
	lab.Interpreter.Lock()
	defer lab.Interpreter.Unlock()
	_, err := theInterpreter().check([]string{source})
	return err
}

func (in *interpreter) load(checked *checked, code *program.Code) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	file, err := in.ParseFile("rewritten.go", checked.rewrite())
	if err != nil {
		return err
	}
	defer in.FileSet.RemoveFile(in.FileSet.File(file.Pos()))
	built, err := in.LoadAstFile("main", file)
	if err != nil {
		return err
	}
	loaded, err := in.interpret(built)
	if err != nil {
		loaded.UnsafeRelease()
		return err
	}
	run, _ := loaded.GetFunc("run")
	compiled := &lab.Program{Run: run.(func(context.Context, *redis.Client, string) error)}
	if globals := checked.globals(); globals != nil {
		initialise, _ := loaded.GetFunc("init")
		compiled.Init = initialise.(func())
		for _, name := range globals {
			address, _ := loaded.GetVarAddr(name)
			compiled.Globals = append(compiled.Globals, reflect.ValueOf(address))
		}
	}
	code.Start, code.Release = compiled.Start, loaded.UnsafeRelease
	runtime.AddCleanup(compiled, (*ixgo.Interp).UnsafeRelease, loaded)
	return nil
}

// globals names the variables that each life must have of its own. There are none if the package needs no initialising.
func (c *checked) globals() (all []string) {
	needsInit := false
	for _, decl := range c.declarations() {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			needsInit = needsInit || decl.Name.Name == "init" && decl.Recv == nil
		case *ast.GenDecl:
			needsInit = needsInit || decl.Tok == token.VAR
		}
	}
	if !needsInit {
		return nil
	}
	for _, name := range c.pkg.Scope().Names() {
		if v, ok := c.pkg.Scope().Lookup(name).(*types.Var); ok && !c.isGiven(v) {
			all = append(all, name)
		}
	}
	return append(all, "init$guard") // which says that it has been initialised
}

// Format returns a program as gofmt would. The error is a *program.Error.
func Format(source string) (string, error) {
	c := &checked{files: token.NewFileSet()}
	if c.parse([]string{source}); c.mistakes != nil {
		return "", c.err()
	}
	var text strings.Builder
	err := format.Node(&text, c.files, c.own[0])
	return text.String(), err
}
