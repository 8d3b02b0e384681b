package main

import (
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/acklab/acklab/"

func loadPackages(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	all, err := packages.Load(&packages.Config{Dir: repository, Mode: packages.NeedName | mode}, patterns...)
	if err != nil || packages.PrintErrors(all) > 0 || len(all) < 5 {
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

// exported lists a package's API, one name on a line.
func exported(p *types.Package) (lines []string) {
	short := func(other *types.Package) string {
		switch {
		case other == p:
			return ""
		case strings.Contains(other.Path(), "/internal/"):
			return "internal/" + other.Name()
		}
		return other.Name()
	}
	add := func(format string, args ...any) {
		lines = append(lines, strings.TrimPrefix(p.Path(), module)+": "+fmt.Sprintf(format, args...))
	}
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch structure, isStruct := object.Type().Underlying().(*types.Struct); object := object.(type) {
		case *types.Const:
			add("%s = %s", types.ObjectString(object, short), object.Val())
		case *types.TypeName:
			if isStruct {
				add("type %s struct", name)
				for i := range structure.NumFields() {
					if f := structure.Field(i); f.Exported() {
						kind := map[bool]string{false: "field", true: "embedded"}[f.Embedded()]
						add("%s", strings.TrimSpace(fmt.Sprintf("%s %s.%s %s %s", kind, name, f.Name(), types.TypeString(f.Type(), short), structure.Tag(i))))
					}
				}
			} else {
				add("%s", types.ObjectString(object, short))
			}
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				if method.Obj().Exported() {
					add("%s", types.ObjectString(method.Obj(), short))
				}
			}
		default:
			add("%s", types.ObjectString(object, short))
		}
	}
	return lines
}

func TestTheExportedAPIIsAsRecorded(t *testing.T) {
	var public, api []string
	for _, p := range loadPackages(t, 0, "./...") {
		if path := p.PkgPath; p.Name != "main" && !strings.Contains(path, "/internal/") && !under(path, module+"node_modules") {
			public = append(public, path)
		}
	}
	for _, p := range loadPackages(t, packages.NeedTypes, public...) {
		api = append(api, exported(p.Types)...)
	}
	for _, line := range api {
		if strings.Contains(line, "internal/") {
			t.Errorf("this promises a type that is not recorded: %s", line)
		}
	}
	const file = repository + "/docs/api.txt"
	if *update {
		if err := os.WriteFile(file, []byte(strings.Join(api, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n")
	for _, line := range recorded {
		if !slices.Contains(api, line) {
			t.Errorf("this is gone or changed, which breaks programs that use it: %s", line)
		}
	}
	for _, line := range api {
		if !slices.Contains(recorded, line) {
			t.Errorf("this is new; unexport it, or promise it with go test ./cmd/acklab -run API -update: %s", line)
		}
	}
}
