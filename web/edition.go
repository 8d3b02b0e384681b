package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/search"
	"github.com/acklab/acklab/web/internal/view"
)

// edition is the scenarios and lessons as they were last loaded. A visitor's run that is under way keeps its own.
type edition struct {
	id       string
	site     *view.Site
	course   *lessons.Course
	index    func() *search.Index
	mistakes []error
}

func (s *server) publish(lib Library) {
	e := &edition{id: rand.Text(), course: cmp.Or(lib.Course, &lessons.Course{}), mistakes: lib.Mistakes}
	e.site = &view.Site{Scenarios: lib.Scenarios, Tasks: lib.Tasks, Repeatable: s.Backend == nil, Explorable: explorable(s.ctx, slices.Concat(lib.Scenarios, lib.Tasks))}
	e.index = sync.OnceValue(func() *search.Index { return search.New(e.course) })
	s.edition.Store(e)
	s.hall.Reload()
}

// explorable tells of each scenario whether it has workers and messages for them. That takes a run, so it waits to be asked.
func explorable(ctx context.Context, scenarios []*sim.Scenario) map[*sim.Scenario]func() bool {
	all := map[*sim.Scenario]func() bool{}
	for _, sc := range scenarios {
		all[sc] = sync.OnceValue(func() bool {
			_, err := sim.Explore(ctx, sc, sim.ExploreOptions{Budget: 1})
			return err == nil
		})
	}
	return all
}

func (e *edition) scenario(name string) (*sim.Scenario, error) {
	all := slices.Concat(e.site.Scenarios, e.site.Tasks, []*sim.Scenario{view.Scratch})
	i := slices.IndexFunc(all, func(sc *sim.Scenario) bool { return sc.Name == name })
	if i < 0 {
		return nil, problem.NotFound("there is no scenario called %q", name)
	}
	return all[i], nil
}

// link reads the address of a run. exercise may be "".
func (e *edition) link(scenario, exercise string, query url.Values) (link player.Link, err error) {
	if link, err = player.ParseQuery(query); err != nil {
		return link, err
	}
	if link.Scenario, err = e.scenario(scenario); err != nil || exercise == "" {
		return link, err
	}
	i := slices.IndexFunc(link.Scenario.Exercises, func(e sim.Exercise) bool { return e.ID == exercise })
	if i < 0 {
		return link, problem.NotFound("there is no exercise called %q in %s", exercise, scenario)
	}
	link.Exercise = &link.Scenario.Exercises[i]
	return link, nil
}

// currentEdition lets an author's page see that it is out of date. static/js/course.js asks.
func (s *server) currentEdition(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, s.edition.Load().id)
}
