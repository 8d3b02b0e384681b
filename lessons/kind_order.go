package lessons

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/yamlfile"
)

// orderGrader wants pieces that make a program which passes under every fault.
type orderGrader struct {
	explorer      explorer
	pieces        []string
	before, after string
}

func readOrder(x *exerciseReader) grader {
	e, form := x.exercise, &x.exercise.Form
	explorer := readExplorer(x, x.get("before").Text())
	form.Before = strings.TrimRight(x.get("before").Text(), "\n")
	form.After = strings.TrimRight(x.get("after").Text(), "\n")
	x.answers(readPieces)
	pieces := slices.Concat(e.Solution.Parts, readPieces(x.get("distractors")))
	if len(pieces) < 2 {
		x.get("solution").Fail("there must be at least two pieces to choose from; write `solution` as a list")
	}
	form.Options = e.shuffled(pieces)
	if givesItAway := slices.Equal(form.Options[:len(e.Solution.Parts)], e.Solution.Parts); givesItAway {
		slices.Reverse(form.Options)
	}
	if !among(e.Wrong.Parts, pieces) {
		x.get("wrong").Fail("each piece of `wrong` must be one of `solution` or `distractors`, with the same indentation")
	}
	return orderGrader{explorer, pieces, form.Before, form.After}
}

func (g orderGrader) grade(ctx context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
	if len(answer.Parts) == 0 {
		return Verdict{}, errors.New("put some lines in the program first")
	}
	if !among(answer.Parts, g.pieces) {
		return Verdict{}, errChanged
	}
	source := g.before + "\n" + strings.Join(answer.Parts, "\n") + "\n" + g.after
	return g.explorer.try(ctx, strings.Trim(source, "\n")+"\n")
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
