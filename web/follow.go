package web

import (
	"errors"
	"maps"
	"net/http"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/room"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

var errFollowing = problem.Invalid("only your instructor moves the presentation; press “Try it yourself” for a copy of your own")

func (s *server) roomPage(w http.ResponseWriter, r *http.Request) {
	room, err := s.hall.Enter(r.PathValue("class"))
	if err != nil {
		fail(w, r, err)
		return
	}
	defer room.Leave()
	render(w, r, http.StatusOK, view.Stage(room.Scene().Page))
}

// follower keeps a student's page on the scene that their class is shown. It has a
// goroutine to itself and no queue, so one that does not read holds up nobody.
type follower struct {
	*line
	server *server
	who    visitor
	shown  *room.Scene
	votes  map[string]int // the student's own, as the page has them
}

func (s *server) follow(w http.ResponseWriter, r *http.Request) {
	who := visitorOf(r)
	room, err := s.hall.Enter(who.seat.Class)
	if err != nil {
		fail(w, r, err)
		return
	}
	defer room.Leave()
	s.answer(w, r, func(l *line) {
		f := &follower{line: l, server: s, who: who, votes: map[string]int{}}
		f.serve(room)
	})
}

func (f *follower) serve(room *room.Room) {
	pings, departed := time.Tick(pingEvery), room.Departed()
	err := f.show(room.Scene())
	if err == nil {
		err = f.catchUp()
	}
	for err == nil {
		select {
		case <-f.ctx.Done():
			return
		case <-f.shown.Replaced:
			err = f.show(room.Scene())
		case req := <-f.requests:
			err = f.vote(req)
		case <-departed:
			departed = room.Departed()
			err = f.catchUp()
		case <-pings:
			err = errors.Join(f.catchUp(), f.ping())
		}
	}
}

func (f *follower) show(scene *room.Scene) error {
	message, err := scene.Message(f.shown)
	if f.shown = scene; err != nil {
		return err
	}
	return f.writePrepared(message)
}

// catchUp ends the page of a student who is no longer in the class, and tells one who is of any votes that
// the page does not have: those from before, or from another device. A database that fails removes nobody.
func (f *follower) catchUp() error {
	votes, err := f.storedVotes()
	switch {
	case errors.Is(err, errNotStudent):
		return errors.Join(err, f.write(view.Update{Error: problem.Of(err).Message, Final: true}))
	case err != nil:
		_ = problem.Report(f.ctx, err)
	case !maps.Equal(votes, f.votes):
		f.votes = votes
		return f.write(view.Update{Votes: votes})
	}
	return nil
}

// storedVotes looks the seat up again, since linking two devices leaves a student only one of their seats.
func (f *follower) storedVotes() (map[string]int, error) {
	seat, err := f.server.seat(f.ctx, f.who, f.who.seat.Class)
	if err != nil {
		return nil, err
	}
	return f.server.store.VotesOf(f.ctx, seat.Class, seat.Seat)
}

// vote answers the one request that a follower may make. It confirms a vote only once the store has it.
func (f *follower) vote(req request) error {
	err := req.err
	if err == nil && req.Op != "vote" {
		err = errFollowing
	}
	if err == nil {
		err = f.server.store.Vote(f.ctx, f.who.seat.Class, f.who.id(), req.Ballot, req.Choice)
	}
	if err == nil {
		f.server.metrics.votes.Inc()
		f.votes[req.Ballot] = req.Choice
		return f.write(view.Update{Op: req.Op, Votes: f.votes})
	}
	if err := f.write(view.Update{Op: req.Op, Error: problem.Report(f.ctx, err).Message}); err != nil {
		return err
	}
	if errors.Is(err, store.ErrVoted) || errors.Is(err, store.ErrNotMember) {
		return f.catchUp()
	}
	return nil
}
