package sim

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/jail"
	"github.com/acklab/acklab/sim/internal/program"
	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/internal/share"
	"github.com/acklab/acklab/sim/internal/world"
)

// The caps on a visitor's program.
const (
	maxSource    = 16 << 10
	maxEditBytes = 8 << 20 // of the requests in one run
	editMemory   = 256 << 20
	editTime     = 10 * time.Second // of processor time, for a whole search; one of a worker that starves under traffic takes 3
)

// ErrBusy is matched by the error for work that the server had no room for: no child process was free
// for a program or a script, or the [Budget] had no memory. It says nothing of the work, which may be tried again.
var ErrBusy = share.ErrBusy

// SourceError is a mistake in [Workers.Source]. Line and Column count from 1.
type SourceError struct {
	Line, Column int
	Message      string
}

func (e *SourceError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// edit is a visitor's text for one program. Only a child process compiles or
// runs it. The child plays the whole run, and notes each request on a tape; the
// parent plays the same run from that tape.
type edit struct {
	program string
	code    *program.Program // in the child
	tape    *program.Tape    // nil in a child that only searches
	size    int64            // of the tape, in the parent
}

func (e *edit) load(takes []program.Take) {
	e.tape.Takes = takes
	e.size = e.tape.Size()
}

// launch starts a process of the edited program, or returns nil for another.
func (e *edit) launch(p *scenario.Program, me string, vars map[string]any) world.Process {
	switch {
	case p.Name != e.program:
		return nil
	case e.code == nil:
		return e.tape.Play()
	case e.tape != nil:
		return e.tape.Record(e.code.Start(me, vars))
	}
	return e.code.Start(me, vars)
}

// locate says where a mistake is. e may be nil.
func (e *edit) locate(mistake *program.Error, in *scenario.Program) error {
	if e != nil && in.Name == e.program {
		return &SourceError{mistake.Line, mistake.Col, mistake.Msg}
	}
	return in.Locate(mistake)
}

// editJob asks a child to play a run; or to explore, or to say what a program prints.
type editJob struct {
	File     string
	Data     []byte
	Workers  Workers
	Exercise string
	Trial    string
	Actions  []Action

	Execute       bool
	Search        bool
	Depth, Budget int
	Only          string
}

type editResult struct {
	Takes          []program.Take
	Report         *Report
	Printed        []string
	Mistake        *SourceError
	Error          string
	Busy, Internal bool // Error is an ErrBusy, or an ErrInternal
}

var editPool *jail.Pool

func init() {
	editPool = jail.New("program", jail.Limits{Time: editTime, Memory: editMemory}, func(data []byte, _ func([]byte) []byte) []byte {
		var job editJob
		var result editResult
		err := gob.NewDecoder(bytes.NewReader(data)).Decode(&job)
		if err == nil {
			err = job.do(&result)
		}
		if err != nil && !errors.As(err, &result.Mistake) {
			result = editResult{Error: err.Error(), Busy: errors.Is(err, ErrBusy), Internal: errors.Is(err, ErrInternal)}
		}
		return encode(result)
	})
}

func encode(value any) []byte {
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(value); err != nil {
		panic(err) // jobs and results are plain data
	}
	return b.Bytes()
}

// do runs in the child.
func (job editJob) do(result *editResult) error {
	ctx := context.Background()
	sc, err := Parse(job.File, job.Data)
	if err != nil {
		return err
	}
	e := &edit{program: job.Workers.Program}
	var mistake *program.Error
	if e.code, err = program.Compile(job.Workers.Source, sc.spec.Vars); errors.As(err, &mistake) {
		return e.locate(mistake, sc.spec.Program(e.program))
	}
	if job.Execute {
		result.Printed, err = execute(ctx, sc, e)
		return err
	}
	if job.Search {
		result.Report, err = explore(ctx, sc, ExploreOptions{Workers: job.Workers, Depth: job.Depth, Budget: job.Budget, Only: job.Only}, e)
		return err
	}
	e.tape = &program.Tape{}
	if _, err = Outline(ctx, sc, Options{Exercise: job.Exercise, Trial: job.Trial, Actions: job.Actions, Workers: job.Workers, edit: e}); err != nil {
		return err
	}
	if e.tape.Bytes() > maxEditBytes {
		return fmt.Errorf("the program was stopped: it sent more than %d MiB", maxEditBytes>>20)
	}
	result.Takes = e.tape.Takes
	return nil
}

// send has a child do a job.
func (job editJob) send(ctx context.Context, sc *Scenario) (editResult, error) {
	var result editResult
	if err := sc.hasProgram(job.Workers.Program); err != nil {
		return result, err
	}
	if len(job.Workers.Source) > maxSource {
		return result, fmt.Errorf("a program is at most %d KiB", maxSource>>10)
	}
	job.File, job.Data = sc.file, sc.data
	data, err := editPool.Do(ctx, encode(job), nil)
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case errors.Is(err, jail.ErrBusy):
		return result, ErrBusy
	case errors.Is(err, jail.ErrMemory):
		return result, fmt.Errorf("the program was stopped: it took more than %d MiB of memory; look for a string or a list that keeps growing", editMemory>>20)
	case errors.Is(err, jail.ErrStack):
		return result, errors.New("the program was stopped: its calls or brackets nest too deeply")
	case errors.Is(err, jail.ErrTime):
		return result, fmt.Errorf("the program was stopped: it computed for more than %s; look for a loop that never ends, or never waits", editTime)
	case err == nil:
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&result)
	}
	switch {
	case err != nil:
		return result, fmt.Errorf("%w to run the program: %w", ErrInternal, err)
	case result.Mistake != nil:
		return result, result.Mistake
	case result.Busy:
		return result, share.Busy(result.Error)
	case result.Internal:
		return result, fmt.Errorf("%w in the program's process: %s", ErrInternal, result.Error)
	case result.Error != "":
		return result, errors.New(result.Error)
	}
	return result, nil
}

func exploreEdited(ctx context.Context, sc *Scenario, opts ExploreOptions) (*Report, error) {
	result, err := editJob{Workers: opts.Workers, Search: true, Depth: opts.Depth, Budget: opts.Budget, Only: opts.Only}.send(ctx, sc)
	if err != nil {
		return nil, err
	}
	report := result.Report
	report.scenario, report.workers, report.Failures = sc, opts.Workers, append([]Trial{}, report.Failures...)
	return report, nil
}

// record returns what the edited program asks for in a run.
func record(ctx context.Context, sc *Scenario, opts Options) ([]program.Take, error) {
	result, err := editJob{Workers: opts.Workers, Exercise: opts.Exercise, Trial: opts.Trial, Actions: opts.Actions}.send(ctx, sc)
	return result.Takes, err
}

// source returns the text that a program has for these workers, or "" if there is no such program.
func (s *Scenario) source(name string, workers Workers) string {
	text := ""
	if p := s.spec.Program(name); p != nil {
		if text = p.Source; name == workers.Program && workers.Source != "" {
			text = workers.Source
		}
	}
	return strings.TrimRight(text, "\n")
}
