package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

// cardUpdate brings an exercise's card up to date. static/js/exercise.js asks.
type cardUpdate struct {
	Passed  *bool             `json:"passed,omitempty"` // if an answer was graded
	Earned  int               `json:"earned"`           // XP
	Error   string            `json:"error,omitempty"`
	Regions map[string]string `json:"regions,omitempty"`
}

// card answers a request about a lesson's exercise. handle fills in the card, and may do so in spite of an error.
func (s *server) card(handle func(*http.Request, *view.Card) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
		card := view.Card{Exercise: s.edition.Load().course.Exercise(r.PathValue("exercise"))}
		if card.Exercise == nil {
			writeJSON(w, http.StatusNotFound, cardUpdate{Error: "this exercise is no longer in the course; reload the page"})
			return
		}
		failure := handle(r, &card)
		card.School = s.school(r)
		regions, err := card.Regions(r.Context())
		answer, status := cardUpdate{Earned: card.Earned, Regions: regions}, http.StatusOK
		if card.Verdict != nil {
			answer.Passed = &card.Verdict.Passed
		}
		if err = errors.Join(failure, err); err != nil {
			shown := problem.Report(r.Context(), err)
			answer.Error, status = shown.Message, shown.Status
		}
		writeJSON(w, status, answer)
	}
}

func cardState(*http.Request, *view.Card) error { return nil }

func hints(r *http.Request, card *view.Card) error {
	count, err := strconv.Atoi(r.PathValue("count"))
	if err != nil || count < 1 || count > len(card.Exercise.Hints) {
		return problem.NotFound("there is no such hint")
	}
	card.Hints = card.Exercise.Hints[:count]
	return nil
}

func readAnswer(r *http.Request) (answer lessons.Answer, err error) {
	if err := json.NewDecoder(r.Body).Decode(&answer); errors.As(err, new(*http.MaxBytesError)) {
		return answer, problem.Invalid("this answer is too long to be sent")
	} else if err != nil {
		return answer, problem.Invalid(`send {"parts": [TEXT…]} or {"actions": […]}: %v`, err)
	}
	return answer, nil
}

func (s *server) attempt(r *http.Request, card *view.Card) error {
	answer, err := readAnswer(r)
	if err != nil {
		return err
	}
	card.Parts = answer.Parts
	card.Verdict, card.Earned, err = s.grade(r.Context(), visitorOf(r), card.Exercise, answer)
	return err
}

// grade judges an answer and keeps it. With a verdict, the error says why it was not kept.
func (s *server) grade(ctx context.Context, v visitor, e *lessons.Exercise, answer lessons.Answer) (_ *lessons.Verdict, earned int, err error) {
	verdict, err := progress.Grade(ctx, e, answer)
	if err != nil {
		return nil, 0, err
	}
	earned, err = s.add(ctx, v, store.Progress{Attempts: []store.Attempt{progress.NewAttempt(e, answer, verdict.Passed, time.Now())}})
	return &verdict, earned, problem.Prefix("this result was not saved", err)
}

func (s *server) saveProgram(r *http.Request, card *view.Card) error {
	answer, err := readAnswer(r)
	switch {
	case err != nil:
		return err
	case !progress.HasEditor(card.Exercise) || len(answer.Parts) != 1:
		return problem.Invalid("only the one program of a fix or a functions exercise can be saved")
	case len(answer.Parts[0]) > progress.MaxProgram:
		return problem.Invalid("your program is not saved: a program is at most %d KiB", progress.MaxProgram>>10)
	}
	card.Parts = answer.Parts
	program := store.Program{Exercise: card.Exercise.ID, Source: answer.Parts[0], Saved: time.Now()}
	if _, err = s.add(r.Context(), visitorOf(r), store.Progress{Programs: []store.Program{program}}); err != nil {
		return problem.Prefix("your program is not saved", err)
	}
	return nil
}

// keeper returns what records the exercise on a stage for each lesson that embeds it. The actions
// are graded afresh, so nothing else that an address or a sandbox holds can earn XP.
func (s *server) keeper(who visitor, state func() player.State, actions func() []stage.Action) func(context.Context) error {
	return func(ctx context.Context) error {
		shown := state()
		for _, e := range s.edition.Load().course.Exercises() {
			if own := e.Form.OnStage; own == nil || own.ID != shown.Exercise.ID || e.Form.Scenario.Name != shown.Scenario.Name {
				continue
			}
			switch verdict, _, err := s.grade(ctx, who, e, lessons.Answer{Actions: actions()}); {
			case verdict == nil:
				return problem.Prefix("this run does not count for the course", err)
			case err != nil:
				return err
			case shown.Passed() && !verdict.Passed:
				return problem.Invalid("this run does not count for the course: its actions alone do not reach the goal")
			}
		}
		return nil
	}
}
