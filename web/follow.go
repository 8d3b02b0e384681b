package web

import (
	"errors"
	"net/http"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/room"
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
}

func (s *server) follow(w http.ResponseWriter, r *http.Request) {
	who := visitorOf(r)
	room, err := s.hall.Enter(who.seat.Class)
	if err != nil {
		fail(w, r, err)
		return
	}
	defer room.Leave()
	votes, err := s.store.VotesOf(r.Context(), who.seat.Class, who.seat.Seat)
	if err != nil {
		fail(w, r, err)
		return
	}
	s.answer(w, r, func(l *line) {
		f := &follower{line: l, server: s, who: who}
		if f.show(room.Scene()) == nil && (len(votes) == 0 || f.write(view.Update{Votes: votes}) == nil) {
			f.serve(room)
		}
	})
}

func (f *follower) serve(room *room.Room) {
	pings := time.Tick(pingEvery)
	for err := error(nil); err == nil; {
		select {
		case <-f.ctx.Done():
			return
		case <-f.shown.Replaced:
			err = f.show(room.Scene())
		case req := <-f.requests:
			err = f.write(f.vote(req))
		case <-pings:
			err = errors.Join(f.checkSeat(), f.ping())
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

// checkSeat ends the page of a student who has been removed. A database that fails removes nobody.
func (f *follower) checkSeat() error {
	if _, err := f.server.seat(f.ctx, f.who, f.who.seat.Class); errors.Is(err, errNotStudent) {
		return errors.Join(err, f.write(view.Update{Error: problem.Of(err).Message}))
	}
	return nil
}

// vote answers the one request that a follower may make. It confirms a vote only once the store has it.
func (f *follower) vote(req request) view.Update {
	u, seat, err := view.Update{Op: req.Op}, f.who.seat, req.err
	if err == nil && req.Op != "vote" {
		err = errFollowing
	}
	if err == nil {
		err = f.server.store.Vote(f.ctx, seat.Class, f.who.id(), req.Ballot, req.Choice)
	}
	if err != nil {
		u.Error = problem.Report(f.ctx, err).Message
		return u
	}
	f.server.metrics.votes.Inc()
	u.Votes = map[string]int{req.Ballot: req.Choice}
	return u
}
