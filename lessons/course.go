// Package lessons reads acklab's course, checks it, and grades its exercises.
// docs/lessons.md describes the files.
//
// A lesson's body is cut into blocks, each read by its function in blockKinds. An exercise is
// read by its function in exerciseKinds, which returns its grader. Those are in the files kind_*.go.
package lessons

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/acklab/acklab/sim"
)

//go:embed en
var builtIn embed.FS

// Course is a list of lessons. Nothing changes it after [Load].
type Course struct {
	Lessons []*Lesson
	// Mistakes has one for each file that could not be read as a lesson.
	Mistakes []*Mistake

	scenarios []*sim.Scenario
}

// Mistake is what is wrong with a lesson's file. Line is 0 if no line is to blame.
type Mistake struct {
	File    string
	Line    int
	Message string
}

func (m *Mistake) Error() string {
	if m.Line == 0 {
		return m.File + ": " + m.Message
	}
	return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Message)
}

// lessonFile is a lesson's file, in the folder that also holds its samples.
type lessonFile struct {
	folder fs.FS
	name   string // in the folder
	path   string // as errors give it
	own    bool   // it is not built in
}

// Load reads the built-in lessons and then files, each of which replaces a
// built-in lesson of its name. They may use the scenarios given.
func Load(scenarios []*sim.Scenario, files ...string) *Course {
	c := &Course{scenarios: scenarios}
	all := builtInFiles()
	for _, given := range files {
		file := lessonFile{folder: os.DirFS(filepath.Dir(given)), name: filepath.Base(given), path: given, own: true}
		name := lessonName(file.name)
		i := slices.IndexFunc(all, func(other lessonFile) bool { return lessonName(other.name) == name })
		switch {
		case i < 0:
			all = append(all, file)
		case !all[i].own:
			all[i] = file
		case all[i].path != given:
			message := fmt.Sprintf("%s is the lesson %q already; rename one of the two", all[i].path, name)
			c.Mistakes = append(c.Mistakes, &Mistake{File: given, Message: message})
		}
	}
	for _, file := range all {
		if lesson, mistake := readLesson(c, file); mistake != nil {
			c.Mistakes = append(c.Mistakes, mistake)
		} else {
			c.Lessons = append(c.Lessons, lesson)
		}
	}
	return c
}

func builtInFiles() (files []lessonFile) {
	english, _ := fs.Sub(builtIn, "en")  // the name is valid
	names, _ := fs.Glob(english, "*.md") // and so is the pattern
	for _, name := range names {
		files = append(files, lessonFile{folder: english, name: name, path: path.Join("built-in", name)})
	}
	return files
}

// Lesson returns the lesson of that name, or nil.
func (c *Course) Lesson(name string) *Lesson {
	return first(c.Lessons, func(l *Lesson) bool { return l.Name == name })
}

// Exercises returns those of all the lessons, in order.
func (c *Course) Exercises() []*Exercise {
	var all []*Exercise
	for _, l := range c.Lessons {
		all = append(all, l.Exercises...)
	}
	return all
}

// Exercise returns the exercise with that ID, or nil.
func (c *Course) Exercise(id string) *Exercise {
	return first(c.Exercises(), func(e *Exercise) bool { return e.ID == id })
}

// Terms returns the glossary, in the order in which it is taught.
func (c *Course) Terms() []*Term {
	var all []*Term
	for _, l := range c.Lessons {
		all = append(all, l.Terms...)
	}
	return all
}

// Term returns the term with that ID, or nil.
func (c *Course) Term(id string) *Term {
	return first(c.Terms(), func(t *Term) bool { return t.ID == id })
}

func (c *Course) scenario(name string) *sim.Scenario {
	return first(c.scenarios, func(sc *sim.Scenario) bool { return sc.Name == name })
}

func first[T any](items []T, fits func(T) bool) (item T) {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return items[i]
	}
	return item
}
