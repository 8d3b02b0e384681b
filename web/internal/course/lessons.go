package course

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Lessons answers the pages that are there to be read.
type Lessons struct {
	Content *content.Current
	Store   *store.Store
}

// Map lists the lessons.
func (h *Lessons) Map(_ *http.Request, page courseui.Page) (templ.Component, error) {
	return courseui.MapPage(page), nil
}

// Scenarios lists the scenarios, under their lessons.
func (h *Lessons) Scenarios(_ *http.Request, page courseui.Page) (templ.Component, error) {
	return courseui.ScenariosPage(page, h.Content.Load().Catalogue), nil
}

// Glossary lists the terms.
func (h *Lessons) Glossary(_ *http.Request, page courseui.Page) (templ.Component, error) {
	return courseui.GlossaryPage(page), nil
}

// Lesson shows one, with what the student last had in each of its forms.
func (h *Lessons) Lesson(r *http.Request, page courseui.Page) (templ.Component, error) {
	l, err := findLesson(page.Course, r.PathValue("lesson"))
	if err != nil {
		return nil, err
	}
	latest, err := h.Store.Progress.Latest(r.Context(), visitor.Of(r.Context()).Browser, progress.IDs(l.Exercises))
	if err != nil {
		page.Warning = problem.Report(r.Context(), err).Message
	}
	page.Forms, page.Predictions = map[string]progress.Form{}, map[string]*lessons.Verdict{}
	for _, e := range l.Exercises {
		form := progress.FormOf(latest, e, page.Language)
		page.Forms[e.ID] = form
		if e.Kind != "predict" || form.Parts == nil {
			continue
		}
		// A prediction that cannot be graded now, as after an edit to its exercise, is asked again.
		if verdict, err := progress.Grade(r.Context(), e, lessons.Answer{Parts: form.Parts}); err == nil {
			page.Predictions[e.ID] = &verdict
		}
	}
	return courseui.LessonPage(page, l), nil
}

// Search lists the terms and sections that have the words of a query.
func (h *Lessons) Search(r *http.Request, page courseui.Page) (templ.Component, error) {
	page.Query = r.URL.Query().Get("q")
	return courseui.SearchPage(page, h.Content.Load().Index().Find(page.Query)), nil
}

func findLesson(course *lessons.Course, name string) (*lessons.Lesson, error) {
	if l := course.Lesson(name); l != nil {
		return l, nil
	}
	return nil, problem.NotFound("there is no lesson called %q", name)
}
