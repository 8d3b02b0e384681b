package room

import (
	"bytes"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/view"
)

// Scene is what every follower is shown at one moment. Nothing changes it.
type Scene struct {
	Page view.Page
	// Replaced is closed once there is a later scene.
	Replaced chan struct{}

	controls      view.Controls // for the presenter alone
	number        int
	regions       map[string]string
	whole, change func() (*websocket.PreparedMessage, error)
}

// Message takes a page here from the scene that it has, which may be nil. One that has fallen behind skips what it missed.
func (s *Scene) Message(from *Scene) (*websocket.PreparedMessage, error) {
	if from != nil && from.number == s.number-1 {
		return s.change()
	}
	return s.whole()
}

// draw makes the room's state the scene.
func (r *Room) draw() (err error) {
	page := view.Page{State: r.player.State(), Room: &view.Room{Class: r.class}}
	if r.state.onShow().Named {
		page.Room.Whose = r.kept.StudentName
	}
	if r.question != nil {
		if page.Room.Poll, err = r.publicPoll(r.question); err != nil {
			return err
		}
	}
	next := &Scene{Page: page, Replaced: make(chan struct{}), controls: r.controls(page.Scenario)}
	var shown map[string]string
	last := r.Scene()
	if last != nil {
		next.number, shown = last.number+1, last.regions
	}
	if next.regions, err = view.Regions(r.ctx, page, shown); err != nil {
		return err
	}
	next.whole, next.change = prepare(page, next.regions), prepare(page, view.Changes(shown, next.regions))
	if r.scene.Store(next); last != nil {
		close(last.Replaced)
	}
	return nil
}

func (r *Room) controls(playing *sim.Scenario) view.Controls {
	c := view.Controls{Warning: r.warning, StudentRun: r.state.student != nil, Previous: r.state.lecture.Previous != nil}
	if _, err := r.hall.Resolve(view.Path(playing, nil)); err != nil && c.Warning == "" {
		c.Warning = "This scenario’s file has a mistake, or has been removed. The class is shown it as it last was."
	}
	return c
}

func prepare(page view.Page, regions map[string]string) func() (*websocket.PreparedMessage, error) {
	return sync.OnceValues(func() (*websocket.PreparedMessage, error) {
		var text bytes.Buffer
		if err := (view.Update{Regions: regions, Place: new(page.Place())}).Write(&text); err != nil {
			return nil, err
		}
		return websocket.NewPreparedMessage(websocket.TextMessage, text.Bytes())
	})
}
