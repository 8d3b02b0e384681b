package lessons

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// pythonHarness runs a student's code inside a function, where `r` is not Redis and nothing that it
// assigns can reach the tests.
const pythonHarness = `def _student(r=None):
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

var pythonDefinition = regexp.MustCompile(`(?m)^def\s+(\w+)`)

// testInPython returns what the harness printed. A mistake has its line in the student's code.
func (g functionsGrader) testInPython(ctx context.Context, source, mark string) ([]string, error) {
	for _, name := range g.names {
		if !regexp.MustCompile(`(?m)^(def\s+` + name + `\b|` + name + `\s*=)`).MatchString(source) {
			return nil, &sim.SourceError{Message: fmt.Sprintf("the tests call `%s`, which is not defined; keep its name, and its `def` at the margin", name)}
		}
	}
	source = strings.TrimSuffix(source, "\n")
	indented := "    " + strings.NewReplacer("\t", "    ", "\n", "\n    ").Replace(source)
	printed, err := stage.Execute(ctx, fmt.Sprintf(pythonHarness, indented, strings.Join(g.names, ", "), mark, g.tests))
	if mistake, ok := errors.AsType[*sim.SourceError](err); ok {
		lines := strings.Count(source, "\n") + 1
		mistake.Line, mistake.Column = max(mistake.Line-1, 1), max(mistake.Column-4, 1)
		return nil, g.blame(*mistake, lines, linesBeforeTests)
	}
	return printed, err
}
