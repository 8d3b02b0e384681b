package lessons

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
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

func (r *reader) functions(v *yamlfile.Node, e *Exercise) grader {
	e.Form.Code, e.Form.Language = v.Need("start", "this exercise").Text(), "python"
	e.Solution.Parts, e.Wrong.Parts = []string{v.Need("solution", "this exercise").Text()}, []string{v.Need("wrong", "this exercise").Text()}
	tests := strings.TrimRight(v.Need("tests", "this exercise").Text(), "\n")
	var names []string
	for _, m := range definition.FindAllStringSubmatch(e.Form.Code, -1) {
		names = append(names, m[1])
	}
	if names == nil {
		v.Get("start").Fail("`start` must define the functions that the tests call")
	}
	return func(ctx context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
		source, err := answer.source()
		if err != nil {
			return Verdict{}, err
		}
		for _, name := range names {
			if !regexp.MustCompile(`(?m)^(def\s+` + name + `\b|` + name + `\s*=)`).MatchString(source) {
				return Verdict{Mistake: &sim.SourceError{Message: fmt.Sprintf("the tests call `%s`, which is not defined; keep its name, and its `def` at the margin", name)}}, nil
			}
		}
		return test(ctx, strings.TrimSuffix(source, "\n"), names, tests)
	}
}

func test(ctx context.Context, source string, names []string, tests string) (Verdict, error) {
	mark := fmt.Sprintf("%.8x", sha256.Sum256([]byte(source)))
	indented := "    " + strings.ReplaceAll(strings.ReplaceAll(source, "\t", "    "), "\n", "\n    ")
	printed, err := stage.Execute(ctx, fmt.Sprintf(harness, indented, strings.Join(names, ", "), mark, tests))
	if mistake := new(sim.SourceError); errors.As(err, &mistake) {
		return Verdict{Mistake: relocate(*mistake, strings.Count(source, "\n")+1, tests)}, nil
	} else if err != nil {
		return stopped(ctx, err)
	}
	var cases, failed []Note
	var said []string
	finished := false
	for _, line := range printed {
		switch fields := strings.SplitN(line, "\n", 5); {
		case line == mark:
			finished = true
		case fields[0] != mark:
			said = append(said, line)
		case fields[1] == "True":
			cases = append(cases, Note{true, code(clip(fields[4])), "gave " + code(clip(fields[2]))})
		default:
			failed = append(failed, Note{false, code(clip(fields[4])), fmt.Sprintf("gave %s, and should give %s", code(clip(fields[2])), code(clip(fields[3])))})
		}
	}
	verdict := Verdict{Passed: finished && failed == nil && cases != nil, Text: fmt.Sprintf("%d of %d cases hold.", len(cases), len(cases)+len(failed))}
	if verdict.Notes = cases; failed != nil {
		verdict.Notes = failed
	}
	verdict.Notes = verdict.Notes[:min(len(verdict.Notes), maxCasesShown)]
	if said != nil {
		verdict.Text += " Your code printed: " + clip(strings.Join(said, " · "))
	}
	return verdict, nil
}

// relocate gives a mistake the line that it has in the student's code, of that many lines.
func relocate(mistake sim.SourceError, lines int, tests string) *sim.SourceError {
	mistake.Line, mistake.Column = max(mistake.Line-1, 1), max(mistake.Column-4, 1)
	testLines := strings.Split(tests, "\n")
	if at := mistake.Line - lines - linesBeforeTests - 1; at >= 0 && at < len(testLines) {
		return &sim.SourceError{Message: "the test " + strconv.Quote(clip(strings.TrimSpace(testLines[at]))) + " could not go on: " + mistake.Message}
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
