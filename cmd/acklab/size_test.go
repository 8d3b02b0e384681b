package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// mostMethods is the number past which a type is taken to have more than one job.
const mostMethods = 20

func TestNoTypeHasTooManyMethods(t *testing.T) {
	methods := map[string]int{}
	for _, p := range loadPackages(t, packages.NeedFiles, "./...") {
		for _, path := range p.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for _, decl := range file.Decls {
				if f, ok := decl.(*ast.FuncDecl); ok && f.Recv != nil {
					methods[p.PkgPath+"."+strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")]++
				}
			}
		}
	}
	if methods[module+"sim.Backend"] == 0 {
		t.Error("the methods of sim.Backend were not found")
	}
	for name, count := range methods {
		if count > mostMethods {
			t.Errorf("%s has %d methods", name, count)
		}
	}
}
