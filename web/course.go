package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

// school returns the course as a request's visitor sees it. If their progress cannot be read, the page says so.
func (s *server) school(r *http.Request) view.School {
	e := s.edition.Load()
	kept, err := s.store.Summary(r.Context(), visitorOf(r).id())
	school := view.School{Standing: progress.Of(e.course, kept), Mistakes: e.mistakes, Now: time.Now(), Teaches: visitorOf(r).teaches}
	if err != nil {
		school.Warning = problem.Report(r.Context(), err).Message
	} else if s.Data+s.Database == "" {
		school.Warning = "this server keeps progress only until it stops"
	}
	// Only the author's own browser follows each save, and not a whole class. Behind a proxy, everyone is on loopback.
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	if s.Reloads != nil && (school.Teaches || from.Addr().IsLoopback() && s.PublicURL == "") {
		school.Edition = e.id
	}
	return school
}

func (s *server) coursePage(page func(*http.Request, view.School) (templ.Component, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		school := s.school(r)
		component, err := page(r, school)
		if err != nil {
			// A lesson that is being edited may be missing for a mistake, and come back with the next save.
			render(w, r, reported(r, err), view.CourseProblem(school, err))
			return
		}
		render(w, r, http.StatusOK, component)
	}
}

func courseMap(_ *http.Request, school view.School) (templ.Component, error) {
	return view.CourseMap(school), nil
}

func (s *server) index(_ *http.Request, school view.School) (templ.Component, error) {
	return view.Index(school, s.edition.Load().site), nil
}

func glossary(_ *http.Request, school view.School) (templ.Component, error) {
	return view.Glossary(school), nil
}

func findLesson(school view.School, name string) (*lessons.Lesson, error) {
	if l := school.Course.Lesson(name); l != nil {
		return l, nil
	}
	return nil, problem.NotFound("there is no lesson called %q", name)
}

func (s *server) lessonPage(r *http.Request, school view.School) (templ.Component, error) {
	l, err := findLesson(school, r.PathValue("lesson"))
	if err != nil {
		return nil, err
	}
	latest, err := s.store.Latest(r.Context(), visitorOf(r).id(), progress.IDs(l.Exercises))
	if school.Forms = progress.Forms(latest); err != nil {
		school.Warning = problem.Report(r.Context(), err).Message
	}
	return view.LessonPage(school, l), nil
}

func (s *server) search(r *http.Request, school view.School) (templ.Component, error) {
	school.Query = r.URL.Query().Get("q")
	return view.SearchPage(school, s.edition.Load().index().Find(school.Query)), nil
}

func flashcards(r *http.Request, school view.School) (_ templ.Component, err error) {
	var only *lessons.Lesson
	if name := r.URL.Query().Get("lesson"); name != "" {
		only, err = findLesson(school, name)
	}
	return view.Flashcards(school, only), err
}

func (s *server) rate(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	school := s.school(r)
	term, rating := school.Course.Term(r.PostFormValue("term")), progress.Rating(r.PostFormValue("rating"))
	switch {
	case term == nil:
		err = problem.NotFound("there is no term called %q", r.PostFormValue("term"))
	case !slices.Contains(progress.Ratings, rating):
		err = problem.Invalid("a rating is one of %q", progress.Ratings)
	default:
		_, err = s.add(r.Context(), visitorOf(r), store.Progress{Cards: []store.Card{school.Rate(term, rating, school.Now)}})
	}
	return (&url.URL{Path: "/flashcards", RawQuery: r.URL.RawQuery}).String(), err
}
