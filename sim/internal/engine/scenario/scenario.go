// Package scenario reads and checks scenario files.
package scenario

import (
	"fmt"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/internal/spell"
	"github.com/acklab/acklab/sim/yamlfile"
)

// You is the sender of a command that names none.
const You = "you"

// Scenario is a checked scenario file. Nothing changes it after Parse.
// Durations are in milliseconds.
type Scenario struct {
	Name string // of its file, without the folder and the extension
	File string
	Data []byte // of the file

	Warnings []yamlfile.Warning

	// NamesTimes is true if the file sets its clock or names a time on it, so that it would go wrong with another Epoch.
	NamesTimes bool
	// AboutServer is true if the file has settings for the server, or makes it fail.
	AboutServer bool

	Title     string
	Summary   string
	Needs     Version
	Epoch     int64 // where the clock starts, in Unix milliseconds
	Queues    []string
	DLQ       string
	NameField string
	Server    *sandbox.Settings // nil for Redis's defaults
	Jobs      []*Job
	Programs  []*Program
	Actors    []*Actor
	Steps     []Step
	Exercises []*Exercise
	Explore   *Explore
	Vars      []string // the names of every actor's vars
	Receivers []string // the actors that a `received` condition names
	// Produced names the messages of a user's own producer, whose keys are not followed. No file has any.
	Produced []string
}

// Job is a side effect that is owed once for each message of its queues.
type Job struct {
	Name       string
	Takes      int64
	Fails      map[string]int // how many first attempts fail, by message name
	Crashes    map[string]int
	Queues     []string
	Groups     []string
	Processing []string
}

// Actor is a declared actor. Its Program and Job may be nil.
type Actor struct {
	Name     string
	Program  *Program
	Job      *Job
	Vars     map[string]any
	Restarts bool
	Restart  int64
}

// Exercise is a task that a student takes on after step From.
type Exercise struct {
	Pos      yamlfile.Pos
	ID       string
	Title    string
	From     int // how many of the scenario's steps run first
	Task     string
	Allow    []Kind
	Goal     []Condition
	Then     []Step // played on a copy of a run that has reached Goal, or nil
	Hints    []string
	Solution []Step
	Wrong    []Step
}

// Explore says where the crash explorer starts.
type Explore struct {
	Setup   []Step
	Actors  []*Actor
	Traffic []*Actor // producers that run until the messages of a fault have got through
	Faults  []ServerFault
	// MustSurvive is true if nothing replaces a worker that ends with an error after one of those faults.
	MustSurvive bool
}

// Actor returns the declared actor of that name, or nil.
func (s *Scenario) Actor(name string) *Actor { return find(s.Actors, name) }

// Program returns the program of that name, or nil.
func (s *Scenario) Program(name string) *Program { return find(s.Programs, name) }

// Exercise returns the exercise with that ID, or nil.
func (s *Scenario) Exercise(id string) *Exercise { return find(s.Exercises, id) }

type named interface{ name() string }

func (j *Job) name() string      { return j.Name }
func (p *Program) name() string  { return p.Name }
func (a *Actor) name() string    { return a.Name }
func (e *Exercise) name() string { return e.ID }

func find[T named](items []T, name string) (item T) {
	if i := slices.IndexFunc(items, func(t T) bool { return t.name() == name }); i >= 0 {
		return items[i]
	}
	return item
}

func names[T named](items []T) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = item.name()
	}
	return all
}

// Setup returns the steps that prepare Redis for the actors: those of
// `explore.setup`, or else the commands before the first `start`.
func (s *Scenario) Setup() []Step {
	if s.Explore != nil && s.Explore.Setup != nil {
		return s.Explore.Setup
	}
	var setup []Step
	for _, step := range s.Steps {
		switch step.Kind {
		case Do:
			setup = append(setup, step)
		case Start, Reset:
			return setup
		}
	}
	return setup
}

// Cast returns the actors that a trial starts, apart from its traffic: those of
// `explore.actors`, or else all that have a program.
func (s *Scenario) Cast() (actors, traffic []*Actor) {
	if s.Explore != nil {
		actors, traffic = s.Explore.Actors, s.Explore.Traffic
	}
	if actors == nil {
		actors = slices.DeleteFunc(slices.Clone(s.Actors), func(a *Actor) bool { return a.Program == nil })
	}
	return slices.DeleteFunc(slices.Clone(actors), func(a *Actor) bool { return slices.Contains(traffic, a) }), traffic
}

// NeedProgram returns an error unless the scenario has a program of that name.
func (s *Scenario) NeedProgram(name string) error {
	if s.Program(name) != nil {
		return nil
	}
	return fmt.Errorf("%s has no program %q; %s", s.Name, name, spell.Hint(name, names(s.Programs)))
}
