package course

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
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
		card.Page = h.Layout.Page(r)
		regions, err := card.RenderRegions(r.Context())
		update, status := cardUpdate{Earned: card.Earned, Regions: regions}, http.StatusOK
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

// State adds nothing, so the card tells only whether the exercise is passed.
func (h *Exercises) State(*http.Request, *courseui.Card) error { return nil }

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
	exercises := card.Exercise.Lesson.Exercises
	inEither := exercises[slices.IndexFunc(exercises, func(e *lessons.Exercise) bool { return e.ID == card.Exercise.ID })]
	card.Verdict, card.Earned, err = h.grade(r.Context(), inEither, answer)
	return err
}

// SaveProgram keeps the text of an editor, without grading it.
func (h *Exercises) SaveProgram(r *http.Request, card *courseui.Card) error {
	answer, err := readAnswer(r)
	switch {
	case err != nil:
		return err
	case !progress.HasEditor(card.Exercise) || len(answer.Parts) != 1:
		return problem.Invalid("only the one program of a fix or a functions exercise can be saved")
	case len(answer.Parts[0]) > progress.MaxProgram:
		return problem.Invalid("your program is not saved: a program is at most %d KiB", progress.MaxProgram>>10)
	}
	program := model.Program{Exercise: card.Exercise.ID, Source: answer.Parts[0], Language: card.Exercise.Form.Language, Saved: time.Now()}
	_, err = save(r.Context(), h.Store, model.Progress{Programs: []model.Program{program}})
	return problem.Prefix("your program is not saved", err)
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
