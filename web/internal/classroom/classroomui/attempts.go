package classroomui

import (
	"net/url"
	"slices"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/paths"
)

// Attempts is one student's attempts at an exercise.
type Attempts struct {
	model.Member
	Exercise    *lessons.Exercise
	List        []model.AttemptSummary
	Assignments []model.Assignment // of the class
	// The attempt on show, graded again.
	Shown   model.Attempt
	Digest  string
	Answer  lessons.Answer
	Verdict *lessons.Verdict
	Err     error // why it could not be graded
}

// attemptsPath is the address of a student's attempts, with one of them on show unless digest is "".
func attemptsPath(class, seat, exercise, digest string) string {
	query := url.Values{}
	if digest != "" {
		query.Set("attempt", digest)
	}
	return paths.WithQuery(paths.Class(class, "students", seat, "exercises", exercise), query)
}

// lateFor lists the titles of the assignments that an attempt came too late for.
func (w Attempts) lateFor(received time.Time) (titles []string) {
	for _, a := range w.Assignments {
		if slices.Contains(a.Lessons, w.Exercise.Lesson.Name) && a.IsLate(received) {
			titles = append(titles, a.Title)
		}
	}
	return titles
}
