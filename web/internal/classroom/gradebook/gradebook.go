// Package gradebook sums up a class's work on an assignment.
package gradebook

import (
	"cmp"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
)

// Mark is where a student stands with an exercise. The export has these words.
type Mark string

// The marks.
const (
	Untried Mark = ""
	Tried   Mark = "tried"
	Late    Mark = "late"
	Passed  Mark = "passed"
)

// Book is an assignment's students by its exercises. Nothing changes one that has been returned.
type Book struct {
	progress.Homework
	Rows         []Row
	Passes       []int         // for each exercise, how many have passed it, late or not
	Changes      int           // how many cells have Changed
	WrongAnswers []WrongAnswer // commonest first
}

// Row is one student's.
type Row struct {
	model.RosterEntry
	Cells []Cell // for each exercise

	wrong []wrongAttempt
}

// Cell is one student's work on one exercise.
type Cell struct {
	Mark     Mark
	Attempts int
	original Mark // by the verdicts that the student was given
}

// Changed reports whether grading the attempts again has given them another mark.
func (c Cell) Changed() bool { return c.Mark != c.original }

// enter adds an attempt to a row. Attempts come oldest first.
func (b *Book) enter(row *Row, column int, w model.AttemptSummary) {
	cell := &row.Cells[column]
	if w.XP == 0 && cell.Attempts < wrongAnswersKept {
		row.wrong = append(row.wrong, newWrongAttempt(b.Exercises[column], w))
	}
	late := b.IsLate(w.Received)
	cell.Mark, cell.original = cell.Mark.after(w.XP > 0, late), cell.original.after(w.PassedAtFirst, late)
	cell.Attempts += w.Times
}

// after returns the mark that one more attempt leads to. The first pass decides.
func (m Mark) after(passed, late bool) Mark {
	switch {
	case m.IsPass():
		return m
	case !passed:
		return Tried
	case late:
		return Late
	}
	return Passed
}

// IsPass reports whether a mark is for a pass, late or not.
func (m Mark) IsPass() bool { return m == Passed || m == Late }

// sum works out all that follows from the rows.
func (b *Book) sum() {
	b.Passes = make([]int, len(b.Exercises))
	for _, row := range b.Rows {
		for column, cell := range row.Cells {
			if cell.Mark.IsPass() {
				b.Passes[column]++
			}
			if cell.Changed() {
				b.Changes++
			}
		}
	}
	b.WrongAnswers = commonest(b.Rows)
}

// ByName sorts students as a reader of any language would expect.
func ByName(students []model.RosterEntry) []model.RosterEntry {
	order := collate.New(language.Und, collate.Numeric)
	slices.SortFunc(students, func(a, b model.RosterEntry) int {
		return cmp.Or(order.CompareString(a.Name, b.Name), cmp.Compare(a.Seat, b.Seat))
	})
	return students
}

// Count returns how many of the row's exercises have a mark.
func (r Row) Count(mark Mark) (n int) {
	for _, cell := range r.Cells {
		if cell.Mark == mark {
			n++
		}
	}
	return n
}
