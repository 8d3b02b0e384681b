package view

import (
	"net/url"
	"slices"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/gradebook"
	"github.com/acklab/acklab/web/internal/store"
)

// Joining is the form by which a student joins a class.
type Joining struct {
	Class      *store.Class  // nil until the code is known to be right
	Seat       *store.Member // that the browser has in it already, or nil
	Code, Name string
	Said       store.Identity
	Err        error
}

// Class is the instructor's page of a class.
type Class struct {
	Invitation
	Members []store.Listed
	Books   []*gradebook.Book // with no rows
}

// Draft is the form of an assignment.
type Draft struct {
	store.Assignment
	Err error
}

// Work is one student's attempts at an exercise.
type Work struct {
	store.Member
	Exercise    *lessons.Exercise
	Attempts    []store.Work
	Assignments []store.Assignment // of the class
	// The attempt on show, graded again.
	Shown   store.Attempt
	Digest  string
	Answer  lessons.Answer
	Verdict *lessons.Verdict
	Err     error // why it could not be graded
}

func bookPath(a store.Assignment, parts ...string) string {
	return ClassPath(a.Class, append([]string{"assignments", a.ID}, parts...)...)
}

func (d Draft) action() string {
	if d.ID == "" {
		return ClassPath(d.Class, "assignments")
	}
	return bookPath(d.Assignment)
}

func (d Draft) has(l *lessons.Lesson) bool { return slices.Contains(d.Lessons, l.Name) }

// workPath is the address of a student's attempts, with one of them on show unless digest is "".
func workPath(class, seat, exercise, digest string) string {
	query := url.Values{}
	if digest != "" {
		query.Set("attempt", digest)
	}
	return address(ClassPath(class, "students", seat, "exercises", exercise), query)
}

// lateFor lists the titles of the assignments that an attempt came too late for.
func (w Work) lateFor(received time.Time) (titles []string) {
	for _, a := range w.Assignments {
		if slices.Contains(a.Lessons, w.Exercise.Lesson.Name) && a.IsLate(received) {
			titles = append(titles, a.Title)
		}
	}
	return titles
}

// homework lists the assignments of one of a student's classes.
func (s School) homework(class string) (books []*gradebook.Book) {
	for _, a := range s.Assignments {
		if a.Class == class {
			books = append(books, gradebook.Open(s.Course, a))
		}
	}
	return books
}

// passedLate counts the exercises of an assignment that a student passed after its due date.
func (s School) passedLate(b *gradebook.Book) (n int) {
	for _, e := range b.Exercises {
		if s.Late(e, b.Assignment) {
			n++
		}
	}
	return n
}

func isoTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }
