package lessons

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
)

// source returns the program that is a whole answer.
func (a Answer) source() (string, error) {
	if len(a.Parts) != 1 || strings.TrimSpace(a.Parts[0]) == "" {
		return "", errors.New("the program is empty")
	}
	return strings.TrimRight(typography.Replace(a.Parts[0]), "\n") + "\n", nil
}

// explorer returns what tries a program under every fault.
func (r *reader) explorer(v *yamlfile.Node, e *Exercise) (usual string, try func(context.Context, string) (Verdict, error)) {
	sc := r.scenario(v.Need("scenario", "this exercise").Trimmed(), v.Get("scenario").TextLine())
	replaced := program(sc, v.Get("program").Trimmed(), v.Get("scenario").TextLine())
	sameName := v.Get("restart").OneOfAnyCase("new-name", "same-name") == "same-name"
	e.Form.Scenario, e.Form.Language = sc, "python"
	return replaced.Source, func(ctx context.Context, source string) (Verdict, error) {
		workers := sim.Workers{Program: replaced.Name, Source: source, SameName: sameName}
		report, err := sim.Explore(ctx, sc, sim.ExploreOptions{Workers: workers})
		if err != nil {
			return stopped(ctx, err)
		}
		told := slices.Concat(report.Failures, report.Trials)[0]
		_, opts := stage.ReplayOf(report, told)
		return Verdict{Passed: report.Passed, Report: report, Replay: &Replay{Scenario: sc, Options: opts}}, nil
	}
}

// stopped is the verdict on a program that could not be run to its end. There is none if the server is to blame.
func stopped(ctx context.Context, err error) (Verdict, error) {
	if errors.Is(err, sim.ErrBusy) || errors.Is(err, sim.ErrInternal) || ctx.Err() != nil {
		return Verdict{}, err
	}
	mistake := &sim.SourceError{Message: err.Error()}
	errors.As(err, &mistake)
	return Verdict{Mistake: mistake}, nil
}

func (r *reader) fix(v *yamlfile.Node, e *Exercise) grader {
	usual, try := r.explorer(v, e)
	if e.Form.Code = usual; v.Get("start") != nil {
		e.Form.Code = v.Get("start").Text()
	}
	e.Solution.Parts, e.Wrong.Parts = []string{v.Need("solution", "this exercise").Text()}, []string{v.Need("wrong", "this exercise").Text()}
	return func(ctx context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
		source, err := answer.source()
		if err != nil {
			return Verdict{}, err
		}
		return try(ctx, source)
	}
}

func readPieces(v *yamlfile.Node) []string {
	pieces := v.Texts()
	for i, piece := range pieces {
		pieces[i] = strings.TrimRight(piece, " \n")
	}
	return pieces
}

// among reports whether each piece is an option, and none is used more often than it is offered.
func among(pieces, options []string) bool {
	left := slices.Clone(options)
	for _, piece := range pieces {
		i := slices.Index(left, piece)
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return true
}

func (r *reader) order(v *yamlfile.Node, e *Exercise) grader {
	_, try := r.explorer(v, e)
	form := &e.Form
	form.Before, form.After = strings.TrimRight(v.Get("before").Text(), "\n"), strings.TrimRight(v.Get("after").Text(), "\n")
	e.Solution.Parts, e.Wrong.Parts = readPieces(v.Need("solution", "this exercise")), readPieces(v.Need("wrong", "this exercise"))
	pieces := slices.Concat(e.Solution.Parts, readPieces(v.Get("distractors")))
	if len(pieces) < 2 {
		v.Get("solution").Fail("there must be at least two pieces to choose from; write `solution` as a list")
	}
	if form.Options = e.shuffled(pieces); slices.Equal(form.Options[:len(e.Solution.Parts)], e.Solution.Parts) {
		slices.Reverse(form.Options)
	}
	if !among(e.Wrong.Parts, pieces) {
		v.Get("wrong").Fail("each piece of `wrong` must be one of `solution` or `distractors`, with the same indentation")
	}
	return func(ctx context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
		if len(answer.Parts) == 0 {
			return Verdict{}, errors.New("put some lines in the program first")
		}
		if !among(answer.Parts, pieces) {
			return Verdict{}, errChanged
		}
		return try(ctx, strings.Trim(fmt.Sprintf("%s\n%s\n%s", form.Before, strings.Join(answer.Parts, "\n"), form.After), "\n")+"\n")
	}
}
