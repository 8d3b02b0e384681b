package course

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

// Flashcards shows the terms that are due, and keeps how well each was known.
type Flashcards struct {
	Layout *Layout
	Store  *store.Store
}

// Page shows the next card: of the lesson that the query names, or else of any.
func (h *Flashcards) Page(r *http.Request, page courseui.Page) (_ templ.Component, err error) {
	var only *lessons.Lesson
	if name := r.URL.Query().Get("lesson"); name != "" {
		only, err = findLesson(page.Course, name)
	}
	return courseui.FlashcardsPage(page, only), err
}

// Rate keeps a card's rating, and goes on to the next.
func (h *Flashcards) Rate(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	page := h.Layout.Page(r)
	term := page.Course.Term(r.PostFormValue("term"))
	if term == nil {
		return "", problem.NotFound("there is no term called %q", r.PostFormValue("term"))
	}
	rating := progress.Rating(r.PostFormValue("rating"))
	if !slices.Contains(progress.Ratings, rating) {
		return "", problem.Invalid("a rating is one of %q", progress.Ratings)
	}
	card := page.Rate(term, rating, page.Now)
	_, err = save(r.Context(), h.Store, model.Progress{Flashcards: []model.Flashcard{card}})
	return (&url.URL{Path: "/flashcards", RawQuery: r.URL.RawQuery}).String(), err
}
