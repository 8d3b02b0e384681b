package lessons

import (
	"errors"
	"fmt"
	"slices"

	"github.com/acklab/acklab/sim/yamlfile"
)

// Blank marks each gap in the form of a blanks exercise.
const Blank = "___"

const maxBlank = 300

// readBlanks reads blanks in a text, which are compared with spellings, or in commands, which are run.
func readBlanks(x *exerciseReader) grader {
	var g grader
	if x.get("text") != nil {
		x.needWithout("text", "run", "then", "solution")
		g = readTextBlanks(x)
	} else {
		x.needWithout("run", "language", "accept", "any_case")
		g = readCommandBlanks(x)
	}
	x.exercise.Wrong.Parts = readFills(x.need("wrong"), len(x.exercise.Solution.Parts))
	return g
}

// readFills reads an author's text for each blank.
func readFills(v *yamlfile.Node, count int) []string {
	if count == 0 {
		v.Fail("there are no blanks; write each as %s", Blank)
	}
	if len(v.OneOrMore()) != count {
		v.Fail("`%s` has %d items, for %d blanks", v.Key, len(v.OneOrMore()), count)
	}
	return v.Texts()
}

// fills returns the student's text for each of so many blanks.
func (a Answer) fills(count int) ([]string, error) {
	fills := make([]string, len(a.Parts))
	for i, part := range a.Parts {
		fills[i] = plainLine(part)
		if len(fills[i]) > maxBlank {
			return nil, fmt.Errorf("a blank holds at most %d characters", maxBlank)
		}
	}
	if len(fills) != count || slices.Contains(fills, "") {
		return nil, errors.New("fill in every blank first")
	}
	return fills, nil
}
