package lessons

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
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

// textBlanksGrader wants one of each blank's spellings. Spaces do not count.
type textBlanksGrader struct {
	accepted [][]string
	anyCase  bool
}

func readTextBlanks(x *exerciseReader) grader {
	e := x.exercise
	e.Form.Code = strings.TrimRight(x.get("text").Text(), "\n")
	e.Form.Language = x.get("language").Trimmed()
	g := textBlanksGrader{anyCase: x.get("any_case").Bool()}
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
	return g
}

func (g textBlanksGrader) grade(_ context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
	fills, err := answer.fills(len(g.accepted))
	if err != nil {
		return Verdict{}, err
	}
	var notes []Note
	for i, fill := range fills {
		same := func(spelling string) bool { return g.normal(spelling) == g.normal(fill) }
		sameButForCase := func(spelling string) bool { return strings.EqualFold(g.normal(spelling), g.normal(fill)) }
		note := Note{Passed: slices.ContainsFunc(g.accepted[i], same), Subject: fmt.Sprintf("Blank %d: %s", i+1, code(fill))}
		if !note.Passed && slices.ContainsFunc(g.accepted[i], sameButForCase) {
			note.Text = "Letter case matters here."
		}
		notes = append(notes, note)
	}
	return Verdict{Passed: allPassed(notes), Notes: notes}, nil
}

func (g textBlanksGrader) normal(text string) string {
	if g.anyCase {
		text = strings.ToLower(text)
	}
	return strings.ReplaceAll(plainLine(text), " ", "")
}

// commandBlanksGrader wants commands that get the same replies as the solution's.
type commandBlanksGrader struct {
	commands   *commandBlock // those of `run`, and then, hidden, those of `then`
	firstBlank int           // the index of the first step that has one
	firstThen  int
	solution   []string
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
	return g.compare(got, want), nil
}

// compare fails an answer at the first step whose replies differ from the solution's.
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
