package lessons

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
)

// blockResult is what came of playing a commandBlock.
type blockResult struct {
	block    *commandBlock
	events   [][]stage.Event // of each step
	failures []sim.Failure   // whose Line is that of the lesson
}

// scenarioHeader is the lines of a generated scenario before its first step.
const scenarioHeader = "title: commands\nneeds: %q\nsteps:\n"

// scenarioText writes the block as a scenario, with a line for each step.
func (b *commandBlock) scenarioText() []byte {
	text := fmt.Appendf(nil, scenarioHeader, cmp.Or(b.needs, "6.2"))
	for _, s := range b.steps {
		keys := s.keys()
		keys["say"] = "step" // the caption marks where the step's events start
		if s.times != "" {
			keys["times"] = s.times
		}
		if s.wantsError {
			keys["error"] = ""
		}
		encoded, _ := json.Marshal(keys) // text always marshals
		text = fmt.Appendf(text, "- %s\n", encoded)
	}
	return text
}

// stepAt returns the index of the step that is nearest to a line of scenarioText.
func (b *commandBlock) stepAt(line int) int {
	i := line - strings.Count(scenarioHeader, "\n") - 1
	return min(max(i, 0), len(b.steps)-1)
}

// play runs the block. Its error is a *Mistake if a line is to blame.
func (b *commandBlock) play(ctx context.Context, backend *sim.Backend) (*blockResult, error) {
	sc, err := sim.Parse("commands", b.scenarioText())
	if err != nil {
		return nil, b.blame(err)
	}
	played, err := stage.Play(ctx, sc, backend)
	if err != nil {
		return nil, b.blame(err)
	}
	result := &blockResult{block: b, events: eventsByStep(played.Trace)}
	for _, f := range played.Failures {
		i := b.stepAt(f.Line)
		f.Line, f.Column = b.steps[i].line, 1
		if reply := result.unexpectedError(i); reply != nil && reply.String() == f.Got {
			f.Want = "no error (to expect one, end the line with (error))"
		}
		result.failures = append(result.failures, f)
	}
	return result, nil
}

// blame turns a mistake at a line of scenarioText into one at the lesson's line.
func (b *commandBlock) blame(err error) error {
	if mistake, ok := errors.AsType[*yamlfile.Error](err); ok && mistake.Pos.Line > 0 {
		return &Mistake{Line: b.steps[b.stepAt(mistake.Pos.Line)].line, Message: mistake.Msg}
	}
	return err
}

// mustPlay runs the block on embedded Redis, while its lesson is read.
func (b *commandBlock) mustPlay() *blockResult {
	result, err := b.play(context.Background(), nil)
	if mistake, ok := errors.AsType[*Mistake](err); ok {
		failAt(mistake.Line, "%s", mistake.Message)
	}
	if err != nil {
		failAt(b.steps[0].line, "%v", err)
	}
	return result
}

// eventsByStep cuts a trace at its captions.
func eventsByStep(trace []stage.Event) (steps [][]stage.Event) {
	for _, e := range trace {
		if e.Kind == "say" {
			steps = append(steps, nil)
		} else if last := len(steps) - 1; last >= 0 {
			steps[last] = append(steps[last], e)
		}
	}
	return steps
}

// reply returns what the command of step i got, at once or later, or nil.
func (r *blockResult) reply(i int) (reply *stage.Reply) {
	sender := cmp.Or(r.block.steps[i].sender, you)
	for at := i; at < len(r.events) && reply == nil; at++ {
		for _, e := range r.events[at] {
			atOnce, later := e.Kind == "command" && at == i, e.Kind == "reply"
			if e.Actor == sender && (atOnce || later) {
				reply = e.Reply
			}
		}
	}
	return reply
}

// unexpectedError returns the reply to step i if that is an error which the step does not expect.
func (r *blockResult) unexpectedError(i int) *stage.Reply {
	s, reply := r.block.steps[i], r.reply(i)
	if s.command == "" || s.wantsError || reply == nil || !reply.IsError() {
		return nil
	}
	return reply
}

// mistakeOf is the error for an author's command that did not do as it should.
func mistakeOf(f sim.Failure) error {
	return &Mistake{Line: f.Line, Message: fmt.Sprintf("%s: want %s, got %s", f.Subject, f.Want, f.Got)}
}
