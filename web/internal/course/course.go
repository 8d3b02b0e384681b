// Package course answers the requests of the course: its lessons, exercises and flashcards, and a student's progress.
//
// Every page has the same bar, with the visitor's standing in it, which [Layout] reads. The templates are in courseui.
package course

import (
	"context"
	"net/http"
	"net/netip"
	"time"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Layout reads what every page of the course and the classroom has.
type Layout struct {
	Content *content.Current
	Store   *store.Store
	Origin  request.Origin
	// InMemory says that the store is lost when the server stops.
	InMemory bool
	// Reloads says that the content may be replaced while the server runs.
	Reloads bool
}

// Page returns the course as a request's visitor sees it. If their progress cannot be read, the page says so.
func (l *Layout) Page(r *http.Request) courseui.Page {
	v, loaded := visitor.Of(r.Context()), l.Content.Load()
	summary, err := l.Store.Progress.Summary(r.Context(), v.Browser)
	page := courseui.Page{Standing: progress.Of(loaded.Course, summary), Mistakes: loaded.Mistakes, Now: time.Now(), IsInstructor: v.IsInstructor, Language: request.Language(r)}
	if err != nil {
		page.Warning = problem.Report(r.Context(), err).Message
	} else if l.InMemory {
		page.Warning = "this server keeps progress only until it stops"
	}
	// Only the author's own browser follows each save, and not a whole class. Behind a proxy, everyone is on loopback.
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	isAuthor := v.IsInstructor || from.Addr().IsLoopback() && l.Origin.Public == ""
	if l.Reloads && isAuthor {
		page.ContentID = loaded.ID
	}
	return page
}

// Handle answers with the component that draw returns, or with its error in the same layout.
func (l *Layout) Handle(draw func(*http.Request, courseui.Page) (templ.Component, error)) respond.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		page := l.Page(r)
		component, err := draw(r, page)
		if err != nil {
			// A lesson that is being edited may be missing for a mistake, and come back with the next save.
			return respond.PageError{Err: err, Page: courseui.ProblemPage(page, err)}
		}
		respond.Page(w, r, http.StatusOK, component)
		return nil
	}
}

// ContentID lets an author's page see that it is out of date. static/js/course.js asks.
func (l *Layout) ContentID(http.ResponseWriter, *http.Request) (any, error) {
	return l.Content.Load().ID, nil
}

// save keeps progress for a context's visitor, and returns the XP that it earns.
func save(ctx context.Context, db *store.Store, p model.Progress) (earned int, err error) {
	v := visitor.Of(ctx)
	if !v.HasCookie {
		return 0, visitor.ErrNoCookie
	}
	return db.Progress.Add(ctx, v.Browser, p)
}
