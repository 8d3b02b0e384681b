package lessons

import (
	"context"
	"errors"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/yamlfile"
)

// readOptions reads choices or items, each of which may have one more key. It puts their
// texts in the form, and returns the explanation of each by its text.
func readOptions(x *exerciseReader, list *yamlfile.Node, extraKey string) map[string]string {
	e, links := x.exercise, &x.exercise.Lesson.links
	var options []string
	explanations := map[string]string{}
	for _, item := range list.OneOrMore() {
		item.Only("an item of `"+list.Key+"`", "text", extraKey, "why")
		text := links.markdown(item.Need("text", "this item"))
		if slices.Contains(options, text) {
			item.Fail("%q is here twice", text)
		}
		options = append(options, text)
		explanations[text] = links.markdown(item.Need("why", "this item"))
	}
	if len(options) < 2 {
		list.Fail("`%s` needs at least two", list.Key)
	}
	e.Form.Options = e.shuffled(options)
	return explanations
}

// choiceGrader wants every correct option, and no other.
type choiceGrader struct {
	options, correct []string
	explanations     map[string]string
}

func readChoice(x *exerciseReader) grader {
	e, choices := x.exercise, x.need("choices")
	explanations := readOptions(x, choices, "correct")
	var correct, incorrect []string
	for _, item := range choices.OneOrMore() {
		text := item.Get("text").Trimmed()
		if item.Get("correct").Bool() {
			correct = append(correct, text)
		} else {
			incorrect = append(incorrect, text)
		}
	}
	if correct == nil || incorrect == nil {
		choices.Fail("give at least one choice `correct: true`, and leave at least one without it")
	}
	e.Solution.Parts, e.Wrong.Parts = correct, []string{incorrect[0]}
	e.Form.Several = len(correct) > 1
	return choiceGrader{e.Form.Options, correct, explanations}
}

func (g choiceGrader) grade(_ context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
	if len(answer.Parts) == 0 {
		return Verdict{}, errors.New("choose an answer first")
	}
	var notes []Note
	for _, option := range g.options {
		if slices.Contains(answer.Parts, option) {
			notes = append(notes, Note{Passed: slices.Contains(g.correct, option), Subject: option, Text: g.explanations[option]})
		}
	}
	switch {
	case len(notes) != len(answer.Parts):
		return Verdict{}, errChanged
	case allPassed(notes) && len(notes) < len(g.correct):
		return Verdict{Text: "What you chose is right, but it is not all.", Notes: notes}, nil
	default:
		return Verdict{Passed: allPassed(notes), Notes: notes}, nil
	}
}
