package store

import (
	"context"
	"net/http"
	"time"

	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
)

// Rooms keeps what each class is being shown, and the runs that its students have offered.
type Rooms struct{ db *database }

// The refusals of a room.
var (
	ErrStale     = problem.New(http.StatusConflict, "the presentation has just been moved from another window; try again")
	ErrNotMember = problem.Forbidden("you are not a student of this class")
	ErrClosed    = problem.Invalid("this vote is closed")
	ErrVoted     = problem.Invalid("you have voted already")
)

// Room is what a class is being shown.
type Room struct {
	State   string // JSON: the lecture, which has nothing of any student's
	Version int64  // rises with each change
	Ballot  string // names the vote that is open
	Choices int    // how many it has; 0 if none is open

	StudentRun  string // JSON: what is on show in place of the lecture, or ""
	StudentSeat string // of the student with whom that is removed, or ""

	// [Rooms.Set] does not write these.
	StudentName string // of the student in StudentSeat
	Departures  int64  // rises whenever a student loses their seat
}

func roomFields(r *Room) []any {
	return []any{&r.State, &r.Version, &r.Ballot, &r.Choices, &r.StudentRun, &r.StudentSeat, &r.StudentName, &r.Departures}
}

// Get returns a class's.
func (s Rooms) Get(ctx context.Context, class string) (Room, error) {
	return fetchOne(ctx, s.db, roomFields, `
		SELECT room, version, ballot, choices, student_run, student_seat, coalesce(members.name, ''), departures
		FROM classes LEFT JOIN members ON class = id AND seat = student_seat WHERE id = $1`, class)
}

// Set replaces the version before r's, or returns ErrStale. Each departure makes a new
// version, so a student's run that was checked against one version cannot outlast the student.
func (s Rooms) Set(ctx context.Context, class string, r Room) error {
	return s.db.writeClass(ctx, class, func(tx *transaction) error {
		return tx.change(ErrStale, `
			UPDATE classes SET room = $1, version = $2, ballot = $3, choices = $4, student_run = $5, student_seat = $6
			WHERE id = $7 AND version = $8`,
			r.State, r.Version, r.Ballot, r.Choices, r.StudentRun, r.StudentSeat, class, r.Version-1)
	})
}

// forgetSeat removes what a class's room has of a student who is leaving it.
// If their run is on show, the room goes back to the lecture.
func forgetSeat(tx *transaction, class, seat string) error {
	if err := tx.exec("DELETE FROM votes WHERE class = $1 AND seat = $2", class, seat); err != nil {
		return err
	}
	if err := tx.exec("UPDATE classes SET student_run = '', student_seat = '', ballot = '', choices = 0 WHERE id = $1 AND student_seat = $2", class, seat); err != nil {
		return err
	}
	return tx.exec("UPDATE classes SET version = version + 1, departures = departures + 1 WHERE id = $1", class)
}

// Watch returns a channel that has a value whenever a class's room, votes or members may have
// changed since it was last read, on any replica. It lasts until ctx ends.
func (s Rooms) Watch(ctx context.Context, class string) <-chan struct{} {
	changed := make(chan struct{}, 1)
	s.db.watchers.all.Store(changed, class)
	context.AfterFunc(ctx, func() { s.db.watchers.all.Delete(changed) })
	return changed
}

// Offer keeps the address of a student's run, for their instructor to present.
func (s Rooms) Offer(ctx context.Context, class string, b Browser, address string) error {
	return s.db.writeClass(ctx, class, func(tx *transaction) error {
		return tx.change(ErrNotMember, "UPDATE members SET offer = $2, offered_at = $3 WHERE class = $4 AND student = "+studentOf, b.digest(), address, time.Now(), class)
	})
}

// Offers lists the students who have most lately offered a run.
func (s Rooms) Offers(ctx context.Context, class string, most int) ([]model.Member, error) {
	return fetch(ctx, s.db, memberFields, selectMembers+"WHERE class = $1 AND offer <> '' ORDER BY offered_at DESC, seat LIMIT $2", class, most)
}
