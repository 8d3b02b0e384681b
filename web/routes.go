package web

import (
	"net/http"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage"
)

// route is an address, who may use it, and its handler. In the table, page gives a handler the course's
// layout, card an exercise's card, form reads a form and redirects, and api answers with JSON.
type route struct {
	pattern string
	who     access
	handle  respond.Handler
}

func (s *server) routes() []route {
	const (
		run        = "/scenarios/{scenario}"
		exercise   = run + "/exercises/{exercise}"
		class      = "/classes/{class}"
		assignment = class + "/assignments/{assignment}"
	)
	h := s.newHandlers()
	page, card := h.layout.Handle, h.exercises.Handle
	return []route{
		{"GET /static/{file...}", machines, serveStatic},
		{"GET /healthz", machines, s.health},
		{"GET /metrics", machines, s.metrics.serve},

		{"GET /{$}", passersBy, page(h.home.Page)},
		{"GET /teach", passersBy, page(h.home.Teach)},
		{"GET /test", passersBy, page(h.home.Test)},

		{"GET /scenarios", anyone, page(h.lessons.Scenarios)},
		{"GET " + run, anyone, stage.Page(h.runs.Open)},
		{"GET " + run + "/socket", anyone, h.updates.Socket(h.runs.Open)},
		{"GET " + run + "/live", anyone, h.live.Fork},
		{"POST " + run + "/live", anyone, h.live.Fork},
		{"GET " + exercise, anyone, stage.Page(h.runs.Open)},
		{"GET " + exercise + "/socket", anyone, h.updates.Socket(h.runs.Open)},
		{"GET " + exercise + "/live", anyone, h.live.Fork},
		{"POST " + exercise + "/live", anyone, h.live.Fork},
		{"GET " + run + "/explore", anyone, h.explorer.Page},
		{"POST " + run + "/explore", anyone, api(h.explorer.Edit)},
		{"GET " + run + "/listing", anyone, h.runs.Listing},
		{"POST " + run + "/project", anyone, h.explorer.Project},
		{"POST /editor/colours", anyone, api(stage.Colours)},
		{"POST /editor/format", anyone, api(stage.Format)},
		{"GET /editor/completions", anyone, api(stage.Completions)},
		{"GET /playground", anyone, h.live.Blank},
		{"POST /playground", anyone, h.live.Blank},
		{"GET /sandboxes/{id}", anyone, stage.Page(h.live.Open)},
		{"GET /sandboxes/{id}/socket", anyone, h.updates.Socket(h.live.Open)},
		{"GET /sandboxes/{id}/scenario.yaml", anyone, h.live.Save},
		{"POST /api/sandboxes", anyone, h.live.Create},
		{"GET /api/commands", anyone, api(stage.Commands)},

		{"GET /course", anyone, page(h.lessons.Map)},
		{"GET /lessons/{lesson}", anyone, page(h.lessons.Lesson)},
		{"GET /glossary", anyone, page(h.lessons.Glossary)},
		{"GET /search", anyone, page(h.lessons.Search)},
		{"GET /api/edition", anyone, api(h.layout.ContentID)},
		{"GET /exercises/{exercise}", anyone, card(h.exercises.State)},
		{"GET /exercises/{exercise}/hints/{count}", anyone, card(h.exercises.Hints)},
		{"POST /exercises/{exercise}/attempts", anyone, card(h.exercises.Attempt)},
		{"PUT /exercises/{exercise}/program", anyone, card(h.exercises.SaveProgram)},
		{"GET /flashcards", anyone, page(h.flashcards.Page)},
		{"POST /flashcards", anyone, form(h.flashcards.Rate)},
		{"GET /progress", anyone, page(h.progress.Page)},
		{"GET /progress/export", anyone, h.progress.Export},
		{"POST /progress/import", anyone, h.progress.Import},
		{"POST /progress/delete", anyone, form(h.progress.Delete)},
		{"POST /progress/leave", anyone, form(h.progress.Leave)},
		{"GET /recover/{secret}", anyone, page(h.progress.RecoveryPage)},
		{"POST /recover/{secret}", anyone, form(h.progress.Recover)},

		{"GET /join", anyone, h.members.JoinPage},
		{"GET /join/{code}", anyone, h.members.JoinPage},
		{"POST /join", anyone, form(h.members.Join)},
		{"GET " + class + "/room", students, h.following.Page},
		{"GET " + class + "/room/socket", students, h.following.Socket},
		{"POST " + class + "/leave", students, form(h.members.Leave)},

		{"GET /instructor/{secret}", machines, h.instructor.SignIn},
		{"POST /instructor/leave", instructor, form(h.instructor.SignOut)},
		{"GET /classes", instructor, page(h.classes.List)},
		{"POST /classes", instructor, form(h.classes.Create)},
		{"GET " + class, instructor, page(h.classes.Page)},
		{"POST " + class + "/code", instructor, form(h.classes.SetCode)},
		{"POST " + class + "/delete", instructor, form(h.classes.Delete)},
		{"POST " + class + "/students/{seat}/remove", instructor, form(h.classes.RemoveStudent)},
		{"POST " + class + "/students/{seat}/link", instructor, page(h.classes.NewRecoveryLink)},
		{"GET " + class + "/students/{seat}/exercises/{exercise}", instructor, page(h.grades.Attempts)},
		{"GET " + class + "/present", instructor, stage.Page(h.presenting.Open)},
		{"GET " + class + "/present/socket", instructor, h.updates.Socket(h.presenting.Open)},
		{"POST " + class + "/present", instructor, form(h.presenting.Present)},
		{"GET " + class + "/assignments/new", instructor, page(h.assignments.Form)},
		{"POST " + class + "/assignments", instructor, form(h.assignments.Save)},
		{"GET " + assignment, instructor, page(h.grades.Page)},
		{"GET " + assignment + "/grid", instructor, api(h.grades.Update)},
		{"GET " + assignment + "/grades.csv", instructor, h.grades.Export},
		{"GET " + assignment + "/edit", instructor, page(h.assignments.Form)},
		{"POST " + assignment, instructor, form(h.assignments.Save)},
		{"POST " + assignment + "/delete", instructor, form(h.assignments.Delete)},

		{"GET /", anyone, notFound},
	}
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range s.routes() {
		mux.Handle(route.pattern, s.serveRoute(route))
	}
	return s.metrics.observe(guard(backToForms(mux), s.Host, s.origin), s.Log)
}

func notFound(_ http.ResponseWriter, r *http.Request) error {
	return problem.NotFound("there is no page at %s", r.URL.Path)
}
