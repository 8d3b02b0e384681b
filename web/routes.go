package web

import (
	"net/http"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

// route is an address, and who may use it.
type route struct {
	pattern string
	who     access
	handle  http.HandlerFunc
}

func (s *server) routes() []route {
	const (
		run        = "/scenarios/{scenario}"
		exercise   = run + "/exercises/{exercise}"
		class      = "/classes/{class}"
		assignment = class + "/assignments/{assignment}"
	)
	return []route{
		{"GET /static/{file...}", machines, serveStatic},
		{"GET /healthz", machines, s.health},
		{"GET /metrics", machines, s.metrics.serve},

		{"GET /{$}", anyone, http.RedirectHandler(view.Path(s.Library.Scenarios[0], nil), http.StatusFound).ServeHTTP},
		{"GET /scenarios", anyone, s.coursePage(s.index)},
		{"GET " + run, anyone, stagePage(s.openRun)},
		{"GET " + run + "/socket", anyone, s.socket(s.openRun)},
		{"GET " + run + "/live", anyone, s.goLive(s.forkRun)},
		{"POST " + run + "/live", anyone, s.goLive(s.forkRun)},
		{"GET " + exercise, anyone, stagePage(s.openRun)},
		{"GET " + exercise + "/socket", anyone, s.socket(s.openRun)},
		{"GET " + exercise + "/live", anyone, s.goLive(s.forkRun)},
		{"POST " + exercise + "/live", anyone, s.goLive(s.forkRun)},
		{"GET " + run + "/explore", anyone, s.explorerPage},
		{"POST " + run + "/explore", anyone, s.exploreEdit},
		{"GET /playground", anyone, s.goLive(s.blankSandbox)},
		{"POST /playground", anyone, s.goLive(s.blankSandbox)},
		{"GET /sandboxes/{id}", anyone, stagePage(s.openLive)},
		{"GET /sandboxes/{id}/socket", anyone, s.socket(s.openLive)},
		{"GET /sandboxes/{id}/scenario.yaml", anyone, s.saveScenario},
		{"POST /api/sandboxes", anyone, s.createSandbox},
		{"GET /api/commands", anyone, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, stage.Commands()) }},

		{"GET /course", anyone, s.coursePage(courseMap)},
		{"GET /lessons/{lesson}", anyone, s.coursePage(s.lessonPage)},
		{"GET /glossary", anyone, s.coursePage(glossary)},
		{"GET /search", anyone, s.coursePage(s.search)},
		{"GET /api/edition", anyone, s.currentEdition},
		{"GET /exercises/{exercise}", anyone, s.card(cardState)},
		{"GET /exercises/{exercise}/hints/{count}", anyone, s.card(hints)},
		{"POST /exercises/{exercise}/attempts", anyone, s.card(s.attempt)},
		{"PUT /exercises/{exercise}/program", anyone, s.card(s.saveProgram)},
		{"GET /flashcards", anyone, s.coursePage(flashcards)},
		{"POST /flashcards", anyone, form(s.rate)},
		{"GET /progress", anyone, s.coursePage(s.progressPage)},
		{"GET /progress/export", anyone, s.export},
		{"POST /progress/import", anyone, s.importFile},
		{"POST /progress/delete", anyone, form(s.deleteProgress)},
		{"POST /progress/leave", anyone, form(s.leaveComputer)},
		{"GET /recover/{secret}", anyone, s.coursePage(s.recoveryPage)},
		{"POST /recover/{secret}", anyone, form(s.recover)},

		{"GET /join", anyone, s.joinPage},
		{"GET /join/{code}", anyone, s.joinPage},
		{"POST /join", anyone, form(s.join)},
		{"GET " + class + "/room", students, s.roomPage},
		{"GET " + class + "/room/socket", students, s.follow},
		{"POST " + class + "/leave", students, form(s.leave)},

		{"GET /instructor/{secret}", machines, s.becomeInstructor},
		{"POST /instructor/leave", instructor, form(s.stopInstructing)},
		{"GET /classes", instructor, s.coursePage(s.classesPage)},
		{"POST /classes", instructor, form(s.createClass)},
		{"GET " + class, instructor, s.coursePage(s.classPage)},
		{"POST " + class + "/code", instructor, form(s.setCode)},
		{"POST " + class + "/delete", instructor, form(s.deleteClass)},
		{"POST " + class + "/students/{seat}/remove", instructor, form(s.removeStudent)},
		{"POST " + class + "/students/{seat}/link", instructor, s.coursePage(s.newRecoveryLink)},
		{"GET " + class + "/students/{seat}/exercises/{exercise}", instructor, s.coursePage(s.workPage)},
		{"GET " + class + "/present", instructor, stagePage(s.openLectern)},
		{"GET " + class + "/present/socket", instructor, s.socket(s.openLectern)},
		{"POST " + class + "/present", instructor, form(s.present)},
		{"GET " + class + "/assignments/new", instructor, s.coursePage(s.draftPage)},
		{"POST " + class + "/assignments", instructor, form(s.saveAssignment)},
		{"GET " + assignment, instructor, s.coursePage(s.bookPage)},
		{"GET " + assignment + "/grid", instructor, s.bookGrid},
		{"GET " + assignment + "/grades.csv", instructor, s.exportGrades},
		{"GET " + assignment + "/edit", instructor, s.coursePage(s.draftPage)},
		{"POST " + assignment, instructor, form(s.saveAssignment)},
		{"POST " + assignment + "/delete", instructor, form(s.deleteAssignment)},

		{"GET /", anyone, func(w http.ResponseWriter, r *http.Request) {
			fail(w, r, problem.NotFound("there is no page at %s", r.URL.Path))
		}},
	}
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range s.routes() {
		mux.Handle(route.pattern, s.admit(route))
	}
	return s.observe(s.guard(mux))
}
