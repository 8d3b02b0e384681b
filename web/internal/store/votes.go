package store

import (
	"context"

	"github.com/acklab/acklab/web/internal/problem"
)

// Votes keeps what students have chosen in the polls of a presentation.
type Votes struct{ db *database }

// Cast records a student's one choice in the ballot that is open.
func (s Votes) Cast(ctx context.Context, class string, b Browser, ballot string, choice int) error {
	return s.db.writeClass(ctx, class, func(tx *transaction) error {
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

type voteCount struct {
	ballot        string
	choice, count int
}

func voteFields(v *voteCount) []any { return []any{&v.ballot, &v.choice, &v.count} }

// Tally returns how many votes each of a ballot's choices has.
func (s Votes) Tally(ctx context.Context, class, ballot string, choices int) ([]int, error) {
	rows, err := fetch(ctx, s.db, voteFields, "SELECT ballot, choice, count(*) FROM votes WHERE class = $1 AND ballot = $2 AND choice < $3 GROUP BY ballot, choice", class, ballot, choices)
	tally := make([]int, choices)
	for _, r := range rows {
		tally[r.choice] = r.count
	}
	return tally, err
}

// OfSeat returns what the student in a seat has chosen, by ballot.
func (s Votes) OfSeat(ctx context.Context, class, seat string) (map[string]int, error) {
	rows, err := fetch(ctx, s.db, voteFields, "SELECT ballot, choice, 1 FROM votes WHERE class = $1 AND seat = $2", class, seat)
	chosen := map[string]int{}
	for _, r := range rows {
		chosen[r.ballot] = r.choice
	}
	return chosen, err
}
