package stage

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/sandboxes"
	"github.com/acklab/acklab/web/internal/stage/stageui"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Live opens live sandboxes, and shows them.
type Live struct {
	Lifetime    context.Context // the server's, since a sandbox outlasts the request that opens it
	Budget      *share.Budget
	Sandboxes   *sandboxes.Registry
	Content     *content.Current
	Backend     *sim.Backend
	Origin      request.Origin
	RESP        net.Addr // where Redis clients connect
	KeepAttempt AttemptKeeper
}

// Blank sends a visitor to a new, empty sandbox. A form may give its Redis some settings.
func (h *Live) Blank(w http.ResponseWriter, r *http.Request) error {
	return h.ifAsked(w, r, func() (*sandboxes.Entry, error) { return h.blank(w, r) })
}

// Fork sends a visitor to a new sandbox, at the frame that the address holds.
func (h *Live) Fork(w http.ResponseWriter, r *http.Request) error {
	return h.ifAsked(w, r, func() (*sandboxes.Entry, error) { return h.fork(r) })
}

// Create opens a sandbox for a program, and tells it where that is.
func (h *Live) Create(w http.ResponseWriter, r *http.Request) error {
	sc, err := h.requestedScenario(http.MaxBytesReader(w, r.Body, 4<<10))
	if err != nil {
		return err
	}
	e, err := h.start(r, sc)
	if err != nil {
		return err
	}
	at := h.locate(r, e)
	answer := map[string]string{"id": e.ID, "page_url": h.Origin.For(r) + at.Path}
	if at.RedisURL != "" {
		answer["redis_url"] = at.RedisURL
	}
	if at.RedisNote != "" {
		answer["redis_note"] = at.RedisNote
	}
	w.Header().Set("Location", at.Path)
	respond.JSON(w, http.StatusCreated, answer)
	return nil
}

// requestedScenario returns nil if the body names none.
func (h *Live) requestedScenario(body io.Reader) (*sim.Scenario, error) {
	var wanted struct {
		Scenario string `json:"scenario"`
	}
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&wanted); err != nil && !errors.Is(err, io.EOF) {
		return nil, problem.Invalid(`send {} or {"scenario": NAME}: %v`, err)
	}
	if wanted.Scenario == "" {
		return nil, nil
	}
	return h.Content.Load().Scenario(wanted.Scenario)
}

// start opens a sandbox with a scenario's set-up, or a blank one for nil.
func (h *Live) start(r *http.Request, sc *sim.Scenario) (*sandboxes.Entry, error) {
	v := visitor.Of(r.Context())
	sandbox, err := live.Open(v.Share(h.Lifetime, h.Budget), sc, h.Backend)
	if err != nil {
		return nil, problem.FromEngine(err)
	}
	e := &sandboxes.Entry{Sandbox: sandbox, Scenario: sc}
	return e, h.register(v, e)
}

func (h *Live) blank(w http.ResponseWriter, r *http.Request) (*sandboxes.Entry, error) {
	r.Body = http.MaxBytesReader(w, r.Body, 4<<10)
	if err := r.ParseForm(); err != nil {
		return nil, problem.Invalid("the settings cannot be read: %v", err)
	}
	settings := map[string]string{}
	for _, s := range (stage.Server{}).Settings() {
		if !r.PostForm.Has(s.Name) {
			continue
		}
		if settings[s.Name] = r.PostForm.Get(s.Name); !slices.Contains(s.Choices, settings[s.Name]) {
			return nil, problem.Invalid("%s must be one of %s", s.Name, strings.Join(s.Choices, ", "))
		}
	}
	v := visitor.Of(r.Context())
	sandbox, err := live.OpenBlank(v.Share(h.Lifetime, h.Budget), settings, h.Backend)
	if err != nil {
		return nil, problem.FromEngine(err)
	}
	e := &sandboxes.Entry{Sandbox: sandbox}
	return e, h.register(v, e)
}

func (h *Live) fork(r *http.Request) (*sandboxes.Entry, error) {
	link, err := linkOf(r, h.Content.Load())
	if err != nil {
		return nil, err
	}
	v := visitor.Of(r.Context())
	sandbox, err := live.OpenAt(v.Share(h.Lifetime, h.Budget), link.Scenario, link.Options(h.Backend), link.Frame)
	if err != nil {
		return nil, problem.FromEngine(err)
	}
	e := &sandboxes.Entry{Sandbox: sandbox, Scenario: link.Scenario, Exercise: link.Exercise}
	return e, h.register(v, e)
}

func (h *Live) register(v visitor.Visitor, e *sandboxes.Entry) error {
	e.Privileged = v.IsInstructor
	if v.HasCookie {
		e.Owner = string(v.Browser)
	}
	return h.Sandboxes.Add(e)
}

func sandboxPath(e *sandboxes.Entry) string { return "/sandboxes/" + e.ID }

// find returns the sandbox at a request's address.
func (h *Live) find(r *http.Request) (*sandboxes.Entry, error) {
	if e := h.Sandboxes.Find(r.PathValue("id")); e != nil {
		return e, nil
	}
	return nil, problem.NotFound("there is no live sandbox at this address; one ends when acklab stops, after %d idle hours, or when it is idle and its place is needed", sandboxes.MaxIdle/time.Hour)
}

// Save answers with a sandbox as a scenario's file.
func (h *Live) Save(w http.ResponseWriter, r *http.Request) error {
	e, err := h.find(r)
	if err != nil {
		return err
	}
	file, err := e.Sandbox.Save(r.Context())
	if err != nil {
		return problem.FromEngine(err)
	}
	respond.Attachment(w, "playground.yaml", "application/yaml")
	_, _ = w.Write(file) // it fails only if the client has gone
	return nil
}

// Open is the [Opener] of a sandbox that exists.
func (h *Live) Open(r *http.Request) (Source, error) {
	e, err := h.find(r)
	if err != nil {
		return nil, err
	}
	watched, err := player.Watch(r.Context(), e.Sandbox, h.Backend, e.Scenario, e.Exercise)
	if err != nil {
		return nil, err
	}
	return &liveSource{
		Live: watched, ctx: r.Context(), sandbox: e.Sandbox, keepAttempt: h.KeepAttempt,
		catalogue: h.Content.Load().Catalogue, at: h.locate(r, e),
	}, nil
}

type liveSource struct {
	*player.Live
	ctx         context.Context
	sandbox     *live.Playground
	keepAttempt AttemptKeeper
	catalogue   *stageui.Catalogue
	at          *stageui.Live
}

func (s *liveSource) Page() stageui.Page {
	return stageui.Page{State: s.State(), Catalogue: s.catalogue, Live: s.at}
}

func (s *liveSource) Do(req player.Request) error {
	if err := s.Live.Do(req); err != nil || req.Op != "grade" {
		return err
	}
	return s.keepAttempt(s.ctx, *s.State(), s.sandbox.Actions)
}

// Idle and Close leave the sandbox as it is, since others may be using it.
func (s *liveSource) Idle()  {}
func (s *liveSource) Close() {}
