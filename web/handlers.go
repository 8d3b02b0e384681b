package web

import (
	"net/http"

	"github.com/acklab/acklab/web/internal/classroom"
	"github.com/acklab/acklab/web/internal/course"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage"
)

// handlers are those that the routes name. Each has only what it needs of the server.
type handlers struct {
	updates  *stage.Updates
	runs     *stage.Runs
	explorer *stage.Explorer
	live     *stage.Live

	layout     *course.Layout
	home       *course.Home
	lessons    *course.Lessons
	exercises  *course.Exercises
	flashcards *course.Flashcards
	progress   *course.Progress

	instructor  *classroom.Instructor
	classes     *classroom.Classes
	members     *classroom.Members
	assignments *classroom.Assignments
	grades      *classroom.Grades
	presenting  *classroom.Presenting
	following   *classroom.Following
}

func (s *server) newHandlers() (h handlers) {
	h.layout = &course.Layout{Content: s.content, Store: s.store, Origin: s.origin, InMemory: s.Data == "" && s.Database == "", Reloads: s.Reloads != nil}
	h.home = &course.Home{Content: s.content}
	h.lessons = &course.Lessons{Content: s.content, Store: s.store}
	h.exercises = &course.Exercises{Layout: h.layout, Content: s.content, Store: s.store}
	h.flashcards = &course.Flashcards{Layout: h.layout, Store: s.store}
	h.progress = &course.Progress{Layout: h.layout, Content: s.content, Store: s.store, Auth: s.auth}

	h.instructor = &classroom.Instructor{Auth: s.auth}
	h.classes = &classroom.Classes{Layout: h.layout, Store: s.store, Auth: s.auth, Origin: s.origin}
	h.members = &classroom.Members{Layout: h.layout, Store: s.store, Auth: s.auth}
	h.assignments = &classroom.Assignments{Layout: h.layout, Content: s.content, Store: s.store}
	h.grades = &classroom.Grades{Content: s.content, Store: s.store, Books: s.books}
	h.presenting = &classroom.Presenting{Rooms: s.rooms, Content: s.content, Auth: s.auth, Origin: s.origin}
	h.following = &classroom.Following{Rooms: s.rooms, Store: s.store, Auth: s.auth, Sockets: s.sockets, Votes: s.metrics.votes}

	// The stage imports neither the course nor the classroom, so it is given what it calls of each.
	h.updates = &stage.Updates{Sockets: s.sockets, Backend: s.Backend, FrameTimes: s.metrics.frameTimes}
	h.runs = &stage.Runs{Content: s.content, Backend: s.Backend, KeepAttempt: h.exercises.KeepStageAttempt, Repairs: h.exercises.Repairs, Offer: h.following.Offer}
	h.explorer = &stage.Explorer{Content: s.content}
	h.live = &stage.Live{
		Lifetime: s.ctx, Budget: s.budget, Sandboxes: s.sandboxes, Content: s.content, Backend: s.Backend,
		Origin: s.origin, RESP: s.respAddr, KeepAttempt: h.exercises.KeepStageAttempt,
	}
	return h
}

// form reads a form for its handler, which returns where to go next.
func form(handle func(http.ResponseWriter, *http.Request) (next string, err error)) respond.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		r.Body = http.MaxBytesReader(w, r.Body, request.MaxSize)
		if r.ParseForm() != nil {
			return problem.Invalid("the form is too long, or cannot be read")
		}
		next, err := handle(w, r)
		if err != nil {
			return err
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
		return nil
	}
}

// api answers with what its handler returns as JSON, even if that is an error.
func api(handle func(http.ResponseWriter, *http.Request) (any, error)) respond.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if value, err := handle(w, r); err != nil {
			failAsJSON(w, r, err)
		} else {
			respond.JSON(w, http.StatusOK, value)
		}
		return nil
	}
}
