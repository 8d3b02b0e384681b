package progress

import (
	"slices"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/model"
)

// Homework is an assignment, with what the course has of it.
type Homework struct {
	model.Assignment
	Taught    []*lessons.Lesson // those of its lessons that the course has
	Missing   []string          // the names of the others
	Exercises []*lessons.Exercise
}

// NewHomework looks an assignment's lessons up in a course.
func NewHomework(course *lessons.Course, a model.Assignment) Homework {
	h := Homework{Assignment: a}
	for _, l := range course.Lessons {
		if slices.Contains(a.Lessons, l.Name) {
			h.Taught, h.Exercises = append(h.Taught, l), append(h.Exercises, l.Exercises...)
		}
	}
	h.Missing = slices.DeleteFunc(slices.Clone(a.Lessons), func(name string) bool { return course.Lesson(name) != nil })
	return h
}

// Homework lists that of one of the student's classes.
func (s *Standing) Homework(class string) (all []Homework) {
	for _, a := range s.Assignments {
		if a.Class == class {
			all = append(all, NewHomework(s.Course, a))
		}
	}
	return all
}

// Late reports whether an exercise of an assignment was passed after its due date.
func (s *Standing) Late(e *lessons.Exercise, a model.Assignment) bool {
	return s.Passed(e) && slices.Contains(a.Lessons, e.Lesson.Name) && a.IsLate(s.results[e.ID].PassedAt)
}

// CountLate returns how many of its exercises were passed after the homework's due date.
func (s *Standing) CountLate(h Homework) (n int) {
	for _, e := range h.Exercises {
		if s.Late(e, h.Assignment) {
			n++
		}
	}
	return n
}
