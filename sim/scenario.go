package sim

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Scenario is a checked scenario file. Any number of runs may share it.
type Scenario struct {
	Name      string // the file's name, without its folder and extension
	Title     string
	Summary   string
	Exercises []Exercise
	// Programs are those that an actor of a trial could run. The first is the one that [Explore] starts with.
	Programs []Program

	// Warnings are of what the file has and is unlikely to mean. Each starts with its file, line and column.
	Warnings []string

	// Digest changes whenever the text of the file does.
	Digest string
	// Spec is for acklab's own packages.
	Spec *scenario.Scenario
}

// Program is one of a scenario's programs.
type Program struct {
	Name   string
	Source string // in Go, if it is given in both languages

	spec *scenario.Program
}

// In returns the program's text in a language, "go" or "python", or else the only text that it has.
func (p Program) In(language string) string { return p.spec.In(language).Source }

// Languages returns those that [Workers.Language] can choose for the scenario, with the default first.
func (s *Scenario) Languages() []string { return s.Spec.Languages() }

// Exercise is a task that starts part of the way through a scenario.
type Exercise struct {
	ID    string
	Title string
	Task  string   // Markdown
	Hints []string // Markdown
	Allow []string // the kinds of step that a student may take
	// RunsOn is true if reaching the goal is not all: the world then runs on, and must go on working.
	RunsOn bool
}

// Parse reads a scenario from the contents of file. The error for a mistake
// starts with its file, line and column. Unlike [Load], it compiles a Go program only when that first runs.
func Parse(file string, data []byte) (*Scenario, error) {
	spec, err := scenario.Parse(file, data)
	if err != nil {
		return nil, err
	}
	s := &Scenario{Name: spec.Name, Title: spec.Title, Summary: spec.Summary, Digest: fmt.Sprintf("%x", sha256.Sum256(data)), Spec: spec}
	s.listPrograms()
	for _, w := range spec.Warnings {
		s.Warnings = append(s.Warnings, w.String())
	}
	for _, e := range spec.Exercises {
		exercise := Exercise{ID: e.ID, Title: e.Title, Task: e.Task, Hints: e.Hints, RunsOn: e.Then != nil}
		if exercise.Title == "" {
			exercise.Title = e.ID
		}
		for _, kind := range e.Allow {
			exercise.Allow = append(exercise.Allow, string(kind))
		}
		s.Exercises = append(s.Exercises, exercise)
	}
	return s, nil
}

func (s *Scenario) listPrograms() {
	cast, traffic := s.Spec.Cast()
	// The first is that of the first actor which has others to choose from, or else of the first worker.
	var usual []*scenario.Program
	for _, a := range cast {
		if a.Job != nil && a.Program != nil {
			usual = append(usual, a.Program)
		}
	}
	for _, p := range s.Spec.Programs {
		isSpare := !slices.ContainsFunc(s.Spec.Actors, func(a *scenario.Actor) bool { return a.Program == p })
		if takers := trial.Takers(s.Spec, p); isSpare && len(takers) > 0 && takers[0].Program != nil {
			usual = slices.Insert(usual, 0, takers[0].Program)
			break
		}
	}
	for _, p := range slices.Concat(usual, s.Spec.Programs) {
		runsIt := func(a *scenario.Actor) bool { return a.Program == p && a.Job == nil }
		takesNoPart := slices.ContainsFunc(traffic, runsIt) || slices.ContainsFunc(s.Spec.Actors, runsIt) && !slices.ContainsFunc(cast, runsIt)
		if program := (Program{p.Name, p.Texts[0].Source, p}); !slices.Contains(s.Programs, program) && (!takesNoPart || slices.Contains(usual, p)) {
			s.Programs = append(s.Programs, program)
		}
	}
}

// Load reads a scenario file.
func Load(file string) (*Scenario, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, yamlfile.MaxSize+1))
	if err != nil {
		return nil, err
	}
	sc, err := Parse(file, data)
	if err == nil {
		err = sc.Spec.CompileAll()
	}
	if err != nil {
		return nil, err
	}
	return sc, nil
}

// Schema returns the JSON Schema of a scenario file.
func Schema() []byte { return scenario.Schema() }
