package lessons

import (
	"context"
	"fmt"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/yamlfile"
)

// sortGrader wants each item in its bin.
type sortGrader struct {
	bins         []string
	items        []string
	solution     []string // the bin of each item
	explanations map[string]string
}

func readSort(x *exerciseReader) grader {
	e, bins := x.exercise, x.need("bins").Texts()
	distinct := slices.Compact(slices.Sorted(slices.Values(bins)))
	if len(bins) < 2 || len(distinct) < len(bins) {
		x.get("bins").Fail("`bins` needs at least two, all different")
	}
	explanations := readOptions(x, x.need("items"), "bin")
	var solution []string
	for _, option := range e.Form.Options {
		item := first(x.get("items").OneOrMore(), func(item *yamlfile.Node) bool { return item.Get("text").Trimmed() == option })
		solution = append(solution, item.Need("bin", "this item").OneOfAnyCase(bins...))
	}
	wrong := slices.Clone(solution)
	wrong[0] = first(bins, func(bin string) bool { return bin != solution[0] })
	e.Form.Bins, e.Solution.Parts, e.Wrong.Parts = bins, solution, wrong
	return sortGrader{bins, e.Form.Options, solution, explanations}
}

func (g sortGrader) grade(_ context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
	if len(answer.Parts) != len(g.items) || slices.Contains(answer.Parts, "") {
		return Verdict{}, fmt.Errorf("choose a place for each of the %d items first", len(g.items))
	}
	var right, wrong []Note
	for i, item := range g.items {
		bin := answer.Parts[i]
		note := Note{Passed: bin == g.solution[i], Subject: item, Text: g.explanations[item]}
		switch {
		case !slices.Contains(g.bins, bin):
			return Verdict{}, errChanged
		case note.Passed:
			right = append(right, note)
		default:
			wrong = append(wrong, note)
		}
	}
	if wrong != nil {
		return Verdict{Text: fmt.Sprintf("%d of %d are in the right place.", len(right), len(g.items)), Notes: wrong}, nil
	}
	return Verdict{Passed: true, Notes: right}, nil
}
