// Package project writes a Go program as a folder that `acklab grade -- go run .` can run.
// It is for acklab's own command and pages, and is not promised to other programs.
package project

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"text/template"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// The files end in .txt here: a folder with a go.mod cannot be embedded,
// and one with a main.go would be a command to "go install ./...".
//
//go:embed files
var files embed.FS

var templates = template.Must(template.ParseFS(files, "files/*.txt"))

// File is one of a project's. Its Name has slashes.
type File struct {
	Name string
	Text []byte
}

// Files returns a project with a program as its worker.go. vars may be nil.
func Files(source string, vars map[string]any) ([]File, error) {
	all := []File{{"worker.go", []byte(source)}}
	for _, file := range [][2]string{{"main.go", "main.go.txt"}, {"lab/lab.go", "lab.go.txt"}, {"go.mod", "go.mod.txt"}, {"go.sum", "go.sum.txt"}} {
		text, err := fill(file[1], vars)
		if err == nil && file[0] == "main.go" {
			text, err = format.Source(text)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, File{file[0], text})
	}
	return all, nil
}

func fill(name string, data any) ([]byte, error) {
	var text bytes.Buffer
	err := templates.ExecuteTemplate(&text, name, data)
	return text.Bytes(), err
}

// Fits reports whether a real process can stand in for one of a scenario's programs, which it can for that of the workers.
func Fits(sc *sim.Scenario, name string) bool { return firstWorker(sc, name) != nil }

func firstWorker(sc *sim.Scenario, name string) *scenario.Actor {
	p := sc.Spec.Program(name)
	if p == nil {
		return nil
	}
	job, takers := trial.HostedJob(sc.Spec), trial.Takers(sc.Spec, p)
	if len(takers) == 0 || slices.ContainsFunc(takers, func(a *scenario.Actor) bool { return a.Job == nil || a.Job != job }) {
		return nil
	}
	return takers[0]
}

// For returns a project that has the workers' Source, and the scenario as its task. The error is in words for a student.
func For(sc *sim.Scenario, workers sim.Workers) ([]File, error) {
	worker := firstWorker(sc, workers.Program)
	switch {
	case program.LanguageOf(workers.Source) != program.Go:
		return nil, errors.New("only a Go program can be downloaded as a project")
	case worker == nil:
		return nil, fmt.Errorf("only the program of the workers of %s can be downloaded, since acklab grade runs no other", sc.Name)
	case usesDatabase(workers.Source):
		return nil, errors.New("this program uses `db` or `accept`, and acklab grade has no database; keep what it needs in Redis")
	}
	all, err := Files(workers.Source, worker.Vars)
	if err != nil {
		return nil, err
	}
	settings := Settings{Task: "task.yaml"}
	if workers.SameName {
		settings.Restart = "same-name"
	}
	text, _ := json.MarshalIndent(settings, "", "  ") // it has only strings
	readme, err := fill("README.md.txt", sc)
	return append(all, File{settings.Task, sc.Spec.Data}, File{SettingsFile, append(text, '\n')}, File{"README.md", readme}), err
}

// usesDatabase reports whether a program names db or accept without declaring it. It only parses, since the text is not trusted.
func usesDatabase(source string) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, 0) // a program with mistakes may be downloaded too
	//nolint:staticcheck // the parser's own scopes are exact for these two names, which are never fields here
	return slices.ContainsFunc(file.Unresolved, func(id *ast.Ident) bool { return id.Name == "db" || id.Name == "accept" })
}
