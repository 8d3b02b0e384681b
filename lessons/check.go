package lessons

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
)

// Check proves one of the course's lessons on a backend: its links lead
// somewhere, its commands run, and each exercise passes its solution and fails
// its wrong answer. Programs are always tried on embedded Redis. skipped counts
// the blocks that need a newer Redis. The error is for a check that could not finish.
func (c *Course) Check(ctx context.Context, l *Lesson, backend *sim.Backend) (failures []sim.Failure, skipped int, err error) {
	for _, link := range l.links {
		if want := c.missingTarget(l, link); want != "" {
			subject := "the link to " + link.target
			failures = append(failures, sim.Failure{Line: link.line, Subject: subject, Want: want, Got: "nothing of that name"})
		}
	}
	noteError := func(line int, blockErr error) {
		if errors.Is(blockErr, sim.ErrSkipped) {
			skipped++
		} else if blockErr != nil && err == nil {
			err = mistakeIn(l, line, blockErr)
		}
	}
	for _, t := range l.transcripts {
		result, blockErr := t.commands.play(ctx, backend)
		if result != nil {
			failures = append(failures, result.failures...)
		}
		noteError(t.commands.steps[0].line, blockErr)
	}
	for _, e := range l.Exercises {
		found, blockErr := e.check(ctx, backend)
		failures = append(failures, found...)
		noteError(e.line, blockErr)
		if e.python != nil {
			found, blockErr = e.python.check(ctx, backend)
			failures = append(failures, found...)
			noteError(e.line, blockErr)
		}
	}
	for i := range failures {
		failures[i].File, failures[i].Column = l.File, 1
	}
	slices.SortStableFunc(failures, func(a, b sim.Failure) int { return a.Line - b.Line })
	// A block that continues another repeats its failures.
	failures = slices.Compact(failures)
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return failures, skipped, err
}

// mistakeIn places an error in a lesson's file, at line unless it has a line of its own.
func mistakeIn(l *Lesson, line int, err error) *Mistake {
	if mistake, ok := errors.AsType[*Mistake](err); ok {
		return &Mistake{File: l.File, Line: mistake.Line, Message: mistake.Message}
	}
	return &Mistake{File: l.File, Line: line, Message: err.Error()}
}

func (e *Exercise) check(ctx context.Context, backend *sim.Backend) (failures []sim.Failure, err error) {
	if e.needs != "" {
		if _, err := parseCommands([]string{"PING"}, e.line, e.needs).play(ctx, backend); err != nil {
			return nil, err
		}
	}
	type attempt struct {
		name     string
		answer   Answer
		mustPass bool
		mustRun  bool // it may not fail for a mistake in its source
	}
	attempts := []attempt{
		{name: "solution", answer: e.Solution, mustPass: true},
		{name: "wrong answer", answer: e.Wrong, mustRun: true},
	}
	if e.Kind == "fix" || e.Kind == "functions" {
		attempts = append(attempts, attempt{name: "start", answer: Answer{Parts: []string{e.Form.Code}}})
	}
	for _, a := range attempts {
		if e.Lesson.hasBoth(e.ID) {
			a.name = e.Form.Language + ": " + a.name
		}
		verdict, err := e.grader.grade(ctx, backend, a.answer)
		if err != nil {
			return nil, fmt.Errorf("exercise %s: %s: %w", e.ID, a.name, err)
		}
		f := sim.Failure{Line: e.line, Subject: fmt.Sprintf("exercise %s: %s", e.ID, a.name), Got: verdict.summary()}
		switch {
		case a.mustPass && !verdict.Passed:
			f.Want = "it to pass"
		case !a.mustPass && verdict.Passed:
			f.Want, f.Got = "it to fail", "it passes"
		case a.mustRun && verdict.Mistake != nil:
			f.Want = "a program that runs, and fails for what it does"
		default:
			continue
		}
		failures = append(failures, f)
	}
	return failures, nil
}

// hasBoth reports whether one of the lesson's exercises is in both languages.
func (l *Lesson) hasBoth(id string) bool {
	return slices.ContainsFunc(l.Exercises, func(e *Exercise) bool { return e.ID == id && e.python != nil })
}

// summary says on one line why an answer failed.
func (v Verdict) summary() string {
	parts := []string{v.Text}
	switch {
	case v.Mistake != nil && v.Mistake.Line > 0:
		return v.Mistake.Error()
	case v.Mistake != nil:
		return v.Mistake.Message
	case v.Report != nil && !v.Passed:
		return v.Report.Told()[0].Story
	case v.Transcript != nil:
		for _, line := range slices.Backward(v.Transcript.Lines) {
			if line.Reply != nil {
				parts = append(parts, fmt.Sprintf("The last reply is %s.", line.Reply))
				break
			}
		}
	}
	for _, note := range v.Notes {
		if !note.Passed {
			parts = append(parts, note.Subject+" "+note.Text)
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}
