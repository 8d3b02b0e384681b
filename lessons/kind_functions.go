package lessons

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// harness runs a student's code inside a function, where `r` is not Redis and nothing that it
// assigns can reach the tests. Each line of a result starts with a mark that the code cannot
// know, since the mark is the code's own hash.
const harness = `def _student(r=None):
%[1]s
    return [%[2]s]
[%[2]s] = _student()
def check(label, got, want):
    print("\n".join([%[3]q, str(got == want), repr(got), repr(want), str(label)]))
%[4]s
print(%[3]q)
`

// linesBeforeTests is how many of the harness's lines stand between the student's code and the tests.
const linesBeforeTests = 4

// maxCasesShown keeps a verdict short.
const maxCasesShown = 8

var definition = regexp.MustCompile(`(?m)^def\s+(\w+)`)

// functionsGrader wants functions that pass an author's tests.
type functionsGrader struct {
	names []string
	tests string
}

func readFunctions(x *exerciseReader) grader {
	form := &x.exercise.Form
	form.Code, form.Language = x.need("start").Text(), "python"
	x.answers(readProgram)
	g := functionsGrader{tests: strings.TrimRight(x.need("tests").Text(), "\n")}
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
	for _, name := range g.names {
		if !defines(source, name) {
			message := fmt.Sprintf("the tests call `%s`, which is not defined; keep its name, and its `def` at the margin", name)
			return Verdict{Mistake: &sim.SourceError{Message: message}}, nil
		}
	}
	source = strings.TrimSuffix(source, "\n")
	mark := fmt.Sprintf("%.8x", sha256.Sum256([]byte(source)))
	indented := "    " + strings.NewReplacer("\t", "    ", "\n", "\n    ").Replace(source)
	printed, err := stage.Execute(ctx, fmt.Sprintf(harness, indented, strings.Join(g.names, ", "), mark, g.tests))
	if mistake, ok := errors.AsType[*sim.SourceError](err); ok {
		return Verdict{Mistake: relocate(*mistake, strings.Count(source, "\n")+1, g.tests)}, nil
	}
	if err != nil {
		return verdictOnError(ctx, err)
	}
	return readTestOutput(printed, mark).verdict(), nil
}

func defines(source, name string) bool {
	return regexp.MustCompile(`(?m)^(def\s+` + name + `\b|` + name + `\s*=)`).MatchString(source)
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

// relocate gives a mistake the line that it has in the student's code, of that many lines.
func relocate(mistake sim.SourceError, lines int, tests string) *sim.SourceError {
	mistake.Line, mistake.Column = max(mistake.Line-1, 1), max(mistake.Column-4, 1)
	testLines := strings.Split(tests, "\n")
	if at := mistake.Line - lines - linesBeforeTests - 1; at >= 0 && at < len(testLines) {
		test := clip(strings.TrimSpace(testLines[at]))
		return &sim.SourceError{Message: fmt.Sprintf("the test %q could not go on: %s", test, mistake.Message)}
	}
	mistake.Line = min(mistake.Line, lines)
	return &mistake
}

func clip(text string) string {
	const most = 300
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
