package main

import (
	"go/ast"
	"maps"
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
	"sim":           nil,
	"sim/gradetest": {"sim", "scenarios"},
	"scenarios":     {"sim"},
	"lessons":       {"sim", "scenarios"},
	"static":        nil,
	"web":           {"lessons", "sim", "static"},
	"cmd":           {"web", "lessons", "scenarios", "sim"},
	"docs":          nil,
}

// webLayers does the same within web/internal, from the bottom up. Only web itself may import them all.
var webLayers = map[string][]string{
	"model":   nil,
	"paths":   nil,
	"problem": nil,
	"request": nil,
	"respond": nil,
	"ui":      {"problem"},
	"gate":    {"problem"},
	"store":   {"problem", "model"},
	"visitor": {"problem", "model", "request", "gate", "store"},
	"socket":  {"request", "visitor"},

	"stage/player":          {"problem", "paths"},
	"stage/sandboxes":       {"problem"},
	"stage/stageui":         {"paths", "ui", "stage/player"},
	"course/search":         nil,
	"course/progress":       {"problem", "model"},
	"course/courseui":       {"model", "paths", "ui", "stage/player", "stage/stageui", "course/search", "course/progress"},
	"content":               {"problem", "stage/player", "stage/stageui", "course/search"},
	"classroom/gradebook":   {"model", "course/progress"},
	"classroom/classroomui": {"model", "paths", "ui", "stage/player", "stage/stageui", "course/progress", "course/courseui", "classroom/gradebook"},
	"classroom/room":        {"problem", "paths", "ui", "store", "socket", "content", "stage/player", "stage/stageui", "classroom/classroomui"},

	"stage":     forHandlers(),
	"course":    forHandlers("stage/player"),
	"classroom": forHandlers("stage", "course"),
}

// forHandlers returns what any package of handlers may import, and some more.
func forHandlers(more ...string) []string {
	return append(more, "model", "paths", "problem", "request", "respond", "ui", "store", "visitor", "socket", "content")
}

// allLayers returns both tables as one, with whole paths.
func allLayers() map[string][]string {
	const internal = "web/internal/"
	all := maps.Clone(layers)
	for part, below := range webLayers {
		allowed := slices.Clone(layers["web"])
		for _, name := range below {
			allowed = append(allowed, internal+name)
		}
		all[internal+part] = allowed
	}
	return all
}

// strangers are what the engine and the lessons must know nothing of.
var strangers = []string{"database/sql", "html/template", "github.com/a-h/templ", "github.com/gorilla/websocket"}

func under(path, part string) bool { return path == part || strings.HasPrefix(path, part+"/") }

func TestImportsPointOneWay(t *testing.T) {
	layers := allLayers()
	for _, p := range loadPackages(t, packages.NeedImports, "./...") {
		from, inside := strings.CutPrefix(p.PkgPath, module)
		layer := ""
		for part := range layers {
			if under(from, part) && len(part) > len(layer) {
				layer = part
			}
		}
		unlisted := layer == "" || layer == "web" && from != "web"
		if inside && unlisted && !strings.HasPrefix(from, "node_modules/") {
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

// drivers are what no package with templates may link, even by way of another.
var drivers = []string{"database/sql", "github.com/jackc/pgx/v5", "modernc.org/sqlite"}

func TestTemplatesLinkNoDatabase(t *testing.T) {
	found := false
	for _, p := range loadPackages(t, packages.NeedFiles|packages.NeedImports|packages.NeedDeps, "./web/...") {
		if !slices.ContainsFunc(p.GoFiles, func(name string) bool { return strings.HasSuffix(name, "_templ.go") }) {
			continue
		}
		found = true
		packages.Visit([]*packages.Package{p}, nil, func(linked *packages.Package) {
			if slices.Contains(drivers, linked.PkgPath) {
				t.Errorf("%s has templates, and links %s", p.PkgPath, linked.PkgPath)
			}
		})
	}
	if !found {
		t.Error("no package has templates")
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

// simOrder has the parts of sim from the bottom up. Each may import only what is under itself, or in an earlier row.
var simOrder = [][]string{
	{"sim/share", "sim/testenv", "sim/internal/spell", "sim/internal/proc", "sim/words/internal"},
	{"sim/internal/jail", "sim/yamlfile", "sim/words/reason"},
	{"sim/internal/redis"},
	{"sim/internal/engine/program", "sim/bench", "sim/internal/survey"},
	{"sim/internal/engine/scenario"},
	{"sim/internal/engine/fate"},
	{"sim/internal/engine/world"},
	{"sim/internal/engine/cause", "sim/internal/engine/journal"},
	{"sim/internal/engine/trial", "sim/internal/finding"},
	{"sim/internal/engine/grader"},
	{"sim/internal/engine/play"},
	{"sim/internal/engine/edit", "sim/internal/engine/grading"},
	{"sim/words"},
	{"sim"},
	{"sim/stage", "sim/gradetest", "sim/project", "sim/internal/mutants"},
	{"sim/live", "sim/inspect"},
}

// placeInSim returns the most specific part that a package is under, and its row.
func placeInSim(path string) (part string, row int) {
	for i, parts := range simOrder {
		for _, p := range parts {
			if under(path, p) && len(p) > len(part) {
				part, row = p, i
			}
		}
	}
	return part, row
}

func TestImportsInsideSimPointDown(t *testing.T) {
	for _, p := range loadPackages(t, packages.NeedImports, "./sim/...") {
		from := strings.TrimPrefix(p.PkgPath, module)
		part, row := placeInSim(from)
		if part == "sim" && from != "sim" {
			t.Errorf("%s has no place in simOrder", from)
		}
		for path := range p.Imports {
			to := strings.TrimPrefix(path, module)
			if other, otherRow := placeInSim(to); other != "" && other != part && otherRow >= row {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}
