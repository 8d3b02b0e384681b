package classroom

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/acklab/acklab/web/internal/classroom/room"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/socket"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

var errFollowing = problem.Invalid("only your instructor moves the presentation; press “Try it yourself” for a copy of your own")

// Following answers the students' side of a presentation.
type Following struct {
	Rooms   *room.Registry
	Store   *store.Store
	Auth    *visitor.Auth
	Sockets *socket.Server
	Votes   prometheus.Counter // of those that were kept
}

// Page shows what the class is being shown.
func (h *Following) Page(w http.ResponseWriter, r *http.Request) error {
	entered, err := h.Rooms.Enter(r.PathValue("class"))
	if err != nil {
		return err
	}
	defer entered.Leave()
	respond.Page(w, r, http.StatusOK, stageui.Stage(entered.Snapshot().Page))
	return nil
}

// Socket keeps that page up to date, and takes its votes.
func (h *Following) Socket(w http.ResponseWriter, r *http.Request) error {
	v := visitor.Of(r.Context())
	entered, err := h.Rooms.Enter(v.Seat.Class)
	if err != nil {
		return err
	}
	defer entered.Leave()
	h.Sockets.Serve(w, r, func(conn *socket.Conn) {
		f := &follower{handler: h, ctx: conn.Context(), conn: conn, class: v.Seat.Class, browser: v.Browser, votes: map[string]int{}}
		f.serve(entered)
	})
	return nil
}

// Offer lets an instructor present a run that the context's visitor has forked.
func (h *Following) Offer(ctx context.Context, run player.State) error {
	if run.Class == "" {
		return problem.Invalid("this run was not forked from a class's presentation")
	}
	run.Query.Del("class")
	return h.Store.Rooms.Offer(ctx, run.Class, visitor.Of(ctx).Browser, run.Address())
}

// follower keeps a student's page on what their class is shown. It has a
// goroutine to itself and no queue, so one that does not read holds up nobody.
type follower struct {
	handler *Following
	ctx     context.Context
	conn    *socket.Conn
	class   string
	browser store.Browser

	shown *room.Snapshot
	votes map[string]int // the student's own, as the page has them
}

func (f *follower) serve(entered *room.Room) {
	pings, departed := time.Tick(socket.PingEvery), entered.Departed()
	err := f.show(entered.Snapshot())
	if err == nil {
		err = f.catchUp()
	}
	for err == nil {
		select {
		case <-f.ctx.Done():
			return
		case <-f.shown.Replaced:
			err = f.show(entered.Snapshot())
		case message := <-f.conn.Messages():
			err = f.handle(message)
		case <-departed:
			departed = entered.Departed()
			err = f.catchUp()
		case <-pings:
			err = errors.Join(f.catchUp(), f.conn.Ping())
		}
	}
}

func (f *follower) show(latest *room.Snapshot) error {
	message, err := latest.Message(f.shown)
	if err != nil {
		return err
	}
	f.shown = latest
	return f.conn.WritePrepared(message)
}

// catchUp ends the page of a student who has left the class, and tells one who has not of any votes that
// the page does not have: those from before, or from another device. A database that fails removes nobody.
func (f *follower) catchUp() error {
	votes, err := f.storedVotes()
	switch {
	case errors.Is(err, visitor.ErrNotStudent):
		return errors.Join(err, f.conn.Write(stageui.Update{Error: problem.Of(err).Message, Final: true}))
	case err != nil:
		_ = problem.Report(f.ctx, err)
	case !maps.Equal(votes, f.votes):
		f.votes = votes
		return f.conn.Write(stageui.Update{Votes: votes})
	}
	return nil
}

// storedVotes looks the seat up again, since linking two devices leaves a student only one of their seats.
func (f *follower) storedVotes() (map[string]int, error) {
	seat, err := f.handler.Auth.Seat(f.ctx, f.browser, f.class)
	if err != nil {
		return nil, err
	}
	return f.handler.Store.Votes.OfSeat(f.ctx, f.class, seat.Seat)
}

// handle answers a request of the page's. It confirms a vote only once the store has it.
func (f *follower) handle(message []byte) error {
	req, refusal := player.ParseRequest(message)
	if refusal == nil {
		refusal = f.vote(req)
	}
	if refusal == nil {
		return f.conn.Write(stageui.Update{Op: req.Op, Votes: f.votes})
	}
	if err := f.conn.Write(stageui.Update{Op: req.Op, Error: problem.Report(f.ctx, refusal).Message}); err != nil {
		return err
	}
	if errors.Is(refusal, store.ErrVoted) || errors.Is(refusal, store.ErrNotMember) {
		return f.catchUp()
	}
	return nil
}

// vote carries out the one request that a follower may make.
func (f *follower) vote(req player.Request) error {
	if req.Op != "vote" {
		return errFollowing
	}
	if err := f.handler.Store.Votes.Cast(f.ctx, f.class, f.browser, req.Ballot, req.Choice); err != nil {
		return err
	}
	f.handler.Votes.Inc()
	f.votes[req.Ballot] = req.Choice
	return nil
}
