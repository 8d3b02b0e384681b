// Package gradebook sums up a class's work on an assignment.
package gradebook

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/store"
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

// Book is an assignment's students by its exercises.
type Book struct {
	store.Assignment
	Taught    []*lessons.Lesson // those of its lessons that the course has
	Exercises []*lessons.Exercise
	Rows      []Row
	Blunders  []Blunder // commonest first
}

// Row is one student's.
type Row struct {
	store.Member
	Cells []Cell // for each exercise
}

// Cell is one student's work on one exercise.
type Cell struct {
	Mark     Mark
	Attempts int
}

// Open returns an assignment's book, with no students yet.
func Open(course *lessons.Course, a store.Assignment) *Book {
	b := &Book{Assignment: a}
	for _, l := range course.Lessons {
		if slices.Contains(a.Lessons, l.Name) {
			b.Taught, b.Exercises = append(b.Taught, l), append(b.Exercises, l.Exercises...)
		}
	}
	return b
}

// IDs lists those of the book's exercises.
func (b *Book) IDs() []string {
	ids := make([]string, len(b.Exercises))
	for i, e := range b.Exercises {
		ids[i] = e.ID
	}
	return ids
}

// Fill gives the book its students and their work, which is oldest first.
func (b *Book) Fill(members []store.Member, work []store.Work) {
	cells, ids := map[string][]Cell{}, b.IDs()
	for _, m := range ByName(members) {
		cells[m.Seat] = make([]Cell, len(ids))
		b.Rows = append(b.Rows, Row{m, cells[m.Seat]})
	}
	wrong := blunders{}
	for _, w := range work {
		i := slices.Index(ids, w.Exercise)
		if i < 0 || cells[w.Seat] == nil {
			continue
		}
		cell := &cells[w.Seat][i]
		if cell.Attempts++; cell.Mark == Untried || cell.Mark == Tried {
			cell.Mark = markOf(w.XP, w.Received, b.Due)
		}
		if w.XP == 0 {
			wrong.add(b.Exercises[i], w)
		}
	}
	b.Blunders = wrong.commonest()
}

// markOf judges one attempt.
func markOf(xp int, received, due time.Time) Mark {
	switch {
	case xp == 0:
		return Tried
	case received.After(due):
		return Late
	}
	return Passed
}

// ByName sorts students as a reader of any script would expect.
func ByName(members []store.Member) []store.Member {
	order := collate.New(language.Und, collate.Numeric)
	slices.SortFunc(members, func(a, b store.Member) int {
		return cmp.Or(order.CompareString(a.Name, b.Name), cmp.Compare(a.Seat, b.Seat))
	})
	return members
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

// Passes returns how many students have passed an exercise, late or not.
func (b *Book) Passes(column int) (n int) {
	for _, row := range b.Rows {
		if mark := row.Cells[column].Mark; mark == Passed || mark == Late {
			n++
		}
	}
	return n
}
