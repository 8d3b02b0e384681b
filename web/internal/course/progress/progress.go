// Package progress says where a student stands in a course, and carries that in a file.
package progress

import (
	"slices"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/model"
)

// Standing is what a student's stored progress amounts to.
type Standing struct {
	Course *lessons.Course
	// XP includes that of exercises which have been taken out of the course.
	XP          int
	Seats       []model.Member
	Assignments []model.Assignment

	results map[string]model.Result
	cards   map[string]model.Flashcard
	recent  *lessons.Lesson // of the latest attempt, or nil
}

// Of sums up a student's progress.
func Of(course *lessons.Course, sum model.Summary) *Standing {
	s := &Standing{Course: course, Seats: sum.Seats, Assignments: sum.Assignments, results: map[string]model.Result{}, cards: map[string]model.Flashcard{}}
	lessonOf := map[string]*lessons.Lesson{}
	for _, e := range course.Exercises() {
		lessonOf[e.ID] = e.Lesson
	}
	for _, result := range sum.Results {
		s.results[result.Exercise] = result
		s.XP += result.XP
		if l := lessonOf[result.Exercise]; l != nil {
			s.recent = l
		}
	}
	for _, card := range sum.Flashcards {
		s.cards[card.Term] = card
	}
	return s
}

// Empty reports whether no exercise has been tried, and no flashcard rated.
func (s *Standing) Empty() bool { return len(s.results)+len(s.cards) == 0 }

// Passed reports whether any attempt at an exercise passes.
func (s *Standing) Passed(e *lessons.Exercise) bool { return s.results[e.ID].XP > 0 }

// Tried reports whether there has been any attempt at an exercise.
func (s *Standing) Tried(e *lessons.Exercise) bool { return s.results[e.ID].Exercise != "" }

// Changed reports whether an exercise's mark differs from the one that the student was given.
func (s *Standing) Changed(e *lessons.Exercise) bool {
	return s.Passed(e) != s.results[e.ID].PassedAtFirst
}

// Count returns how many of these exercises are passed.
func (s *Standing) Count(exercises []*lessons.Exercise) (n int) {
	for _, e := range exercises {
		if s.Passed(e) {
			n++
		}
	}
	return n
}

// Started reports whether any of a lesson's exercises has been tried.
func (s *Standing) Started(l *lessons.Lesson) bool { return slices.ContainsFunc(l.Exercises, s.Tried) }

// Finished reports whether a lesson has exercises, and all are passed.
func (s *Standing) Finished(l *lessons.Lesson) bool {
	return l.Exercises != nil && s.Count(l.Exercises) == len(l.Exercises)
}

// Next returns where to go on: the first exercise not yet passed, from the lesson of the
// latest attempt onward and then from the start. It is nil when all are passed.
func (s *Standing) Next() *lessons.Exercise {
	all := s.Course.Lessons
	from := max(0, slices.Index(all, s.recent))
	for _, l := range slices.Concat(all[from:], all[:from]) {
		if i := slices.IndexFunc(l.Exercises, func(e *lessons.Exercise) bool { return !s.Passed(e) }); i >= 0 {
			return l.Exercises[i]
		}
	}
	return nil
}

// IDs lists those of some exercises.
func IDs(exercises []*lessons.Exercise) []string {
	ids := make([]string, len(exercises))
	for i, e := range exercises {
		ids[i] = e.ID
	}
	return ids
}
