package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web"
)

// folderFlags add an instructor's own files.
type folderFlags struct {
	Scenarios string `placeholder:"DIR" env:"ACKLAB_SCENARIOS" help:"A folder of your own scenarios."`
	Lessons   string `placeholder:"DIR" env:"ACKLAB_LESSONS" help:"A folder of your own lessons, and of the scenarios that they use."`
}

func (f folderFlags) folders() []string {
	return slices.Compact(slices.DeleteFunc([]string{f.Scenarios, f.Lessons}, func(dir string) bool { return dir == "" }))
}

// library is what is built in, with someone's own files in place of it or after it.
type library struct{ web.Library }

func newLibrary(targets []target) library {
	lib := library{web.Library{Scenarios: scenarios.All(), Tasks: scenarios.Tasks()}}
	var lessonFiles []string
	seen, owners := map[string]bool{}, map[string]string{}
	for _, t := range targets {
		file := absolute(t.name)
		if seen[file] {
			continue
		}
		switch seen[file] = true; {
		case t.err != nil:
			lib.Mistakes = append(lib.Mistakes, t.err)
		case t.isLesson:
			lessonFiles = append(lessonFiles, t.name)
		case owners[t.scenario.Name] != "":
			lib.Mistakes = append(lib.Mistakes, fmt.Errorf("%s: %s is the scenario %q already; rename one of the two", t.name, owners[t.scenario.Name], t.scenario.Name))
		default:
			owners[t.scenario.Name] = t.name
			lib.add(t.scenario)
		}
	}
	lib.Course = lessons.Load(slices.Concat(lib.Scenarios, lib.Tasks), lessonFiles...)
	for _, mistake := range lib.Course.Mistakes {
		lib.Mistakes = append(lib.Mistakes, mistake)
	}
	return lib
}

func (lib *library) add(sc *sim.Scenario) {
	for _, list := range [][]*sim.Scenario{lib.Scenarios, lib.Tasks} {
		if i := slices.IndexFunc(list, func(o *sim.Scenario) bool { return o.Name == sc.Name }); i >= 0 {
			list[i] = sc
			return
		}
	}
	lib.Scenarios = append(lib.Scenarios, sc)
}

func absolute(file string) string {
	if abs, err := filepath.Abs(file); err == nil {
		return abs
	}
	return file
}

// withNeighbours adds the files that stand beside each lesson, since it may use them and link to them.
func withNeighbours(targets []target) []target {
	all, seen := slices.Clone(targets), map[string]bool{}
	for _, t := range targets {
		if dir := filepath.Dir(t.name); t.isLesson && !seen[dir] {
			all, seen[dir] = append(all, findIn(dir, false)...), true
		}
	}
	return all
}

// lesson returns the lesson of a file, or what is wrong with it.
func (lib library) lesson(file string) (*lessons.Lesson, error) {
	for _, l := range lib.Course.Lessons {
		if absolute(l.File) == absolute(file) {
			return l, nil
		}
	}
	for _, mistake := range lib.Course.Mistakes {
		if absolute(mistake.File) == absolute(file) {
			return nil, mistake
		}
	}
	return nil, fmt.Errorf("%s is not among the lessons", file)
}
