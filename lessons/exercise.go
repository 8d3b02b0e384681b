package lessons

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// Exercise is something for a student to do. Its texts are Markdown, but for its Title and its code.
type Exercise struct {
	ID string
	// Kind is choice, sort, predict, blanks, order, fix, functions, console or break.
	Kind        string
	Lesson      *Lesson
	Title, Task string
	Difficulty  string
	XP          int
	Myth        string // a false claim that it puts to the test, or ""
	Form        Form
	Version     Version

	// These give the answer away.
	Hints           []string
	Why             string
	Solution, Wrong Answer

	line   int
	needs  string
	grader grader
	python *Exercise // the same exercise in Python, if this one is in Go and it has both
}

// In returns the exercise with its code in a language, "go" or "python", or else in the only one that it has.
func (e *Exercise) In(language string) *Exercise {
	if language == stage.Python && e.python != nil {
		return e.python
	}
	return e
}

// For returns the exercise in the language of an answer.
func (e *Exercise) For(answer Answer) *Exercise {
	switch {
	case e.python == nil || len(answer.Parts) == 0:
		return e
	case e.Kind != "order":
		return e.In(stage.LanguageOf(answer.Parts[0]))
	case among(answer.Parts, e.Form.Options):
		return e
	}
	return e.python
}

// Form is what a student is shown of an exercise. Each kind sets its own fields.
type Form struct {
	// Options are the choices, the items to sort or the pieces to order, shuffled.
	Options []string
	Several bool // more than one choice is correct
	Bins    []string
	// Transcript is the commands of a predict or a blanks. Their blanks are written ___.
	Transcript *Transcript
	// Code is the text of a blanks, or the program that a fix or a functions starts from.
	Code, Language string
	Before, After  string // the lines around the pieces of an order
	Scenario       *sim.Scenario
	Workers        sim.Workers   // that run the program of a fix or an order
	OnStage        *sim.Exercise // the scenario's exercise that a console or a break embeds
}

// Answer is a student's attempt.
type Answer struct {
	// Parts are the choices made, the pieces in order, the bin of each of the form's
	// options, the text of each blank, or else one prediction or program.
	Parts []string `json:"parts,omitempty"`
	// Actions are what was done on the stage.
	Actions []stage.Action `json:"actions,omitempty"`
	// Language is that of the programs on the stage, whose frames the Actions count. "" is Python.
	Language string `json:"language,omitempty"`
}

// Verdict says whether an answer passes, and what happened.
type Verdict struct {
	Passed bool
	Text   string // plain text; it may be ""
	Notes  []Note
	// Each of these may be nil.
	Transcript *Transcript
	Mistake    *sim.SourceError // in the program
	Report     *sim.Report
	Replay     *Replay
}

// Undecided reports whether a limit ended the runs of a program before it had either passed or failed.
func (v Verdict) Undecided() bool { return v.Report != nil && v.Report.Verdict == "undecided" }

// Note is the verdict on one choice, item, case or condition. Its texts are Markdown.
type Note struct {
	Passed        bool
	Subject, Text string
}

// grader judges the answers to one exercise. The error is for an answer that is not complete, or could not be tried.
type grader interface {
	grade(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error)
}

// errChanged is for an answer that the form in the file could not have given.
var errChanged = errors.New("this answer does not fit the exercise, which may have been edited; reload the page")

// maxAnswer is the most bytes in the parts of an answer.
const maxAnswer = 16 << 10

// Grade judges an answer, on embedded Redis. The error is for one that is not
// complete or could not be tried, and says why in words for the student.
func (e *Exercise) Grade(ctx context.Context, answer Answer) (Verdict, error) {
	if len(answer.Parts)+len(strings.Join(answer.Parts, "")) > maxAnswer {
		return Verdict{}, fmt.Errorf("an answer is at most %d KiB", maxAnswer>>10)
	}
	return e.For(answer).grader.grade(ctx, nil, answer)
}

// shuffled orders options in a way that is the same every time, and owes nothing to their order in the file.
func (e *Exercise) shuffled(options []string) []string {
	rank := func(option string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(e.ID+"\n"+option))) }
	return slices.SortedFunc(slices.Values(options), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

// typography is what phones and word processors make of plain characters.
var typography = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "\u00a0", " ", "–", "-", "−", "-", "\u200b", "", "\r\n", "\n")

// plainLine returns one line of text as its writer meant it.
func plainLine(text string) string {
	return strings.Join(strings.Fields(typography.Replace(text)), " ")
}

func allPassed(notes []Note) bool {
	return !slices.ContainsFunc(notes, func(n Note) bool { return !n.Passed })
}

// code returns text as a Markdown code span.
func code(text string) string {
	ticks := "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks + " " + strings.Join(strings.Fields(text), " ") + " " + ticks
}
