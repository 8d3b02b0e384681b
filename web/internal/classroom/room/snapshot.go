package room

import (
	"sync"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/web/internal/classroom/classroomui"
	"github.com/acklab/acklab/web/internal/socket"
	"github.com/acklab/acklab/web/internal/stage/stageui"
	"github.com/acklab/acklab/web/internal/ui"
)

// Snapshot is what every follower is shown at one moment. Nothing changes it.
type Snapshot struct {
	Page stageui.Page
	// Replaced is closed once there is a later snapshot.
	Replaced chan struct{}

	room          classroomui.Room       // of which Page was made
	status        classroomui.RoomStatus // for the presenter alone
	number        int
	regions       map[string]string
	whole, change func() (*websocket.PreparedMessage, error)
}

// Message takes a page here from the snapshot that it has, which may be nil. One that has fallen behind skips what it missed.
func (s *Snapshot) Message(from *Snapshot) (*websocket.PreparedMessage, error) {
	if from != nil && from.number == s.number-1 {
		return s.change()
	}
	return s.whole()
}

// draw makes a snapshot of the room's state, and wakes its followers.
func (r *Room) draw() (err error) {
	shown := classroomui.Room{Class: r.class, Run: *r.playback.player.State()}
	if r.state.onShow().Named {
		shown.Author = r.stored.StudentName
	}
	if q := r.playback.question; q != nil {
		if shown.Poll, err = r.publicPoll(q); err != nil {
			return err
		}
	}
	next := &Snapshot{Page: shown.Stage(), Replaced: make(chan struct{}), room: shown}
	next.status = classroomui.RoomStatus{
		Warning:    r.playback.currentWarning(),
		StudentRun: r.state.student != nil,
		Previous:   r.state.lecture.Previous != nil,
	}
	var before map[string]string
	last := r.Snapshot()
	if last != nil {
		next.number, before = last.number+1, last.regions
	}
	if next.regions, err = next.Page.RenderRegions(r.ctx, before); err != nil {
		return err
	}
	next.whole, next.change = prepare(next.Page, next.regions), prepare(next.Page, ui.Changes(before, next.regions))
	r.snapshot.Store(next)
	if last != nil {
		close(last.Replaced)
	}
	return nil
}

// prepare returns an update that is encoded when it is first needed.
func prepare(page stageui.Page, regions map[string]string) func() (*websocket.PreparedMessage, error) {
	return sync.OnceValues(func() (*websocket.PreparedMessage, error) {
		update := stageui.Update{Regions: map[string]stageui.Patch{}, Place: new(page.Place())}
		for id, html := range regions {
			update.Regions[id] = stageui.Patch{html}
		}
		return socket.Prepare(update)
	})
}
