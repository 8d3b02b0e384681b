package stage

import (
	"archive/zip"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/project"
	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/ui"
)

// The handlers here serve any editor, on the explorer's page or in a lesson. static/js/editor.js asks.

// readSource returns the text of an editor. An empty program is a program too, so it keeps a line's end.
func readSource(w http.ResponseWriter, r *http.Request) (string, error) {
	r.Body = http.MaxBytesReader(w, r.Body, request.MaxSize)
	if r.ParseForm() != nil {
		return "", problem.Invalid("the program is too long to be sent")
	}
	source := strings.ReplaceAll(r.PostFormValue("source"), "\r\n", "\n")
	return strings.TrimRight(source, "\n") + "\n", nil
}

// Colours answers with a program's lines in colour, and for Go with the compiler's mistakes among them.
func Colours(w http.ResponseWriter, r *http.Request) (any, error) {
	source, err := readSource(w, r)
	if err != nil {
		return nil, err
	}
	if len(source) > simstage.MaxProgram {
		return nil, problem.Invalid("a program is at most %d KiB", simstage.MaxProgram>>10)
	}
	var mistake *sim.SourceError
	if simstage.LanguageOf(source) == simstage.Go {
		if err := simstage.CheckGo(r.Context(), source); err != nil && !errors.As(err, &mistake) {
			return nil, problem.FromEngine(err)
		}
	}
	return ui.Regions{"colours": ui.ColouredLines(source, mistake)}.Render(r.Context(), nil)
}

// Format answers with a Go program as gofmt would write it.
func Format(w http.ResponseWriter, r *http.Request) (any, error) {
	source, err := readSource(w, r)
	if err != nil {
		return nil, err
	}
	formatted, err := simstage.FormatGo(r.Context(), source)
	return map[string]string{"source": formatted}, problem.FromEngine(err)
}

// Completions lists what the editor completes in Go.
func Completions(http.ResponseWriter, *http.Request) (any, error) {
	return simstage.GoCompletions(), nil
}

// Project answers a Go program with a zip file, in which `acklab grade` puts it through the same task.
func (h *Explorer) Project(w http.ResponseWriter, r *http.Request) error {
	link, err := linkOf(r, h.Content.Load())
	if err != nil {
		return err
	}
	if link.Workers.Source, err = readSource(w, r); err != nil {
		return err
	}
	files, err := project.For(link.Scenario, link.Workers)
	if err != nil {
		return problem.Invalid("%v", err)
	}
	respond.Attachment(w, "worker.zip", "application/zip")
	archive := zip.NewWriter(w)
	defer archive.Close()
	for _, file := range files {
		// These fail only if the client has gone.
		if entry, err := archive.CreateHeader(&zip.FileHeader{Name: "worker/" + file.Name, Method: zip.Deflate, Modified: time.Now()}); err == nil {
			_, _ = entry.Write(file.Text)
		}
	}
	return nil
}
