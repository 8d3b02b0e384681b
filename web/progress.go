package web

import (
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/view"
)

func (s *server) progressPage(r *http.Request, school view.School) (templ.Component, error) {
	return s.keeping(r, school, view.Keeping{Done: r.URL.Query().Get("done")}), nil
}

// keeping completes the page on which progress is kept. It is shown even if the database fails.
func (s *server) keeping(r *http.Request, school view.School, page view.Keeping) templ.Component {
	switch secret, err := s.store.Link(r.Context(), visitorOf(r).id()); {
	case err != nil:
		school.Warning = problem.Report(r.Context(), problem.Prefix("your recovery link cannot be shown", err)).Message
	case secret != "":
		page.RecoveryLink = s.recoveryLink(r, secret)
	}
	return view.ProgressPage(school, page)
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
	var page view.Keeping
	r.Body = http.MaxBytesReader(w, r.Body, progress.MaxFile)
	page.Imported, page.Earned, page.Err = s.takeFile(r)
	render(w, r, reported(r, page.Err), s.keeping(r, s.school(r), page))
}

// takeFile grades a file and stores it. With an error, it returns the file only if some of that may have been stored.
func (s *server) takeFile(r *http.Request) (_ *progress.Imported, earned int, err error) {
	if !visitorOf(r).known {
		return nil, 0, errNoCookie
	}
	done, err := s.importTurn(r)
	if err != nil {
		return nil, 0, err
	}
	defer done()
	data, err := readUpload(r)
	if err != nil {
		return nil, 0, err
	}
	imported, err := progress.Import(r.Context(), s.edition.Load().course, data, time.Now())
	if err != nil {
		return nil, 0, err
	}
	earned, err = s.store.Import(r.Context(), visitorOf(r).id(), imported.Progress)
	return imported, earned, err
}

// Each file is held in memory while it is graded, so only a few are taken at once, and one from each browser.
const (
	importsAtOnce = 2
	importWait    = 20 * time.Second
)

func (s *server) importTurn(r *http.Request) (done func(), err error) {
	m, browser := s.marking, visitorOf(r).id()
	if _, busy := m.importing.LoadOrStore(browser, nil); busy {
		return nil, problem.New(http.StatusTooManyRequests, "this browser is importing a file already; reload this page in a moment to see its result")
	}
	select {
	case m.imports <- struct{}{}:
		return func() {
			<-m.imports
			m.importing.Delete(browser)
		}, nil
	case <-time.After(importWait):
		err = problem.New(http.StatusServiceUnavailable, "others are importing their files just now; try again in a minute")
	case <-r.Context().Done():
		err = r.Context().Err()
	}
	m.importing.Delete(browser)
	return nil, err
}

// readUpload returns the file of a form. None of it goes to the disk.
func readUpload(r *http.Request) (data []byte, err error) {
	form, err := r.MultipartReader()
	for err == nil && data == nil {
		var part *multipart.Part
		if part, err = form.NextPart(); err == nil && part.FormName() == "file" {
			data, err = io.ReadAll(part)
		}
	}
	if err == nil {
		// The server's time limit on reading a request ends only with its body.
		_, err = io.Copy(io.Discard, r.Body)
	}
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, problem.Invalid("this file is larger than %d MiB, so it is not one that acklab exported", progress.MaxFile>>20)
	case err != nil:
		return nil, problem.Invalid("no whole file arrived; choose one, and try again")
	}
	return data, nil
}
