package lessons

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
)

// program returns the program that is a whole answer.
func (a Answer) program() (string, error) {
	if len(a.Parts) != 1 || strings.TrimSpace(a.Parts[0]) == "" {
		return "", errors.New("the program is empty")
	}
	return strings.TrimRight(typography.Replace(a.Parts[0]), "\n") + "\n", nil
}

func readProgram(v *yamlfile.Node) []string { return []string{v.Text()} }

// explorer tries a student's program under every fault, in place of one of a scenario's.
type explorer struct {
	scenario *sim.Scenario
	replaced sim.Program
	sameName bool
	language string // of the scenario's other programs
}

// readExplorer takes the start of a program in the exercise's language.
func readExplorer(x *exerciseReader, program string) explorer {
	sc := x.scenario()
	x.exercise.Form.Language = stage.LanguageOf(program)
	e := explorer{
		scenario: sc,
		language: x.exercise.Form.Language,
		replaced: findProgram(sc, x.get("program").Trimmed(), x.get("scenario").TextLine()),
		sameName: x.get("restart").OneOfAnyCase("new-name", "same-name") == "same-name",
	}
	x.exercise.Form.Workers = sim.Workers{Program: e.replaced.Name, SameName: e.sameName}
	return e
}

func (x explorer) try(ctx context.Context, source string) (Verdict, error) {
	workers := sim.Workers{Program: x.replaced.Name, Source: source, SameName: x.sameName, Language: x.language}
	report, err := sim.Explore(ctx, x.scenario, sim.ExploreOptions{Workers: workers})
	if err != nil {
		return verdictOnError(ctx, err)
	}
	shown := slices.Concat(report.Told(), report.Trials)[0]
	_, opts := stage.ReplayOf(report, shown)
	return Verdict{Passed: report.Passed, Report: report, Replay: &Replay{Scenario: x.scenario, Options: opts}}, nil
}

// verdictOnError is the verdict on a program that could not be run to its end. There is none if the server is to blame.
func verdictOnError(ctx context.Context, err error) (Verdict, error) {
	if errors.Is(err, sim.ErrBusy) || errors.Is(err, sim.ErrInternal) || ctx.Err() != nil {
		return Verdict{}, err
	}
	mistake := &sim.SourceError{Message: err.Error()}
	errors.As(err, &mistake)
	return Verdict{Mistake: mistake}, nil
}
