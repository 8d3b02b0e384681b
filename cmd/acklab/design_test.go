package main

import (
	"go/ast"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/acklab/acklab/"

func loadPackages(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	all, err := packages.Load(&packages.Config{Dir: repository, Mode: packages.NeedName | mode}, patterns...)
	if err != nil || packages.PrintErrors(all) > 0 || len(all) == 0 {
		t.Fatalf("%d packages were loaded: %v", len(all), err)
	}
	return all
}

// layers lists what each part may import of the module, besides what is under itself.
var layers = map[string][]string{
	"sim":                 nil,
	"sim/gradetest":       {"sim", "scenarios"},
	"scenarios":           {"sim"},
	"lessons":             {"sim", "scenarios"},
	"static":              nil,
	"web":                 {"lessons", "sim", "static"},
	"web/internal/store":  {"web/internal/problem"},
	"web/internal/gate":   {"web/internal/problem"},
	"web/internal/lab":    {"sim", "web/internal/problem"},
	"web/internal/player": {"sim", "web/internal/problem"},
	"cmd":                 {"web", "lessons", "scenarios", "sim"},
	"docs":                nil,
}

// strangers are what the engine and the lessons must know nothing of.
var strangers = []string{"database/sql", "html/template", "github.com/a-h/templ", "github.com/gorilla/websocket"}

func under(path, part string) bool { return path == part || strings.HasPrefix(path, part+"/") }

func TestImportsPointOneWay(t *testing.T) {
	for _, p := range loadPackages(t, packages.NeedImports, "./...") {
		from, inside := strings.CutPrefix(p.PkgPath, module)
		layer := ""
		for part := range layers {
			if under(from, part) && len(part) > len(layer) {
				layer = part
			}
		}
		if inside && layer == "" && !strings.HasPrefix(from, "node_modules/") {
			t.Errorf("%s is in no layer", from)
		}
		for path := range p.Imports {
			to, own := strings.CutPrefix(path, module)
			allowed := under(to, layer) || slices.ContainsFunc(layers[layer], func(part string) bool { return under(to, part) })
			if own && !allowed || slices.Contains(strangers, path) && !under(from, "web") && !under(from, "docs") {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}

// promised is the most types, functions and methods that package sim may export.
const promised = 40

func TestTheAPIOfSimStaysSmall(t *testing.T) {
	var names []string
	for _, p := range loadPackages(t, packages.NeedSyntax|packages.NeedFiles, "./sim") {
		for _, file := range p.Syntax {
			ast.FileExports(file)
			ast.Inspect(file, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.TypeSpec:
					names = append(names, n.Name.Name)
				case *ast.FuncDecl:
					names = append(names, n.Name.Name)
					return false
				}
				return true
			})
		}
	}
	if len(names) > promised || !slices.Contains(names, "Explore") {
		t.Errorf("sim exports %d names: %v", len(names), names)
	}
}
