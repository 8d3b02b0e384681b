package lessons

import (
	"context"

	"github.com/acklab/acklab/sim"
)

// fixGrader wants a program that passes under every fault.
type fixGrader struct{ explorer explorer }

func readFix(x *exerciseReader) grader {
	explorer := readExplorer(x, x.need("solution").Text())
	x.exercise.Form.Code = explorer.replaced.In(explorer.language)
	if start := x.get("start"); start != nil {
		x.exercise.Form.Code = start.Text()
	}
	x.answers(readProgram)
	return fixGrader{explorer}
}

func (g fixGrader) grade(ctx context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
	source, err := answer.program()
	if err != nil {
		return Verdict{}, err
	}
	return g.explorer.try(ctx, source)
}
