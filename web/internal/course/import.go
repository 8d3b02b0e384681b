package course

import (
	"context"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"sync"
	"time"

	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Import takes an exported file, and answers with what came of it.
func (h *Progress) Import(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, progress.MaxFile)
	imported, earned, err := h.importFile(r)
	page := h.draw(r, h.Layout.Page(r), courseui.Transfer{Imported: imported, Earned: earned, Err: err})
	if err != nil {
		return respond.PageError{Err: err, Page: page}
	}
	respond.Page(w, r, http.StatusOK, page)
	return nil
}

// importFile grades a file and stores it. With an error, it returns the file only if some of that may have been stored.
func (h *Progress) importFile(r *http.Request) (_ *progress.Imported, earned int, err error) {
	v := visitor.Of(r.Context())
	if !v.HasCookie {
		return nil, 0, visitor.ErrNoCookie
	}
	done, err := h.imports.wait(r.Context(), v.Browser)
	if err != nil {
		return nil, 0, err
	}
	defer done()
	data, err := readUpload(r)
	if err != nil {
		return nil, 0, err
	}
	imported, err := progress.Import(r.Context(), h.Content.Load().Course, data, time.Now())
	if err != nil {
		return nil, 0, err
	}
	earned, err = h.Store.Progress.Import(r.Context(), v.Browser, imported.Progress)
	return imported, earned, err
}

const (
	importsAtOnce = 2
	importWait    = 20 * time.Second
)

// importQueue lets in only a few files at once, and one from each browser, since each is held in memory
// while it is graded. Its zero value is ready for use.
type importQueue struct {
	once     sync.Once
	turns    chan struct{} // holds a value for each file that is being imported
	browsers sync.Map      // that have a file here, or are waiting with one
}

// wait returns once it is a browser's turn, which lasts until done is called.
func (q *importQueue) wait(ctx context.Context, browser store.Browser) (done func(), err error) {
	q.once.Do(func() { q.turns = make(chan struct{}, importsAtOnce) })
	if _, busy := q.browsers.LoadOrStore(browser, nil); busy {
		return nil, problem.New(http.StatusTooManyRequests, "this browser is importing a file already; reload this page in a moment to see its result")
	}
	select {
	case q.turns <- struct{}{}:
		return func() {
			<-q.turns
			q.browsers.Delete(browser)
		}, nil
	case <-time.After(importWait):
		err = problem.New(http.StatusServiceUnavailable, "others are importing their files just now; try again in a minute")
	case <-ctx.Done():
		err = ctx.Err()
	}
	q.browsers.Delete(browser)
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
