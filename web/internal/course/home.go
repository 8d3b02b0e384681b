package course

import (
	"context"
	_ "embed"
	"net/http"
	"sync"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/course/courseui"
)

// Home answers the first page, and the two pages that it leads to besides the course.
type Home struct {
	Content *content.Current
}

// Page shows a message being lost, and the ways on.
func (h *Home) Page(_ *http.Request, page courseui.Page) (templ.Component, error) {
	loss, err := drawnLoss()
	return courseui.HomePage(page, loss), err
}

// Teach says how to run a class.
func (h *Home) Teach(_ *http.Request, page courseui.Page) (templ.Component, error) {
	return courseui.TeachPage(page, h.Content.Load().Catalogue.Scenarios[0]), nil
}

// Test says how to have a worker graded.
func (h *Home) Test(_ *http.Request, page courseui.Page) (templ.Component, error) {
	return courseui.TestPage(page, h.Content.Load().Catalogue.Tasks), nil
}

//go:embed loss.yaml
var lossFile []byte

// drawnLoss is the same for everyone, so it is played and drawn once, on no visitor's share of the server.
var drawnLoss = sync.OnceValues(func() (templ.Component, error) {
	ctx := context.Background()
	frames, err := playLoss(ctx)
	if err != nil {
		return nil, err
	}
	html, err := templ.ToGoHTML(ctx, courseui.Loss(frames))
	return templ.Raw(html), err
})

// playLoss returns the frames of loss.yaml on embedded Redis, from its step "ready" on.
func playLoss(ctx context.Context) (frames []stage.Frame, err error) {
	sc, err := sim.Parse("loss.yaml", lossFile)
	if err != nil {
		return nil, err
	}
	run, err := stage.Start(ctx, sc, stage.Options{})
	if err != nil {
		return nil, err
	}
	defer run.Close()
	for more := true; more; more, _ = run.Next() { // Frame has the error
		frame, err := run.Frame()
		if err != nil {
			return nil, err
		}
		if frames != nil || frame.Step == "ready" {
			frames = append(frames, frame)
		}
	}
	_, err = run.Frame()
	return frames, err
}
