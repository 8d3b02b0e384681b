package lessons

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// textBlanksGrader wants one of each blank's spellings. Spaces do not count, and in Go a constant counts by its value.
type textBlanksGrader struct {
	accepted [][]string
	anyCase  bool
	inGo     bool
	mistakes []foreseen
}

func readTextBlanks(x *exerciseReader) grader {
	e := x.exercise
	e.Form.Code = strings.TrimRight(x.get("text").Text(), "\n")
	e.Form.Language = x.get("language").Trimmed()
	g := textBlanksGrader{anyCase: x.get("any_case").Bool(), inGo: strings.EqualFold(e.Form.Language, stage.Go)}
	for _, item := range x.need("accept").OneOrMore() {
		spellings := item.Texts()
		if spellings == nil {
			item.Fail("each blank needs at least one spelling")
		}
		g.accepted = append(g.accepted, spellings)
		e.Solution.Parts = append(e.Solution.Parts, spellings[0])
	}
	if count := strings.Count(e.Form.Code, Blank); len(g.accepted) != count {
		x.get("accept").Fail("`accept` has %d lists of spellings, for %d blanks", len(g.accepted), count)
	}
	g.mistakes = readForeseen(x, len(g.accepted))
	return g
}

func (g textBlanksGrader) grade(_ context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
	fills, err := answer.fills(len(g.accepted))
	if err != nil {
		return Verdict{}, err
	}
	var notes []Note
	for i, fill := range fills {
		isWritten := func(spelling string) bool { return g.same(fill, spelling) }
		note := Note{Passed: slices.ContainsFunc(g.accepted[i], isWritten), Subject: blankSubject(i, fill)}
		if !note.Passed {
			note.Text = cmp.Or(explain(g.mistakes, i, isWritten), g.difference(fill, g.accepted[i]))
		}
		notes = append(notes, note)
	}
	return Verdict{Passed: allPassed(notes), Notes: notes}, nil
}

func (g textBlanksGrader) same(fill, spelling string) bool {
	if g.normal(fill) == g.normal(spelling) {
		return true
	}
	got, isConstant := evaluateGo(fill)
	want, wantsConstant := evaluateGo(spelling)
	return g.inGo && isConstant && wantsConstant && got.differsFrom(want) == ""
}

// difference says how a wrong text differs from the spellings, without giving them away.
func (g textBlanksGrader) difference(fill string, spellings []string) string {
	got, isConstant := evaluateGo(fill)
	want, wantsConstant := evaluateGo(spellings[0])
	written, wanted := g.normal(fill), g.normal(spellings[0])
	switch shared := sharedStart(written, wanted); {
	case slices.ContainsFunc(spellings, func(s string) bool { return strings.EqualFold(g.normal(s), written) }):
		return "Letter case matters here."
	case g.inGo && isConstant && wantsConstant:
		return got.differsFrom(want)
	case g.inGo && wantsConstant:
		return fmt.Sprintf("The code needs %s here, written as Go writes it.", want.kind())
	case shared == written:
		return "That is right so far, and something is missing at its end."
	case shared == wanted:
		return "That starts right, and has too much at its end."
	case len(shared) > 2:
		return fmt.Sprintf("That is right as far as %s.", code(shared))
	}
	return "That is not what the code needs here. A hint costs nothing."
}

func sharedStart(a, b string) string {
	for i, r := range a {
		if !strings.HasPrefix(b[i:], string(r)) {
			return a[:i]
		}
	}
	return a
}

func (g textBlanksGrader) normal(text string) string {
	if g.anyCase {
		text = strings.ToLower(text)
	}
	return strings.ReplaceAll(plainLine(text), " ", "")
}
