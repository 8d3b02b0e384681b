package course

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Exercises answers the cards of a lesson, and grades what is sent from them. static/js/exercise.js has the other end.
type Exercises struct {
	Layout  *Layout
	Content *content.Current
	Store   *store.Store
}

// cardUpdate brings an exercise's card up to date.
type cardUpdate struct {
	Passed  *bool             `json:"passed,omitempty"` // if an answer was graded
	Earned  int               `json:"earned"`           // XP
	Error   string            `json:"error,omitempty"`
	Regions map[string]string `json:"regions,omitempty"`

	// Revision is that of the answer on the server, if the request has saved it or if it is Newer than the page knew.
	Revision string   `json:"revision,omitempty"`
	Newer    []string `json:"newer,omitempty"`
}

// Handle answers with the card of the exercise in the address. fill adds to the card, and may do so in spite of an error.
func (h *Exercises) Handle(fill func(*http.Request, *courseui.Card) error) respond.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		r.Body = http.MaxBytesReader(w, r.Body, request.MaxSize)
		card := courseui.Card{Exercise: h.Content.Load().Course.Exercise(r.PathValue("exercise"))}
		if card.Exercise == nil {
			respond.JSON(w, http.StatusNotFound, cardUpdate{Error: "this exercise is no longer in the course; reload the page"})
			return nil
		}
		// The page says what it shows, since the visitor may have switched in another tab.
		card.Exercise = card.Exercise.In(cmp.Or(r.URL.Query().Get("language"), request.Language(r)))
		failure := fill(r, &card)
		forms := card.Forms
		card.Page = h.Layout.Page(r)
		card.Forms = forms
		regions, err := card.RenderRegions(r.Context())
		update, status := cardUpdate{Earned: card.Earned, Regions: regions, Revision: card.Revision}, http.StatusOK
		if newer, ok := errors.AsType[*newerAnswer](failure); ok {
			update.Newer, update.Revision = newer.parts, progress.Revision(newer.parts)
		}
		if card.Verdict != nil {
			update.Passed = &card.Verdict.Passed
		}
		if err = errors.Join(failure, err); err != nil {
			shown := problem.Report(r.Context(), err)
			update.Error, status = shown.Message, shown.Status
		}
		respond.JSON(w, status, update)
		return nil
	}
}

// State adds only the visitor's passes, for a card whose stage has graded a run.
func (h *Exercises) State(r *http.Request, card *courseui.Card) error {
	e := card.Exercise
	latest, err := h.Store.Progress.Latest(r.Context(), visitor.Of(r.Context()).Browser, []string{e.ID})
	card.Forms = map[string]progress.Form{e.ID: progress.FormOf(latest, e, "")}
	return err
}

// Hints adds as many as the address asks for.
func (h *Exercises) Hints(r *http.Request, card *courseui.Card) error {
	count, err := strconv.Atoi(r.PathValue("count"))
	if err != nil || count < 1 || count > len(card.Exercise.Hints) {
		return problem.NotFound("there is no such hint")
	}
	card.Hints = card.Exercise.Hints[:count]
	return nil
}

// Attempt grades an answer, keeps it, and adds its verdict.
func (h *Exercises) Attempt(r *http.Request, card *courseui.Card) error {
	answer, err := readAnswer(r)
	if err != nil {
		return err
	}
	card.Parts = answer.Parts
	// If the database fails, the answer is still graded, and is then said not to be saved.
	if err := h.makeCurrent(r, card); errors.As(err, new(*newerAnswer)) {
		return err
	}
	card.Verdict, card.Earned, err = h.grade(r.Context(), inEitherLanguage(card.Exercise), answer)
	if err == nil && len(answer.Parts) > 0 && !progress.HasEditor(card.Exercise) {
		card.Revision = progress.Revision(answer.Parts)
	}
	return err
}

// SaveProgram keeps the text of an editor, without grading it.
func (h *Exercises) SaveProgram(r *http.Request, card *courseui.Card) error {
	answer, err := readAnswer(r)
	if err != nil {
		return err
	}
	card.Parts = answer.Parts
	return h.saveProgram(r, card)
}

// Repairs returns links to the last few runs with which the context's visitor passed a link's exercise, the newest first.
func (h *Exercises) Repairs(ctx context.Context, link player.Link) (repairs []player.Link, err error) {
	for _, e := range h.Content.Load().Course.Exercises() {
		if !embeds(e, link) {
			continue
		}
		latest, err := h.Store.Progress.Latest(ctx, visitor.Of(ctx).Browser, []string{e.ID})
		if err != nil {
			return nil, err
		}
		for _, pass := range progress.FormOf(latest, e, "").Passes {
			repair := player.Link{Scenario: link.Scenario, Exercise: link.Exercise, Actions: pass.Actions, Frame: player.LastFrame}
			repair.Workers.Language = progress.LanguageOfRun(pass)
			repairs = append(repairs, repair)
		}
	}
	return repairs, nil
}

// KeepStageAttempt records an exercise that was graded on a stage, for each lesson that embeds it. The actions are graded
// afresh, so nothing else that an address or a sandbox holds can earn XP. A sandbox that cannot be played again leaves no attempt.
func (h *Exercises) KeepStageAttempt(ctx context.Context, graded player.State, actions func() ([]stage.Action, error)) error {
	const outcome = "this run does not count for the course"
	taken, err := actions()
	if err != nil {
		return problem.Prefix(outcome, problem.FromEngine(err))
	}
	for _, e := range h.Content.Load().Course.Exercises() {
		if !embeds(e, graded.Link) {
			continue
		}
		switch verdict, _, err := h.grade(ctx, e, lessons.Answer{Actions: taken, Language: cmp.Or(graded.Workers.Language, stage.Go)}); {
		case verdict == nil:
			return problem.Prefix(outcome, err)
		case err != nil:
			return err
		case graded.Passed() && !verdict.Passed:
			return problem.Invalid("%s: its actions alone do not reach the goal", outcome)
		}
	}
	return nil
}

// embeds reports whether a lesson's exercise is the one of a scenario's that a link leads to.
func embeds(e *lessons.Exercise, link player.Link) bool {
	own := e.Form.OnStage
	return own != nil && own.ID == link.Exercise.ID && e.Form.Scenario.Name == link.Scenario.Name
}

// grade judges an answer and keeps it. With a verdict, the error says why it was not kept.
func (h *Exercises) grade(ctx context.Context, e *lessons.Exercise, answer lessons.Answer) (_ *lessons.Verdict, earned int, err error) {
	verdict, err := progress.Grade(ctx, e, answer)
	if err != nil {
		return nil, 0, err
	}
	attempt := progress.NewAttempt(e, answer, verdict.Passed, time.Now())
	earned, err = save(ctx, h.Store, model.Progress{Attempts: []model.Attempt{attempt}})
	return &verdict, earned, problem.Prefix("this result was not saved", err)
}

func readAnswer(r *http.Request) (answer lessons.Answer, err error) {
	switch err := json.NewDecoder(r.Body).Decode(&answer); {
	case errors.As(err, new(*http.MaxBytesError)):
		return answer, problem.Invalid("this answer is too long to be sent")
	case err != nil:
		return answer, problem.Invalid(`send {"parts": [TEXT…]} or {"actions": […]}: %v`, err)
	}
	return answer, nil
}
