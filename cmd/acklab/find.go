package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
)

// target is a scenario or a lesson's file that an argument named, or the reason why it cannot be had.
type target struct {
	name     string
	scenario *sim.Scenario
	isLesson bool
	err      error
}

func builtIn() []target {
	var targets []target
	for _, sc := range append(scenarios.All(), scenarios.Tasks()...) {
		targets = append(targets, target{name: sc.Name, scenario: sc})
	}
	return targets
}

// find resolves the name of a built-in scenario, a file, or a folder of files.
func find(arg string) []target {
	if i := slices.IndexFunc(builtIn(), func(t target) bool { return t.name == arg }); i >= 0 {
		return builtIn()[i : i+1]
	}
	info, err := os.Stat(arg)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf(`%s is not a file, a folder or a built-in scenario; "acklab list" names those`, arg)
	case err == nil && info.IsDir():
		if targets := findIn(arg, true); targets != nil {
			return targets
		}
		err = fmt.Errorf("%s has no .yaml, .yml or .md files", arg)
	case err == nil:
		return []target{load(arg)}
	}
	return []target{{name: arg, err: err}}
}

// findOne resolves the name of a built-in scenario, or a file.
func findOne(arg string) (*sim.Scenario, error) {
	switch t := find(arg)[0]; {
	case t.name != arg:
		return nil, fmt.Errorf("%s is a folder; name one scenario in it", arg)
	case t.isLesson:
		return nil, fmt.Errorf("%s is a lesson; name a scenario", arg)
	case t.err != nil:
		return nil, t.err
	default:
		warn(os.Stderr, t.scenario.Warnings)
		return t.scenario, nil
	}
}

func extension(file string) string { return strings.ToLower(filepath.Ext(file)) }

func load(file string) target {
	if extension(file) == ".md" {
		return target{name: file, isLesson: true}
	}
	sc, err := sim.Load(file)
	return target{name: file, scenario: sc, err: err}
}

// walk calls visit for each file in dir, and below it if deep, but for hidden ones.
func walk(dir string, deep bool, visit func(file string, entry fs.DirEntry, err error)) {
	// Each error goes to visit, so that the rest are still seen.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			visit(filepath.Join(dir, path), entry, err)
		case path == ".":
		case entry.IsDir() && (!deep || entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name()[0] != '.':
			visit(filepath.Join(dir, path), entry, nil)
		}
		return nil
	})
}

// findIn loads a folder's scenarios, and names its lessons.
func findIn(dir string, deep bool) (targets []target) {
	walk(dir, deep, func(file string, entry fs.DirEntry, err error) {
		if err != nil {
			targets = append(targets, target{name: file, err: err})
		} else if slices.Contains([]string{".yaml", ".yml", ".md"}, extension(file)) && !strings.EqualFold(entry.Name(), "README.md") {
			targets = append(targets, load(file))
		}
	})
	return targets
}
