package lessons

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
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

	line  int
	needs string
	grade grader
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
	OnStage        *sim.Exercise // the scenario's exercise that a console or a break embeds
}

// Answer is a student's attempt.
type Answer struct {
	// Parts are the choices made, the pieces in order, the bin of each of the form's
	// options, the text of each blank, or else one prediction or program.
	Parts []string `json:"parts,omitempty"`
	// Actions are what was done on the stage.
	Actions []stage.Action `json:"actions,omitempty"`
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

// Note is the verdict on one choice, item, case or condition. Its texts are Markdown.
type Note struct {
	Passed        bool
	Subject, Text string
}

type grader func(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error)

// kind has the keys that it adds to an exercise's, and reads them.
type kind struct {
	keys []string
	read func(*reader, *yamlfile.Node, *Exercise) grader
}

var kinds = map[string]kind{
	"choice":    {[]string{"choices"}, (*reader).choice},
	"sort":      {[]string{"bins", "items"}, (*reader).sorting},
	"predict":   {[]string{"run", "pick", "scenario", "count", "at", "solution", "wrong"}, (*reader).predict},
	"blanks":    {[]string{"run", "then", "text", "language", "accept", "any_case", "solution", "wrong"}, (*reader).blanks},
	"order":     {[]string{"scenario", "program", "restart", "before", "after", "distractors", "solution", "wrong"}, (*reader).order},
	"fix":       {[]string{"scenario", "program", "restart", "start", "solution", "wrong"}, (*reader).fix},
	"functions": {[]string{"start", "tests", "solution", "wrong"}, (*reader).functions},
	"console":   {[]string{"scenario", "exercise"}, (*reader).onStage},
	"break":     {[]string{"scenario", "exercise"}, (*reader).onStage},
}

var difficulties = []string{"easy", "medium", "hard"}

const xpPerLevel = 10

func (r *reader) exercise(f fence) Block {
	v := r.yaml(f.lines, f.line+1)
	v.Entries("an exercise")
	e := &Exercise{Kind: v.Need("kind", "this exercise").OneOfAnyCase(slices.Sorted(maps.Keys(kinds))...), Lesson: r.lesson, line: f.line + 1}
	v.Only("a `"+e.Kind+"` exercise", slices.Concat([]string{"id", "kind", "title", "difficulty", "task", "hints", "why", "myth", "needs"}, kinds[e.Kind].keys)...)
	e.ID, e.Title, e.needs = readID(v.Need("id", "this exercise")), v.Get("title").Trimmed(), v.Get("needs").Trimmed()
	if twin := first(append(r.course.Exercises(), r.lesson.Exercises...), func(o *Exercise) bool { return o.ID == e.ID }); twin != nil {
		v.Get("id").Fail("the exercise at %s:%d has the id %q already; give this one another", twin.Lesson.File, twin.line, e.ID)
	}
	e.Difficulty = cmp.Or(v.Get("difficulty").OneOfAnyCase(difficulties...), "easy")
	e.XP = xpPerLevel * (1 + slices.Index(difficulties, e.Difficulty))
	e.Task, e.Hints = r.markdown(v.Get("task")), r.markdowns(v.Get("hints"))
	e.Why, e.Myth = r.markdown(v.Get("why")), r.markdown(v.Get("myth"))
	if e.grade = kinds[e.Kind].read(r, v, e); e.Task == "" {
		v.Need("task", "this exercise")
	}
	e.Title, e.Version = cmp.Or(e.Title, e.ID), r.version(e, f.lines)
	r.lesson.Exercises = append(r.lesson.Exercises, e)
	return e
}

// maxAnswer is the most bytes in the parts of an answer.
const maxAnswer = 16 << 10

// Grade judges an answer, on embedded Redis. The error is for one that is not
// complete or could not be tried, and says why in words for the student.
func (e *Exercise) Grade(ctx context.Context, answer Answer) (Verdict, error) {
	if len(answer.Parts)+len(strings.Join(answer.Parts, "")) > maxAnswer {
		return Verdict{}, fmt.Errorf("an answer is at most %d KiB", maxAnswer>>10)
	}
	return e.grade(ctx, nil, answer)
}

// shuffled orders options in a way that is the same every time, and owes nothing to their order in the file.
func (e *Exercise) shuffled(options []string) []string {
	rank := func(option string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(e.ID+"\n"+option))) }
	return slices.SortedFunc(slices.Values(options), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

// typography is what phones and word processors make of plain characters.
var typography = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "\u00a0", " ", "–", "-", "−", "-", "\u200b", "", "\r\n", "\n")

// typed returns one line of text as its writer meant it.
func typed(text string) string { return strings.Join(strings.Fields(typography.Replace(text)), " ") }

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
