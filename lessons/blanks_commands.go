package lessons

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// commandBlanksGrader wants commands that get the same replies as the solution's.
type commandBlanksGrader struct {
	commands   *commandBlock // those of `run`, and then, hidden, those of `then`
	firstBlank int           // the index of the first step that has one
	firstThen  int
	solution   []string
	mistakes   []foreseen
}

func readCommandBlanks(x *exerciseReader) grader {
	commands := x.commands("run")
	g := commandBlanksGrader{commands: commands, firstThen: len(commands.steps)}
	g.firstBlank = slices.IndexFunc(commands.steps, func(s step) bool { return s.blanks() > 0 })
	count := 0
	for _, s := range commands.steps {
		count += s.blanks()
		if s.hidden && s.blanks() > 0 {
			failAt(s.line, "this blank is above the ---, where nobody sees it")
		}
	}
	g.solution = readFills(x.need("solution"), count)
	g.mistakes = readForeseen(x, count)
	if x.get("then") != nil {
		for _, s := range x.commands("then").steps {
			if s.blanks() > 0 {
				failAt(s.line, "`then` is not shown, so it cannot have a blank")
			}
			s.hidden = true
			commands.steps = append(commands.steps, s)
		}
	}
	// The form has the solution's replies up to the first blank, beside commands that still have their blanks.
	shown := blockResult{block: commands, events: commands.filled(g.solution).mustPlay().events}
	x.exercise.Form.Transcript = shown.transcript(g.firstBlank)
	x.exercise.Solution.Parts = g.solution
	return g
}

func (s step) blanks() int { return strings.Count(s.command, Blank) + strings.Count(s.wait, Blank) }

// filled returns the block with a fill in place of each blank.
func (b *commandBlock) filled(fills []string) *commandBlock {
	fill := func(text string) string {
		pieces := strings.Split(text, Blank)
		for i := range len(pieces) - 1 {
			pieces[i] += fills[0]
			fills = fills[1:]
		}
		return strings.Join(pieces, "")
	}
	out := b.clone()
	for i, s := range b.steps {
		out.steps[i].command, out.steps[i].wait = fill(s.command), fill(s.wait)
	}
	return out
}

func (g commandBlanksGrader) grade(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
	fills, err := answer.fills(len(g.solution))
	if err != nil {
		return Verdict{}, err
	}
	want, err := g.commands.filled(g.solution).play(ctx, backend)
	if err != nil {
		return Verdict{}, err
	}
	if want.failures != nil {
		return Verdict{}, mistakeOf(want.failures[0])
	}
	if slices.Equal(fills, g.solution) {
		return g.compare(want, want), nil
	}
	got, err := g.commands.filled(fills).play(ctx, backend)
	if mistake, ok := errors.AsType[*Mistake](err); ok {
		return Verdict{Text: fmt.Sprintf("That cannot be sent: %s.", mistake.Message)}, nil
	}
	if err != nil {
		return Verdict{}, err
	}
	verdict := g.compare(got, want)
	for i, fill := range fills {
		if why := explain(g.mistakes, i, func(answer string) bool { return strings.EqualFold(answer, fill) }); why != "" && !verdict.Passed {
			verdict.Notes = append(verdict.Notes, Note{Subject: blankSubject(i, fill), Text: why})
		}
	}
	return verdict, nil
}

// compare fails an answer at the first step whose replies differ from the solution's, and shows both. It then shows
// the commands that set Redis up too, since the replies make no sense without them.
func (g commandBlanksGrader) compare(got, want *blockResult) Verdict {
	verdict, steps := Verdict{Passed: true}, got.block.steps
	for i := g.firstBlank; i < len(steps) && verdict.Passed; i++ {
		verdict.Passed = slices.Equal(replies(got.events[i]), replies(want.events[i]))
		switch {
		case verdict.Passed:
		case steps[i].command == "":
			verdict.Text = "The replies are not those that the task needs."
		case i < g.firstThen:
			verdict.Text = fmt.Sprintf("%s does not get the reply that the task needs.", steps[i].command)
		default:
			verdict.Text = fmt.Sprintf("Redis is not left as the task needs, as %s shows.", steps[i].command)
			steps[i].hidden = false
		}
		if !verdict.Passed {
			verdict.Notes = differences(got.events[i], want.events[i])
			for before := range g.firstBlank {
				steps[before].hidden = false
			}
		}
	}
	verdict.Transcript = got.transcript(len(steps))
	verdict.Replay = verdict.Transcript.Replay
	return verdict
}

func replies(events []stage.Event) []string {
	var all []string
	for _, e := range events {
		if e.Reply != nil {
			all = append(all, e.Actor+" "+e.Reply.String())
		}
	}
	return all
}
