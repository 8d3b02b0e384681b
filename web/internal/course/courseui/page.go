// Package courseui draws the course: its map, lessons, exercises, flashcards and progress.
package courseui

import (
	"slices"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/stage/player"
)

// Page is what every page of the course and the classroom has: the course, as one visitor sees it.
type Page struct {
	*progress.Standing
	Now          time.Time
	IsInstructor bool
	Language     string  // of programs, where there is a choice
	Mistakes     []error // of files that did not load
	Warning      string  // why progress is not safe, or ""
	ContentID    string  // set if the page should reload when the files change
	Query        string  // of a search

	// What the visitor has left in the lesson on show, by the ID of each exercise.
	Forms       map[string]progress.Form
	Predictions map[string]*lessons.Verdict // of those that have been made
}

func termPath(t *lessons.Term) string { return "/glossary#" + t.ID }

// ReplayPath is the address of the stage that shows a replay.
func ReplayPath(r *lessons.Replay) string {
	link := player.Link{Scenario: r.Scenario, Trial: r.Options.Trial, Workers: r.Options.Workers, Actions: r.Options.Actions, Frame: r.Frame}
	if link.Scenario == nil {
		link.Scenario = player.Scratch
	}
	if id := r.Options.Exercise; id != "" {
		link.Exercise = &sim.Exercise{ID: id}
	}
	return paths.WithQuery(paths.Scenario(link.Scenario, link.Exercise), link.Query())
}

// levelOf is that of an exercise's title, which is under the lesson's own until there has been a heading.
func levelOf(e *lessons.Exercise) int {
	for _, block := range e.Lesson.Blocks {
		if _, isHeading := block.(lessons.Heading); isHeading {
			return 3
		} else if exercise, _ := block.(*lessons.Exercise); exercise != nil && exercise.ID == e.ID {
			break
		}
	}
	return 2
}

// Number is a lesson's place in the course, from 1.
func (p Page) Number(l *lessons.Lesson) int { return 1 + slices.Index(p.Course.Lessons, l) }

// beside returns the lesson that many places after l, or nil.
func (p Page) beside(l *lessons.Lesson, places int) *lessons.Lesson {
	if i := p.Number(l) - 1 + places; i >= 0 && i < len(p.Course.Lessons) {
		return p.Course.Lessons[i]
	}
	return nil
}

// resume is the address at which to go on with an exercise: the top of its lesson, if that is new.
func (p Page) resume(e *lessons.Exercise) string {
	if !p.Started(e.Lesson) {
		return paths.Lesson(e.Lesson, "")
	}
	return paths.Lesson(e.Lesson, e.ID)
}

func (p Page) mark(e *lessons.Exercise) string {
	switch {
	case p.Passed(e):
		return "passed"
	case p.Tried(e):
		return "tried"
	}
	return "untried"
}
