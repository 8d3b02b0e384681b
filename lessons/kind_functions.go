package lessons

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// maxCasesShown keeps a verdict short.
const maxCasesShown = 8

// onlyIn is the mistake in an answer that is not in the one language of its exercise.
var onlyIn = map[string]string{
	stage.Go:     "this exercise is only in Go, so its answer starts with `package main`",
	stage.Python: "this exercise is only in Python, and this answer is in Go",
}

// functionsGrader wants functions that pass an author's tests.
type functionsGrader struct {
	language string
	names    []string
	tests    string
}

func readFunctions(x *exerciseReader) grader {
	form := &x.exercise.Form
	form.Code = x.need("start").Text()
	form.Language = stage.LanguageOf(form.Code)
	x.answers(readProgram)
	g := functionsGrader{language: form.Language, tests: strings.TrimRight(x.need("tests").Text(), "\n")}
	definition := pythonDefinition
	if g.language == stage.Go {
		definition = goDefinition
	}
	for _, m := range definition.FindAllStringSubmatch(form.Code, -1) {
		g.names = append(g.names, m[1])
	}
	if g.names == nil {
		x.get("start").Fail("`start` must define the functions that the tests call")
	}
	return g
}

func (g functionsGrader) grade(ctx context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
	source, err := answer.program()
	if err != nil {
		return Verdict{}, err
	}
	if stage.LanguageOf(source) != g.language {
		return Verdict{Mistake: &sim.SourceError{Message: onlyIn[g.language]}}, nil
	}
	test := g.testInPython
	if g.language == stage.Go {
		test = g.testInGo
	}
	// Each line of a result starts with a mark that the code cannot know, since the mark is the code's own hash.
	mark := fmt.Sprintf("%.8x", sha256.Sum256([]byte(source)))
	printed, err := test(ctx, source, mark)
	if err != nil {
		return verdictOnError(ctx, err)
	}
	return readTestOutput(printed, mark).verdict(), nil
}

// testOutput is what the harness printed.
type testOutput struct {
	passed, failed []Note
	studentPrints  []string
	finished       bool
}

func readTestOutput(printed []string, mark string) (out testOutput) {
	for _, text := range printed {
		fields := strings.SplitN(text, "\n", 5)
		switch {
		case text == mark:
			out.finished = true
		case fields[0] != mark:
			out.studentPrints = append(out.studentPrints, text)
		default:
			holds, got, want, label := fields[1] == "True", code(clip(fields[2])), code(clip(fields[3])), code(clip(fields[4]))
			if holds {
				out.passed = append(out.passed, Note{Passed: true, Subject: label, Text: fmt.Sprintf("gave %s", got)})
			} else {
				out.failed = append(out.failed, Note{Subject: label, Text: fmt.Sprintf("gave %s, and should give %s", got, want)})
			}
		}
	}
	return out
}

func (out testOutput) verdict() Verdict {
	text := fmt.Sprintf("%d of %d cases hold.", len(out.passed), len(out.passed)+len(out.failed))
	if out.studentPrints != nil {
		text += fmt.Sprintf(" Your code printed: %s", clip(strings.Join(out.studentPrints, " · ")))
	}
	notes := out.passed
	if out.failed != nil {
		notes = out.failed
	}
	return Verdict{
		Passed: out.finished && out.failed == nil && out.passed != nil,
		Text:   text,
		Notes:  notes[:min(len(notes), maxCasesShown)],
	}
}

// blame says whether a mistake is in the student's code, of that many lines, or in the tests, which start after some more.
func (g functionsGrader) blame(mistake sim.SourceError, lines, linesBetween int) *sim.SourceError {
	testLines := strings.Split(g.tests, "\n")
	switch at := mistake.Line - lines - linesBetween - 1; {
	case at >= len(testLines):
		return &sim.SourceError{Message: "the tests could not be run: " + mistake.Message}
	case at >= 0:
		test := clip(strings.TrimSpace(testLines[at]))
		return &sim.SourceError{Message: fmt.Sprintf("the test %q could not go on: %s", test, mistake.Message)}
	}
	mistake.Line = min(mistake.Line, lines)
	mistake.More = slices.DeleteFunc(mistake.More, func(other sim.SourceError) bool { return other.Line > lines })
	return &mistake
}

func clip(text string) string {
	const most = 300
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
