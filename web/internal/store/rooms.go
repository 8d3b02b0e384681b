package store

import (
	"context"
	"net/http"

	"github.com/acklab/acklab/web/internal/problem"
)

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

	// SetRoom does not write these.
	StudentName string // that StudentSeat now has
	Departures  int64  // rises whenever a student loses their seat
}

func (r *Room) columns() []any {
	return []any{&r.State, &r.Version, &r.Ballot, &r.Choices, &r.StudentRun, &r.StudentSeat, &r.StudentName, &r.Departures}
}

// Room returns a class's.
func (s *Store) Room(ctx context.Context, class string) (Room, error) {
	return fetchOne[Room](ctx, s, `
		SELECT room, version, ballot, choices, student_run, student_seat, coalesce(members.name, ''), departures
		FROM classes LEFT JOIN members ON class = id AND seat = student_seat WHERE id = $1`, class)
}

// SetRoom replaces the version before r's, or returns ErrStale. Each departure makes a new
// version, so a student's run that was checked against one version cannot outlast the student.
func (s *Store) SetRoom(ctx context.Context, class string, r Room) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		return tx.change(ErrStale, `
			UPDATE classes SET room = $1, version = $2, ballot = $3, choices = $4, student_run = $5, student_seat = $6
			WHERE id = $7 AND version = $8`,
			r.State, r.Version, r.Ballot, r.Choices, r.StudentRun, r.StudentSeat, class, r.Version-1)
	})
}

// Vote records a student's one choice in the ballot that is open.
func (s *Store) Vote(ctx context.Context, class string, b Browser, ballot string, choice int) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		var open Room
		var seat string
		err := tx.scan("SELECT ballot, choices, coalesce((SELECT seat FROM members WHERE class = id AND student = "+studentOf+"), '') FROM classes WHERE id = $2",
			[]any{b.digest(), class}, &open.Ballot, &open.Choices, &seat)
		switch {
		case err != nil:
			return err
		case seat == "":
			return ErrNotMember
		case open.Ballot != ballot || open.Choices == 0:
			return ErrClosed
		case choice < 0 || choice >= open.Choices:
			return problem.Invalid("this vote has no such choice")
		}
		return tx.change(ErrVoted, "INSERT INTO votes (class, ballot, seat, choice) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING", class, ballot, seat, choice)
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

type votes struct {
	ballot        string
	choice, count int
}

func (v *votes) columns() []any { return []any{&v.ballot, &v.choice, &v.count} }

// Tally returns how many votes each of a ballot's choices has.
func (s *Store) Tally(ctx context.Context, class, ballot string, choices int) ([]int, error) {
	rows, err := fetch[votes](ctx, s, "SELECT ballot, choice, count(*) FROM votes WHERE class = $1 AND ballot = $2 AND choice < $3 GROUP BY ballot, choice", class, ballot, choices)
	tally := make([]int, choices)
	for _, r := range rows {
		tally[r.choice] = r.count
	}
	return tally, err
}

// VotesOf returns what the student in a seat has chosen, by ballot.
func (s *Store) VotesOf(ctx context.Context, class, seat string) (map[string]int, error) {
	rows, err := fetch[votes](ctx, s, "SELECT ballot, choice, 1 FROM votes WHERE class = $1 AND seat = $2", class, seat)
	chosen := map[string]int{}
	for _, r := range rows {
		chosen[r.ballot] = r.choice
	}
	return chosen, err
}
