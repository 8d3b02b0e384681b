package lessons

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// goHarness is the third file of a program, after the student's and the tests. It prints what pythonHarness does.
// Values are compared as they print, so a nil slice equals an empty one. They are printed with %d too,
// which no String or Error method of the student's can change.
const goHarness = `package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

func check[T any](label string, got, want T) {
	show := func(value any) string {
		switch value.(type) {
		case string, []string, [][]string, map[string]string:
			return fmt.Sprintf("%%q", value)
		}
		return strings.ReplaceAll(fmt.Sprintf("%%+v", value), "\n", "\\n")
	}
	holds := "False"
	if show(got) == show(want) && fmt.Sprintf("%%d", got) == fmt.Sprintf("%%d", want) {
		holds = "True"
	}
	fmt.Printf("%%s\n%%s\n%%s\n%%s\n%%s\n", %[1]q, holds, show(got), show(want), label)
}

func run(ctx context.Context, rdb *redis.Client, _ string) error {
	test(ctx, rdb)
	fmt.Println(%[1]q)
	return nil
}
`

var goDefinition = regexp.MustCompile(`(?m)^func\s+(\w+)`)

// testInGo returns what the harness printed. A mistake has its line in the student's code.
func (g functionsGrader) testInGo(ctx context.Context, source, mark string) ([]string, error) {
	tests, harness := g.tests+"\n", fmt.Sprintf(goHarness, mark)
	if err := g.checkGoNames(source, tests, harness); err != nil {
		return nil, err
	}
	printed, err := stage.Execute(ctx, source, tests, harness)
	if mistake, ok := errors.AsType[*sim.SourceError](err); ok {
		return nil, g.blame(*mistake, strings.Count(source, "\n"), 0)
	}
	return printed, err
}

// checkGoNames wants the functions that the tests call, and no name that the other files of the package need.
// A student's `const true = false` would otherwise change what the tests expect.
func (g functionsGrader) checkGoNames(source string, others ...string) error {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil //nolint:nilerr // the compiler reports it
	}
	declared, taken := declaredIn(file), namesNeededBy(others)
	for _, id := range declared {
		if taken[id.Name] {
			at := files.PositionFor(id.Pos(), false)
			return &sim.SourceError{Line: at.Line, Column: at.Column, Message: fmt.Sprintf("the tests need the name `%s`; choose another", id.Name)}
		}
	}
	for _, name := range g.names {
		if !slices.ContainsFunc(declared, func(id *ast.Ident) bool { return id.Name == name }) {
			return &sim.SourceError{Message: fmt.Sprintf("the tests call `%s`, which is not defined; keep its name", name)}
		}
	}
	return nil
}

// namesNeededBy returns the names that some files declare, and those of Go's own that they use.
func namesNeededBy(sources []string) map[string]bool {
	needed := map[string]bool{}
	for _, source := range sources {
		file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution) // the compiler reports a mistake
		for _, id := range declaredIn(file) {
			needed[id.Name] = true
		}
		for node := range ast.Preorder(file) {
			if id, ok := node.(*ast.Ident); ok && types.Universe.Lookup(id.Name) != nil {
				needed[id.Name] = true
			}
		}
	}
	delete(needed, "_")
	delete(needed, "init")
	return needed
}

// declaredIn returns the names that a file declares for its whole package.
func declaredIn(file *ast.File) (names []*ast.Ident) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names = append(names, decl.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				}
			}
		}
	}
	return names
}
