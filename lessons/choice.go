package lessons

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/yamlfile"
)

// errChanged is for an answer that the form in the file could not have given.
var errChanged = errors.New("this answer does not fit the exercise, which may have been edited; reload the page")

// options reads choices or items, and returns the explanation of each by its text.
func (r *reader) options(v *yamlfile.Node, e *Exercise, key string) map[string]string {
	whys := map[string]string{}
	for _, item := range v.OneOrMore() {
		item.Only("an item of `"+v.Key+"`", "text", key, "why")
		text := r.markdown(item.Need("text", "this item"))
		if _, twice := whys[text]; twice {
			item.Fail("%q is here twice", text)
		}
		whys[text], e.Form.Options = r.markdown(item.Need("why", "this item")), append(e.Form.Options, text)
	}
	if len(whys) < 2 {
		v.Fail("`%s` needs at least two", v.Key)
	}
	e.Form.Options = e.shuffled(e.Form.Options)
	return whys
}

func (r *reader) choice(v *yamlfile.Node, e *Exercise) grader {
	whys := r.options(v.Need("choices", "this exercise"), e, "correct")
	for _, item := range v.Get("choices").OneOrMore() {
		if text := item.Get("text").Trimmed(); item.Get("correct").Bool() {
			e.Solution.Parts = append(e.Solution.Parts, text)
		} else if e.Wrong.Parts == nil {
			e.Wrong.Parts = []string{text}
		}
	}
	right := e.Solution.Parts
	if right == nil || e.Wrong.Parts == nil {
		v.Get("choices").Fail("give at least one choice `correct: true`, and leave at least one without it")
	}
	e.Form.Several = len(right) > 1
	return func(_ context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
		if len(answer.Parts) == 0 {
			return Verdict{}, errors.New("choose an answer first")
		}
		var verdict Verdict
		for _, option := range e.Form.Options {
			if slices.Contains(answer.Parts, option) {
				verdict.Notes = append(verdict.Notes, Note{slices.Contains(right, option), option, whys[option]})
			}
		}
		if len(verdict.Notes) != len(answer.Parts) {
			return Verdict{}, errChanged
		}
		if verdict.Passed = allPassed(verdict.Notes); verdict.Passed && len(verdict.Notes) < len(right) {
			verdict.Passed, verdict.Text = false, "What you chose is right, but it is not all."
		}
		return verdict, nil
	}
}

func (r *reader) sorting(v *yamlfile.Node, e *Exercise) grader {
	bins := v.Need("bins", "this exercise").Texts()
	if len(bins) < 2 || len(slices.Compact(slices.Sorted(slices.Values(bins)))) < len(bins) {
		v.Get("bins").Fail("`bins` needs at least two, all different")
	}
	whys, items := r.options(v.Need("items", "this exercise"), e, "bin"), v.Get("items").OneOrMore()
	for _, option := range e.Form.Options {
		item := first(items, func(item *yamlfile.Node) bool { return item.Get("text").Trimmed() == option })
		e.Solution.Parts = append(e.Solution.Parts, item.Need("bin", "this item").OneOfAnyCase(bins...))
	}
	e.Form.Bins, e.Wrong.Parts = bins, slices.Clone(e.Solution.Parts)
	e.Wrong.Parts[0] = first(bins, func(bin string) bool { return bin != e.Solution.Parts[0] })
	return func(_ context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
		if len(answer.Parts) != len(items) || slices.Contains(answer.Parts, "") {
			return Verdict{}, fmt.Errorf("choose a place for each of the %d items first", len(items))
		}
		var right, wrong []Note
		for i, option := range e.Form.Options {
			switch note := (Note{answer.Parts[i] == e.Solution.Parts[i], option, whys[option]}); {
			case !slices.Contains(bins, answer.Parts[i]):
				return Verdict{}, errChanged
			case note.Passed:
				right = append(right, note)
			default:
				wrong = append(wrong, note)
			}
		}
		if wrong != nil {
			return Verdict{Text: fmt.Sprintf("%d of %d are in the right place.", len(right), len(items)), Notes: wrong}, nil
		}
		return Verdict{Passed: true, Notes: right}, nil
	}
}
