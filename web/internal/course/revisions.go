package course

import (
	"net/http"
	"slices"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/visitor"
)

// newerAnswer is the error for a page that would replace an answer which it has not seen.
type newerAnswer struct{ parts []string }

var errNewerAnswer = problem.New(http.StatusConflict, "this answer has been changed in another tab or browser")

func (*newerAnswer) Error() string { return errNewerAnswer.Error() }
func (*newerAnswer) Unwrap() error { return errNewerAnswer }

// checkRevision returns a [*newerAnswer] if a card's parts would replace others than its request names. A request may name none.
func checkRevision(r *http.Request, card *courseui.Card, latest model.Progress) error {
	replaces := r.URL.Query().Get("replaces")
	stored := progress.FormOf(latest, inEitherLanguage(card.Exercise), card.Exercise.Form.Language).Parts
	if replaces == "" || len(stored) == 0 || replaces == progress.Revision(stored) || slices.Equal(stored, card.Parts) {
		return nil
	}
	return &newerAnswer{stored}
}

// makeCurrent comes before a card's parts are graded. It saves a program. Any other answer is saved by its attempt, so it only checks that.
// A request that does not say what it replaces is not a page's, and has no editor to save.
func (h *Exercises) makeCurrent(r *http.Request, card *courseui.Card) error {
	if !r.URL.Query().Has("replaces") {
		return nil
	}
	if progress.HasEditor(card.Exercise) {
		return h.saveProgram(r, card)
	}
	latest, err := h.Store.Progress.Latest(r.Context(), visitor.Of(r.Context()).Browser, []string{card.Exercise.ID})
	if err != nil {
		return err
	}
	return checkRevision(r, card, latest)
}

// saveProgram keeps the one part of a card, and gives the card its revision.
func (h *Exercises) saveProgram(r *http.Request, card *courseui.Card) error {
	const outcome = "your program is not saved"
	v := visitor.Of(r.Context())
	switch {
	case !progress.HasEditor(card.Exercise) || len(card.Parts) != 1:
		return problem.Invalid("only the one program of a fix or a functions exercise can be saved")
	case len(card.Parts[0]) > progress.MaxProgram:
		return problem.Invalid("%s: a program is at most %d KiB", outcome, progress.MaxProgram>>10)
	case !v.HasCookie:
		return problem.Prefix(outcome, visitor.ErrNoCookie)
	}
	program := model.Program{Exercise: card.Exercise.ID, Source: card.Parts[0], Language: card.Exercise.Form.Language, Saved: time.Now()}
	var refusal error
	err := h.Store.Progress.Replace(r.Context(), v.Browser, program, func(latest model.Progress) error {
		refusal = checkRevision(r, card, latest)
		return refusal
	})
	if refusal != nil {
		return refusal
	}
	if err == nil {
		card.Revision = progress.Revision(card.Parts)
	}
	return problem.Prefix(outcome, err)
}

// inEitherLanguage is the inverse of [lessons.Exercise.In].
func inEitherLanguage(shown *lessons.Exercise) *lessons.Exercise {
	all := shown.Lesson.Exercises
	return all[slices.IndexFunc(all, func(e *lessons.Exercise) bool { return e.ID == shown.ID })]
}
