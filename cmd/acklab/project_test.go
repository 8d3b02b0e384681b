package main

import (
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/project"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

func writeProject(t *testing.T, dir string, files []project.File) {
	t.Helper()
	var all []newFile
	for _, file := range files {
		all = append(all, newFile{filepath.FromSlash(file.Name), file.Text})
	}
	if err := createAll(dir, all); err != nil {
		t.Fatal(err)
	}
}

// builtInGo returns every whole Go program that a student is shown, by a name for it.
func builtInGo() map[string]string {
	all, everyScenario := map[string]string{}, append(scenarios.All(), scenarios.Tasks()...)
	for _, sc := range everyScenario {
		for _, p := range sc.Spec.Programs {
			all[sc.Name+"/"+p.Name] = p.In(stage.Go).Source
		}
	}
	for _, e := range lessons.Load(everyScenario).Exercises() {
		switch e.Kind {
		case "fix", "functions":
			all[e.ID+"/start"], all[e.ID+"/solution"] = e.Form.Code, e.Solution.Parts[0]
		case "order":
			all[e.ID+"/solution"] = strings.TrimSpace(strings.Join(slices.Concat([]string{e.Form.Before}, e.Solution.Parts, []string{e.Form.After}), "\n")) + "\n"
		}
	}
	return all
}

// given declares what the page gives a program. A project has all but the database.
const given = `package programs

func work(name, key string) error { return nil }
func accept(name string, queue ...string) (bool, error) { return false, nil }

var (
	errRefused error
	vars       map[string]any
	db         interface {
		Put(table, key, value string) error
		Delete(table, key string) error
		Get(table, key string) (string, bool, error)
		Rows(table string) ([]struct{ Key, Value string }, error)
		Begin() interface {
			Accept(name string, queue ...string)
			Put(table, key, value string)
			Delete(table, key string)
			Commit() (bool, error)
		}
	}
)
`

// apart numbers what a program declares, so that all programs fit in one package. A package each takes minutes to compile.
func apart(t *testing.T, source string, number int) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	names := slices.Collect(maps.Keys(file.Scope.Objects)) //nolint:staticcheck // enough for the names of one file
	declared := regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
	return strings.Replace(declared.ReplaceAllString(source, fmt.Sprintf("${1}_%d", number)), "package main", "package programs", 1)
}

func TestEveryBuiltInGoProgramIsCleanForTheRealToolchain(t *testing.T) {
	testenv.Long(t)
	dir, programs := t.TempDir(), builtInGo()
	files, err := project.Files(programs["orders/reference"], nil)
	if err != nil || len(programs) < 100 {
		t.Fatalf("there are %d programs: %v", len(programs), err)
	}
	files = append(files, project.File{Name: "all/given.go", Text: []byte(given)})
	for name, source := range programs {
		if formatted, err := format.Source([]byte(source)); err != nil || string(formatted) != source {
			t.Errorf("%s needs gofmt: %v", name, err)
		}
		file := "all/" + strings.ReplaceAll(name, "/", ".") + ".go"
		files = append(files, project.File{Name: file, Text: []byte(apart(t, source, len(files)))})
	}
	writeProject(t, dir, files)
	succeed(t, dir, "go", "build", "./all/...")
	succeed(t, dir, "go", "vet", "./...")
}

func TestAProjectGetsTheVerdictThatItsProgramGetsInThePage(t *testing.T) {
	testenv.Long(t)
	type tried struct {
		task    *sim.Scenario
		program sim.Program
	}
	var cases []tried
	for _, task := range scenarios.Tasks() {
		for _, p := range task.Programs {
			if project.Fits(task, p.Name) {
				cases = append(cases, tried{task, p})
			}
		}
	}
	if len(cases) < 7 {
		t.Fatalf("only %d programs of the tasks can be downloaded", len(cases))
	}
	overlap(t, testenv.Sample(cases, 3), func(c tried) string { return c.task.Name + "/" + c.program.Name }, func(t *testing.T, c tried) {
		files, err := project.For(c.task, sim.Workers{Program: c.program.Name, Source: c.program.In(stage.Go)})
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		writeProject(t, dir, files)
		succeed(t, dir, "go", "build", "-o", "worker", ".")
		explored := judge(t, "explore", c.task.Name, "--program", c.program.Name, "--json")
		flags := []string{"grade", "--json", "--quick"}
		if !explored.Passed {
			flags = append(flags, impatient)
		} else if !testenv.All() {
			flags = append(flags, "--budget=25")
		}
		graded := judgeIn(t, dir, append(flags, "--", "./worker")...)
		if got, want := graded.fates(), explored.fates(); got != want {
			t.Errorf("compiled, it fails with %s; interpreted, with %s", got, want)
		}
	})
}

// fates lists those of the runs that failed.
func (v verdict) fates() string {
	var fates []string
	for _, f := range v.Failures {
		fates = append(fates, f.Fate)
	}
	slices.Sort(fates)
	return fmt.Sprint(slices.Compact(fates))
}
