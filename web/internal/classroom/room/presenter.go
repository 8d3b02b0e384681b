package room

import (
	"github.com/acklab/acklab/web/internal/classroom/classroomui"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

const offersShown = 30

// Presenter is the instructor's hold on a room: what the class is shown, and what only they may know.
// It is the source of their stage.
type Presenter struct {
	room    *Room
	allowed func() error
	changed <-chan struct{}
	own     classroomui.Presenter
}

// NewPresenter takes over the caller's place in a room, which it leaves when it fails or is closed.
// origin is where students reach the server, and allowed says whether the caller may still present.
func NewPresenter(r *Room, origin string, allowed func() error) (*Presenter, error) {
	p := &Presenter{room: r, allowed: allowed}
	p.own.Origin = origin
	if err := p.Refresh(); err != nil {
		r.Leave()
		return nil, err
	}
	return p, nil
}

// Do carries out a request.
func (p *Presenter) Do(req player.Request) error {
	if err := p.allowed(); err != nil {
		return err
	}
	if err := p.room.do(req); err != nil {
		return err
	}
	return p.countVotes()
}

// Refresh reads the class again.
func (p *Presenter) Refresh() (err error) {
	r := p.room
	p.changed = r.changed.next()
	if err := p.allowed(); err != nil {
		return err
	}
	if p.own.Class, err = r.store.Classes.Get(r.ctx, r.class); err != nil {
		return err
	}
	if p.own.Offers, err = r.store.Rooms.Offers(r.ctx, r.class, offersShown); err != nil {
		return err
	}
	return p.countVotes()
}

// countVotes learns how many have voted, and not for what: the presenter's page is on the projector.
func (p *Presenter) countVotes() error {
	r := p.room
	p.own.Voted = 0
	onShow := r.Snapshot().room.Poll
	if onShow == nil {
		return nil
	}
	tally, err := r.store.Votes.Tally(r.ctx, r.class, onShow.Ballot, len(onShow.Question.Choices))
	for _, votes := range tally {
		p.own.Voted += votes
	}
	return err
}

// Changed is closed once something has happened since the last Refresh.
func (p *Presenter) Changed() <-chan struct{} { return p.changed }

// Refuse has the page say why an address was not presented.
func (p *Presenter) Refuse(address string, why error) {
	p.own.Given, p.own.Refusal = address, problem.Of(why).Message
}

// Page returns what to draw.
func (p *Presenter) Page() stageui.Page {
	latest := p.room.Snapshot()
	own := p.own
	own.RoomStatus, own.Catalogue = latest.status, p.room.registry.Content.Load().Catalogue
	shown := latest.room
	shown.Presenter = &own
	return shown.Stage()
}

// Idle frees nothing, since the class is still being shown the run.
func (p *Presenter) Idle() {}

// Close leaves the room.
func (p *Presenter) Close() { p.room.Leave() }
