package room

import (
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/view"
)

const offersShown = 30

// Lectern is a presenter's hold on a room: the scene, and what only they may know.
type Lectern struct {
	room    *Room
	allowed func() error
	changed <-chan struct{}
	desk    view.Desk
}

// Lectern takes over the caller's place in the room, which its Close leaves. origin is where
// students reach the server, and allowed says whether the caller may still present.
func (r *Room) Lectern(origin string, allowed func() error) (*Lectern, error) {
	l := &Lectern{room: r, allowed: allowed}
	l.desk.Origin = origin
	if err := l.Refresh(); err != nil {
		r.Leave()
		return nil, err
	}
	return l, nil
}

// Do carries out a request.
func (l *Lectern) Do(req player.Request) error {
	if err := l.allowed(); err != nil {
		return err
	}
	if err := l.room.do(req); err != nil {
		return err
	}
	return l.count()
}

// Refresh reads the class again.
func (l *Lectern) Refresh() (err error) {
	r := l.room
	l.changed = r.changed.next()
	if err = l.allowed(); err == nil {
		l.desk.Class, err = r.store.Class(r.ctx, r.class)
	}
	if err == nil {
		l.desk.Offers, err = r.store.Offers(r.ctx, r.class, offersShown)
	}
	if err != nil {
		return err
	}
	return l.count()
}

// count learns how many have voted, and not for what: the presenter's page is on the projector.
func (l *Lectern) count() error {
	page := l.room.Scene().Page
	if l.desk.Voted = 0; page.Room.Poll == nil {
		return nil
	}
	tally, err := l.room.store.Tally(l.room.ctx, l.room.class, page.Room.Poll.Ballot, len(page.Room.Poll.Question.Choices))
	for _, votes := range tally {
		l.desk.Voted += votes
	}
	return err
}

// Changed is closed once something has happened since the last Refresh.
func (l *Lectern) Changed() <-chan struct{} { return l.changed }

// Page returns what to draw.
func (l *Lectern) Page() view.Page {
	scene := l.room.Scene()
	page, own := scene.Page, *scene.Page.Room
	own.Desk, page.Room = new(l.desk), &own
	own.Desk.Controls = scene.controls
	return page
}

// Close leaves the room.
func (l *Lectern) Close() { l.room.Leave() }
