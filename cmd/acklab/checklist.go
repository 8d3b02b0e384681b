package main

import (
	"context"
	"slices"
	"sync"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
)

// checklist is what one run of check goes through.
type checklist struct {
	items              []item
	scenarios, lessons int
	exercises          map[any]bool // a scenario's exercise counts once, even if a lesson embeds it
}

// item is one line of a checklist. Its check also counts the blocks that it skipped.
type item struct {
	name     string
	warnings []string
	check    func(context.Context, *sim.Backend) ([]sim.Failure, int, error)
}

func (c checkCmd) checklist() checklist {
	var targets []target
	args := slices.Concat(c.Targets, c.folders())
	for _, arg := range args {
		targets = append(targets, find(arg)...)
	}
	if args == nil {
		targets = builtIn()
	}
	lib := sync.OnceValue(func() library { return newLibrary(withNeighbours(targets)) })
	list := checklist{exercises: map[any]bool{}}
	for _, t := range targets {
		switch {
		case t.isLesson:
			l, err := lib().lesson(t.name)
			list.addLesson(t.name, lib().Course, l, err)
		case t.scenario == nil && lib().Course.Lesson(t.name) != nil:
			list.addLesson("lesson "+t.name, lib().Course, lib().Course.Lesson(t.name), nil)
		default:
			list.addScenario(t)
		}
	}
	if args == nil {
		for _, l := range lib().Course.Lessons {
			list.addLesson("lesson "+l.Name, lib().Course, l, nil)
		}
		for _, mistake := range lib().Course.Mistakes {
			list.addLesson(mistake.File, nil, nil, mistake)
		}
	}
	return list
}

func (list *checklist) addScenario(t target) {
	list.scenarios++
	var warnings []string
	if t.err == nil {
		warnings = t.scenario.Warnings
	}
	list.items = append(list.items, item{t.name, warnings, func(ctx context.Context, backend *sim.Backend) ([]sim.Failure, int, error) {
		if t.err != nil {
			return nil, 0, t.err
		}
		failures, err := sim.Check(ctx, t.scenario, backend)
		return failures, 0, err
	}})
	if t.err == nil {
		for i := range t.scenario.Exercises {
			list.exercises[&t.scenario.Exercises[i]] = true
		}
	}
}

// addLesson takes a lesson, or the reason why it did not load.
func (list *checklist) addLesson(name string, course *lessons.Course, l *lessons.Lesson, mistake error) {
	list.lessons++
	var warnings []string
	if mistake == nil {
		warnings = l.Warnings
	}
	list.items = append(list.items, item{name, warnings, func(ctx context.Context, backend *sim.Backend) ([]sim.Failure, int, error) {
		if mistake != nil {
			return nil, 0, mistake
		}
		return course.Check(ctx, l, backend)
	}})
	if mistake == nil {
		for _, e := range l.Exercises {
			if e.Form.OnStage != nil {
				list.exercises[e.Form.OnStage] = true
			} else {
				list.exercises[e] = true
			}
		}
	}
}
