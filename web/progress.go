package web

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

// recoveryLink is "" for a visitor who has nothing to recover.
func (s *server) recoveryLink(r *http.Request) string {
	secret := visitorOf(r).secret
	if _, err := s.linked(r.Context(), secret); err != nil {
		return ""
	}
	return s.origin(r) + "/recover/" + secret
}

func (s *server) progressPage(r *http.Request, school view.School) (templ.Component, error) {
	return view.ProgressPage(school, s.recoveryLink(r), view.Transfer{}), nil
}

func (s *server) export(w http.ResponseWriter, r *http.Request) {
	kept, err := s.store.Progress(r.Context(), visitorOf(r).id())
	if err != nil {
		fail(w, r, err)
		return
	}
	attach(w, "acklab-progress.json", "application/json")
	_ = progress.Export(w, kept) // it fails only if the client has gone
}

func (s *server) importFile(w http.ResponseWriter, r *http.Request) {
	var result view.Transfer
	status := http.StatusOK
	if result.Imported, result.Earned, result.Err = s.takeFile(w, r); result.Err != nil {
		status = reported(r, result.Err)
	}
	render(w, r, status, view.ProgressPage(s.school(r), s.recoveryLink(r), result))
}

func (s *server) takeFile(w http.ResponseWriter, r *http.Request) (_ *progress.Imported, earned int, err error) {
	r.Body = http.MaxBytesReader(w, r.Body, progress.MaxFile)
	var file io.ReadCloser
	if file, _, err = r.FormFile("file"); errors.As(err, new(*http.MaxBytesError)) {
		return nil, 0, problem.Invalid("this file is larger than %d MiB, so it is not one that acklab exported", progress.MaxFile>>20)
	} else if err != nil {
		return nil, 0, problem.Invalid("choose a file first")
	}
	defer file.Close()
	// One at a time, so that files cannot take every child process from those who are working.
	select {
	case s.marking.imports <- struct{}{}:
		defer func() { <-s.marking.imports }()
	case <-r.Context().Done():
		return nil, 0, r.Context().Err()
	}
	school := s.school(r)
	imported, err := progress.Import(r.Context(), school.Course, file, school.Now)
	if err == nil {
		earned, err = s.add(r.Context(), visitorOf(r), imported.Progress)
	}
	return &imported, earned, err
}

func (s *server) deleteProgress(w http.ResponseWriter, r *http.Request) (string, error) {
	if !visitorOf(r).known {
		return "", errNoCookie
	}
	if err := s.store.Delete(r.Context(), visitorOf(r).id()); err != nil {
		return "", err
	}
	// The old recovery link must not lead to what comes next.
	s.setCookie(w, cookieName, newSecret(), cookieLife)
	return "/progress", nil
}

// linked returns the progress that the secret of a recovery link leads to.
func (s *server) linked(ctx context.Context, secret string) (*progress.Standing, error) {
	kept, err := s.store.Progress(ctx, store.VisitorOf(secret))
	standing := progress.Of(s.edition.Load().course, kept)
	if err != nil || !standing.Empty() {
		return standing, err
	}
	seats, err := s.store.Seats(ctx, store.VisitorOf(secret))
	if err == nil && seats == nil {
		err = problem.NotFound("there is no progress at this link; it may have been cut short, or be from another server, or its progress was deleted")
	}
	return standing, err
}

func (s *server) recoveryPage(r *http.Request, school view.School) (templ.Component, error) {
	theirs, err := s.linked(r.Context(), r.PathValue("secret"))
	return view.RecoveryPage(school, theirs, r.PathValue("secret") == visitorOf(r).secret), err
}

// recover makes a browser the visitor of a recovery link, who gains what the browser had.
func (s *server) recover(w http.ResponseWriter, r *http.Request) (string, error) {
	secret := r.PathValue("secret")
	_, err := s.linked(r.Context(), secret)
	if err == nil {
		err = s.store.Merge(r.Context(), visitorOf(r).id(), store.VisitorOf(secret))
	}
	if err == nil {
		s.setCookie(w, cookieName, secret, cookieLife)
	}
	return "/course", err
}
