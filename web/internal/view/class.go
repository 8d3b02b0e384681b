package view

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/gradebook"
	"github.com/acklab/acklab/web/internal/store"
)

// Seat is a student's place in a class, with what has been set for it.
type Seat struct {
	store.Member
	Books []*gradebook.Book // with no rows
}

// Joining is the form by which a student joins a class.
type Joining struct {
	Class      *store.Class // nil until the code is known to be right
	Code, Name string
	Err        error
}

// Class is the instructor's page of a class.
type Class struct {
	Invitation
	Members []store.Member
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
	Exercise *lessons.Exercise
	Attempts []store.Work
	// The attempt on show, graded again.
	Shown   store.Work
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

// BookRegions renders the parts of a gradebook's page that change.
func BookRegions(ctx context.Context, b *gradebook.Book) (map[string]string, error) {
	return renderRegions(ctx, map[string]func(*gradebook.Book) templ.Component{"grid": grid, "blunders": blunders}, b, nil)
}

var cellWords = map[gradebook.Mark]string{gradebook.Tried: "not passed yet", gradebook.Late: "passed late", gradebook.Passed: "passed"}

// missing lists an assignment's lessons that the course no longer has.
func missing(b *gradebook.Book) []string {
	return slices.DeleteFunc(slices.Clone(b.Lessons), func(name string) bool {
		return slices.ContainsFunc(b.Taught, func(l *lessons.Lesson) bool { return l.Name == name })
	})
}

func isoTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }
