package classroom

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/classroom/classroomui"
	"github.com/acklab/acklab/web/internal/classroom/gradebook"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/course"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/store"
)

// Grades shows the instructor what a class has done of an assignment.
type Grades struct {
	Content *content.Current
	Store   *store.Store
	Books   *gradebook.Cache
}

// Page shows a gradebook.
func (h *Grades) Page(r *http.Request, page courseui.Page) (templ.Component, error) {
	shown, err := h.bookPage(r)
	return classroomui.GradebookPage(page, shown), err
}

// Update answers with what has changed in a gradebook's page. static/js/gradebook.js asks.
func (h *Grades) Update(_ http.ResponseWriter, r *http.Request) (any, error) {
	shown, err := h.bookPage(r)
	if err != nil {
		return nil, err
	}
	return classroomui.UpdateBook(r.Context(), shown, r.URL.Query().Get("have"))
}

// bookPage returns the page of a gradebook that a request's address names.
func (h *Grades) bookPage(r *http.Request) (gradebook.Page, error) {
	a, err := h.assignment(r)
	if err != nil {
		return gradebook.Page{}, err
	}
	book, err := h.Books.Read(r.Context(), h.Content.Load().Course, a)
	if err != nil {
		return gradebook.Page{}, err
	}
	number, _ := strconv.Atoi(r.URL.Query().Get("page")) // anything else means the first
	return book.Page(r.URL.Query().Get("student"), number), nil
}

func (h *Grades) assignment(r *http.Request) (model.Assignment, error) {
	return h.Store.Assignments.Get(r.Context(), r.PathValue("class"), r.PathValue("assignment"))
}

// Export answers with a gradebook as CSV.
func (h *Grades) Export(w http.ResponseWriter, r *http.Request) error {
	a, err := h.assignment(r)
	if err != nil {
		return err
	}
	book, err := h.finalBook(r.Context(), a)
	if err != nil {
		return err
	}
	respond.Attachment(w, book.Title+".csv", "text/csv; charset=utf-8")
	_ = book.WriteCSV(w) // it fails only if the client has gone
	return nil
}

// finalBook returns a gradebook that is fit to be handed in: no lesson is missing, and no correction is still on its way.
func (h *Grades) finalBook(ctx context.Context, a model.Assignment) (*gradebook.Book, error) {
	taught := h.Content.Load().Course
	homework := progress.NewHomework(taught, a)
	if len(homework.Missing) > 0 {
		return nil, problem.New(http.StatusConflict, "these grades would lack the columns of “%s”, which the course does not have just now. "+
			"Mend its file, or take it out of the assignment", strings.Join(homework.Missing, "” and “"))
	}
	for _, e := range homework.Exercises {
		if e.Version.Own == "" {
			continue
		}
		if err := course.Regrade(ctx, h.Store, e); err != nil {
			return nil, err
		}
	}
	return h.Books.Read(ctx, taught, a)
}

// Attempts lists a student's at an exercise, and shows the one that the query names, or else the latest.
func (h *Grades) Attempts(r *http.Request, page courseui.Page) (_ templ.Component, err error) {
	ctx := r.Context()
	shown := classroomui.Attempts{Exercise: page.Course.Exercise(r.PathValue("exercise"))}
	if shown.Exercise == nil {
		return nil, problem.NotFound("there is no exercise called %q", r.PathValue("exercise"))
	}
	if shown.Member, err = h.Store.Members.Get(ctx, r.PathValue("class"), r.PathValue("seat")); err != nil {
		return nil, err
	}
	if shown.Assignments, err = h.Store.Assignments.List(ctx, shown.Class); err != nil {
		return nil, err
	}
	if shown.List, err = h.Store.Gradebook.Attempts(ctx, shown.Class, []string{shown.Seat}, []string{shown.Exercise.ID}); err != nil {
		return nil, err
	}
	if err := h.selectAttempt(ctx, &shown, r.URL.Query().Get("attempt")); err != nil {
		return nil, err
	}
	return classroomui.AttemptsPage(page, shown), nil
}

// selectAttempt puts the attempt with a digest on show, or the latest for "". It is graded again, for its replay.
func (h *Grades) selectAttempt(ctx context.Context, page *classroomui.Attempts, digest string) (err error) {
	i := len(page.List) - 1
	if digest != "" {
		i = slices.IndexFunc(page.List, func(a model.AttemptSummary) bool { return a.Digest == digest })
	}
	if i < 0 {
		return problem.NotFound("there is no such attempt by this student")
	}
	page.Digest = page.List[i].Digest
	if page.Shown, err = h.Store.Gradebook.Attempt(ctx, page.Class, page.List[i]); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(page.Shown.Answer), &page.Answer); err != nil {
		return err
	}
	if page.Shown.Layout != "" && page.Shown.Layout != page.Exercise.Layout() {
		page.Answer, page.Err = lessons.Answer{}, problem.Invalid("the items have been reworded since, so this answer keeps its mark, and cannot be shown")
	} else if verdict, err := progress.Grade(ctx, page.Exercise, page.Answer); err != nil {
		page.Err = problem.Report(ctx, problem.Prefix("this answer cannot be graded now, so it keeps its mark", err))
	} else {
		page.Verdict = &verdict
	}
	return nil
}
