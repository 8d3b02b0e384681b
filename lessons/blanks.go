package lessons

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Blank marks each gap in the form of a blanks exercise.
const Blank = "___"

const maxBlank = 300

func (r *reader) blanks(v *yamlfile.Node, e *Exercise) grader {
	var grade grader
	var count int
	if v.Get("text") != nil {
		without(v, "text", "run", "then", "solution")
		count, grade = spelled(v, e)
	} else {
		without(v, "run", "language", "accept", "any_case")
		count, grade = commanded(v, e)
	}
	e.Wrong.Parts = readFills(v.Need("wrong", "this exercise"), count)
	return func(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
		fills := make([]string, len(answer.Parts))
		for i, part := range answer.Parts {
			if fills[i] = typed(part); len(fills[i]) > maxBlank {
				return Verdict{}, fmt.Errorf("a blank holds at most %d characters", maxBlank)
			}
		}
		if len(fills) != count || slices.Contains(fills, "") {
			return Verdict{}, errors.New("fill in every blank first")
		}
		return grade(ctx, backend, Answer{Parts: fills})
	}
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

func spelled(v *yamlfile.Node, e *Exercise) (int, grader) {
	e.Form.Code, e.Form.Language = strings.TrimRight(v.Get("text").Text(), "\n"), v.Get("language").Trimmed()
	count, anyCase := strings.Count(e.Form.Code, Blank), v.Get("any_case").Bool()
	var accepted [][]string
	for _, item := range v.Need("accept", "this exercise").OneOrMore() {
		if accepted = append(accepted, item.Texts()); item.Texts() == nil {
			item.Fail("each blank needs at least one spelling")
		}
		e.Solution.Parts = append(e.Solution.Parts, item.Texts()[0])
	}
	if len(accepted) != count {
		v.Get("accept").Fail("`accept` has %d lists of spellings, for %d blanks", len(accepted), count)
	}
	bare := func(text string) string {
		if anyCase {
			text = strings.ToLower(text)
		}
		return strings.ReplaceAll(typed(text), " ", "")
	}
	return count, func(_ context.Context, _ *sim.Backend, answer Answer) (Verdict, error) {
		var notes []Note
		for i, fill := range answer.Parts {
			note := Note{Subject: fmt.Sprintf("Blank %d: %s", i+1, code(fill))}
			note.Passed = slices.ContainsFunc(accepted[i], func(s string) bool { return bare(s) == bare(fill) })
			if !note.Passed && slices.ContainsFunc(accepted[i], func(s string) bool { return strings.EqualFold(bare(s), bare(fill)) }) {
				note.Text = "Letter case matters here."
			}
			notes = append(notes, note)
		}
		return Verdict{Passed: allPassed(notes), Notes: notes}, nil
	}
}

// fillable are the keys of a cue that may have blanks.
var fillable = []string{"do", "wait"}

// filled returns the script with its blanks replaced, and the index of the first cue that had one.
func (s *script) filled(fills []string) (_ *script, from int) {
	out := &script{needs: s.needs, cues: slices.Clone(s.cues)}
	from = -1
	for i, c := range s.cues {
		for _, key := range fillable {
			pieces := strings.Split(c.step[key], Blank)
			if len(pieces) == 1 {
				continue
			}
			text := pieces[0]
			for _, piece := range pieces[1:] {
				text, fills = text+fills[0]+piece, fills[1:]
			}
			out.cues[i].step = maps.Clone(c.step)
			if out.cues[i].step[key] = text; from < 0 {
				from = i
			}
		}
	}
	return out, from
}

func commanded(v *yamlfile.Node, e *Exercise) (int, grader) {
	s, count := readScript(v.Get("run"), e.needs), 0
	for _, c := range s.cues {
		for _, key := range fillable {
			if count += strings.Count(c.step[key], Blank); count > 0 && c.hidden {
				failAt(c.line, "this blank is above the ---, where nobody sees it")
			}
		}
	}
	e.Solution.Parts = readFills(v.Need("solution", "this exercise"), count)
	seen := len(s.cues)
	if then := v.Get("then"); then != nil {
		for _, c := range readScript(then, "").cues {
			if c.hidden = true; strings.Contains(c.step["do"]+c.step["wait"], Blank) {
				failAt(c.line, "`then` is not shown, so it cannot have a blank")
			}
			s.cues = append(s.cues, c)
		}
	}
	solved, from := s.filled(e.Solution.Parts)
	form := *solved.mustPlay()
	form.script = s
	e.Form.Transcript = form.transcript(from)

	return count, func(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
		want, err := solved.play(ctx, backend)
		if err != nil {
			return Verdict{}, err
		} else if want.failures != nil {
			return Verdict{}, unmet(want.failures[0])
		}
		got := want
		if !slices.Equal(answer.Parts, e.Solution.Parts) {
			tried, _ := s.filled(answer.Parts)
			if got, err = tried.play(ctx, backend); err != nil {
				return unreadable(err)
			}
		}
		return compare(got, want, from, seen), nil
	}
}

// unreadable is the verdict on blanks that do not make a command.
func unreadable(err error) (Verdict, error) {
	if mistake := new(Mistake); errors.As(err, &mistake) {
		return Verdict{Text: "That cannot be sent: " + mistake.Message + "."}, nil
	}
	return Verdict{}, err
}

// compare finds the first cue whose replies differ. The cues past seen are those of `then`.
func compare(got, want *performance, from, seen int) Verdict {
	verdict := Verdict{Passed: true}
	for i := from; i < len(got.cues) && verdict.Passed; i++ {
		if slices.Equal(replies(got.events[i]), replies(want.events[i])) {
			continue
		}
		verdict.Passed, verdict.Text = false, fmt.Sprintf("%s does not get the reply that the task needs.", got.cues[i].step["do"])
		if got.cues[i].step["do"] == "" {
			verdict.Text = "The replies are not those that the task needs."
		} else if i >= seen {
			verdict.Text = fmt.Sprintf("Redis is not left as the task needs, as %s shows.", got.cues[i].step["do"])
			got.cues[i].hidden = false
		}
	}
	verdict.Transcript = got.transcript(len(got.cues))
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
