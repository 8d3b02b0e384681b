package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/lab"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

// openSandbox opens a live sandbox with a scenario's set-up, or a blank one for nil.
func (s *server) openSandbox(r *http.Request, sc *sim.Scenario) (*lab.Entry, error) {
	sandbox, err := live.Open(s.workFor(s.ctx, visitorOf(r)), sc, s.Backend)
	if err != nil {
		return nil, player.Problem(err)
	}
	e := &lab.Entry{Sandbox: sandbox, Scenario: sc}
	return e, s.addSandbox(r, e)
}

func (s *server) blankSandbox(r *http.Request) (*lab.Entry, error) { return s.openSandbox(r, nil) }

func (s *server) addSandbox(r *http.Request, e *lab.Entry) error {
	v := visitorOf(r)
	if e.Privileged = v.teaches; v.known {
		e.Owner = v.secret
	}
	return s.lab.Add(e)
}

// forkRun opens a live sandbox at the frame that a request's address holds.
func (s *server) forkRun(r *http.Request) (*lab.Entry, error) {
	link, err := s.link(r)
	if err != nil {
		return nil, err
	}
	sandbox, err := live.OpenAt(s.workFor(s.ctx, visitorOf(r)), link.Scenario, link.Options(s.Backend), link.Frame)
	if err != nil {
		return nil, player.Problem(err)
	}
	e := &lab.Entry{Sandbox: sandbox, Scenario: link.Scenario, Exercise: link.Exercise}
	return e, s.addSandbox(r, e)
}

func pagePath(e *lab.Entry) string { return "/sandboxes/" + e.ID }

func (s *server) sandbox(r *http.Request) (*lab.Entry, error) {
	if e := s.lab.Find(r.PathValue("id")); e != nil {
		return e, nil
	}
	return nil, problem.NotFound("there is no live sandbox at this address; one ends when acklab stops, after %d idle hours, or when it is idle and its place is needed", lab.MaxIdle/time.Hour)
}

func (s *server) saveScenario(w http.ResponseWriter, r *http.Request) {
	var file []byte
	e, err := s.sandbox(r)
	if err == nil {
		file, err = e.Sandbox.Save(r.Context())
		err = player.Problem(err)
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	attach(w, "playground.yaml", "application/yaml")
	_, _ = w.Write(file) // it fails only if the client has gone
}

func (s *server) openLive(r *http.Request) (*show, error) {
	e, err := s.sandbox(r)
	if err != nil {
		return nil, err
	}
	watched, err := player.Watch(e.Sandbox, s.Backend, e.Scenario, e.Exercise)
	if err != nil {
		return nil, err
	}
	site, reach := s.edition.Load().site, s.reach(r, e)
	return &show{
		source: watched, keep: s.liveKeeper(visitorOf(r), watched, e.Sandbox),
		page: func() view.Page { return view.Page{State: watched.State(), Site: site, Live: reach} },
	}, nil
}

// liveKeeper is keeper for a live sandbox. One that cannot be played again leaves no attempt.
func (s *server) liveKeeper(who visitor, watched *player.Live, sandbox *live.Playground) func(context.Context) error {
	return func(ctx context.Context) error {
		actions, err := sandbox.Actions()
		if err != nil {
			return problem.Prefix("this run does not count for the course", player.Problem(err))
		}
		return s.keeper(who, watched.State, func() []stage.Action { return actions })(ctx)
	}
}

func (s *server) createSandbox(w http.ResponseWriter, r *http.Request) {
	e, err := s.requestedSandbox(r, http.MaxBytesReader(w, r.Body, 4<<10))
	if err != nil {
		writeError(w, r, err)
		return
	}
	w.Header().Set("Location", pagePath(e))
	writeJSON(w, http.StatusCreated, s.reachJSON(r, e))
}

func (s *server) requestedSandbox(r *http.Request, body io.Reader) (*lab.Entry, error) {
	var request struct {
		Scenario string `json:"scenario"`
	}
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil && !errors.Is(err, io.EOF) {
		return nil, problem.Invalid(`send {} or {"scenario": NAME}: %v`, err)
	}
	if request.Scenario == "" {
		return s.blankSandbox(r)
	}
	sc, err := s.edition.Load().scenario(request.Scenario)
	if err != nil {
		return nil, err
	}
	return s.openSandbox(r, sc)
}
