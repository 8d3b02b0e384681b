// Package content holds the scenarios and lessons that a server offers, and finds the run that an address names.
package content

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/course/search"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// Current holds the latest [Snapshot]. A reload of the files replaces it.
type Current struct{ atomic.Pointer[Snapshot] }

// Snapshot is the scenarios and lessons as they were loaded at one time. A run that is under way keeps its own.
type Snapshot struct {
	ID        string // differs from that of every other
	Catalogue *stageui.Catalogue
	Course    *lessons.Course
	Mistakes  []error // of files that did not load

	indexOnce sync.Once
	index     *search.Index
}

// Index returns that of the course, which it makes at the first call.
func (s *Snapshot) Index() *search.Index {
	s.indexOnce.Do(func() { s.index = search.New(s.Course) })
	return s.index
}

// Scenario returns the scenario or the task with a name.
func (s *Snapshot) Scenario(name string) (*sim.Scenario, error) {
	all := slices.Concat(s.Catalogue.Scenarios, s.Catalogue.Tasks, []*sim.Scenario{player.Scratch})
	i := slices.IndexFunc(all, func(sc *sim.Scenario) bool { return sc.Name == name })
	if i < 0 {
		return nil, problem.NotFound("there is no scenario called %q", name)
	}
	return all[i], nil
}

// Link reads the parts of a run's address. exercise may be "". language is the one for an address that leaves it open.
// If the scenario or the exercise is not found, it returns the rest of the link with the error.
func (s *Snapshot) Link(scenario, exercise string, query url.Values, language string) (link player.Link, err error) {
	if link, err = player.ParseQuery(query, language); err != nil {
		return link, err
	}
	if link.Scenario, err = s.Scenario(scenario); err != nil || exercise == "" {
		return link, err
	}
	i := slices.IndexFunc(link.Scenario.Exercises, func(e sim.Exercise) bool { return e.ID == exercise })
	if i < 0 {
		return link, problem.NotFound("there is no exercise called %q in %s", exercise, scenario)
	}
	link.Exercise = &link.Scenario.Exercises[i]
	return link, nil
}

var runPath = regexp.MustCompile(`^/scenarios/([^/]+)(?:/exercises/([^/]+))?$`)

// Resolve is [Snapshot.Link] for a whole address, on any host. For "" it gives the first scenario.
func (s *Snapshot) Resolve(address, language string) (player.Link, error) {
	if address == "" {
		return player.Link{Scenario: s.Catalogue.Scenarios[0], Workers: sim.Workers{Language: language}}, nil
	}
	if u, err := url.Parse(strings.TrimSpace(address)); err == nil {
		if names := runPath.FindStringSubmatch(u.Path); names != nil {
			return s.Link(names[1], names[2], u.Query(), language)
		}
	}
	return player.Link{}, problem.Invalid("that is not a link to a run; the Share button of a scenario's stage copies one")
}
