package view

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/progress"
)

// School is the course as one visitor sees it.
type School struct {
	*progress.Standing
	Now      time.Time
	Mistakes []error             // of files that did not load
	Warning  string              // why progress is not safe, or ""
	Edition  string              // set if the page should reload when the files change
	Forms    map[string][]string // what each exercise of the lesson on show last held, by its ID
	Query    string              // of a search
	Teaches  bool                // the visitor is the instructor
}

// Keeping is the page on which progress is carried, exported, imported and deleted.
type Keeping struct {
	RecoveryLink string // "" for a browser that has nothing to recover
	Done         string // names one of doneWords, or nothing

	// What came of importing a file. With both Imported and Err, a part may have been stored.
	Imported *progress.Imported
	Earned   int
	Err      error
}

var doneWords = map[string]string{
	"left":    "You have left this computer. Your progress is still on the server, and your recovery link leads to it.",
	"deleted": "Your progress is deleted.",
	"wiping":  "Your progress is deleted. Its last traces on the server’s disk are wiped as soon as the server can.",
}

// Scratch is an empty Redis, on which a lesson's commands are replayed.
var Scratch = func() *sim.Scenario {
	sc, err := sim.Parse("scratch", []byte(`{title: Commands on an empty Redis, steps: [{say: Type commands into the console.}]}`))
	if err != nil {
		panic(err)
	}
	return sc
}()

// courseSheets are the files of static/css that the course's pages have.
var courseSheets = []string{"base", "stage", "explorer", "course", "lesson", "exercise", "room", "class"}

func lessonPath(l *lessons.Lesson, anchor string) string {
	return (&url.URL{Path: "/lessons/" + l.Name, Fragment: anchor}).String()
}

func termPath(t *lessons.Term) string { return "/glossary#" + t.ID }

func deckPath(l *lessons.Lesson) string {
	if l == nil {
		return "/flashcards"
	}
	return "/flashcards?lesson=" + url.QueryEscape(l.Name)
}

func replayPath(r *lessons.Replay) string {
	link := player.Link{Scenario: r.Scenario, Trial: r.Options.Trial, Workers: r.Options.Workers, Actions: r.Options.Actions, Frame: r.Frame}
	if link.Scenario == nil {
		link.Scenario = Scratch
	}
	if id := r.Options.Exercise; id != "" {
		link.Exercise = &sim.Exercise{ID: id}
	}
	return address(Path(link.Scenario, link.Exercise), link.Query())
}

// levelOf is that of an exercise's title, which is under the lesson's own until there has been a heading.
func levelOf(e *lessons.Exercise) int {
	for _, block := range e.Lesson.Blocks {
		if _, isHeading := block.(lessons.Heading); isHeading {
			return 3
		} else if exercise, _ := block.(*lessons.Exercise); exercise == e {
			break
		}
	}
	return 2
}

// number is a lesson's place in the course, from 1.
func (s School) number(l *lessons.Lesson) int { return 1 + slices.Index(s.Course.Lessons, l) }

// beside returns the lesson that many places after l, or nil.
func (s School) beside(l *lessons.Lesson, places int) *lessons.Lesson {
	if i := s.number(l) - 1 + places; i >= 0 && i < len(s.Course.Lessons) {
		return s.Course.Lessons[i]
	}
	return nil
}

// resume is the address at which to go on with an exercise: the top of its lesson, if that is new.
func (s School) resume(e *lessons.Exercise) string {
	if !s.Started(e.Lesson) {
		return lessonPath(e.Lesson, "")
	}
	return lessonPath(e.Lesson, e.ID)
}

func (s School) mark(e *lessons.Exercise) string {
	switch {
	case s.Passed(e):
		return "passed"
	case s.Tried(e):
		return "tried"
	}
	return "untried"
}

// rest says in round words how long a card will rest.
func rest(d time.Duration) string {
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%d min", max(1, d.Round(time.Minute)/time.Minute))
	case d < 23*time.Hour:
		return count(int(d.Round(time.Hour).Hours()), "hour", "hours")
	}
	return count(int(d.Round(24*time.Hour).Hours()/24), "day", "days")
}

// shelf is the scenarios that one lesson teaches. Its Lesson is nil for those that none does.
type shelf struct {
	Lesson    *lessons.Lesson
	Scenarios []*sim.Scenario
}

// shelves sorts scenarios under the first lesson that plays each, or failing that has its exercise.
func shelves(scenarios []*sim.Scenario, course *lessons.Course) []shelf {
	home := map[*sim.Scenario]*lessons.Lesson{}
	for _, e := range slices.Backward(course.Exercises()) {
		home[e.Form.Scenario] = e.Lesson
	}
	for _, l := range slices.Backward(course.Lessons) {
		for _, block := range l.Blocks {
			if stage, ok := block.(lessons.Stage); ok {
				home[stage.Scenario] = l
			}
		}
	}
	var all []shelf
	for _, l := range append(slices.Clone(course.Lessons), nil) {
		if own := slices.DeleteFunc(slices.Clone(scenarios), func(sc *sim.Scenario) bool { return home[sc] != l }); len(own) > 0 {
			all = append(all, shelf{l, own})
		}
	}
	return all
}
