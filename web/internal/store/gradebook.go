package store

import (
	"context"

	"github.com/acklab/acklab/web/internal/model"
)

// Gradebook reads the attempts of a class's students, for their instructor.
type Gradebook struct{ db *database }

func rosterFields(e *model.RosterEntry) []any {
	return []any{&e.Seat, &e.Name, &e.Revision.Student, &e.Revision.Number}
}

// Roster lists a class's students, in no order.
func (s Gradebook) Roster(ctx context.Context, class string) ([]model.RosterEntry, error) {
	return fetch(ctx, s.db, rosterFields, "SELECT seat, name, id, revision FROM members JOIN students ON id = student WHERE class = $1", class)
}

func attemptSummaryFields(a *model.AttemptSummary) []any {
	return []any{&a.Seat, &a.Exercise, &a.Digest, &a.Answer, &a.Times, &a.XP, &a.PassedAtFirst, millis{&a.Received}}
}

const fromClassAttempts = " FROM members JOIN attempts USING (student) WHERE class = $1 "

// Attempts lists the attempts of the students in some seats at some exercises, oldest first.
func (s Gradebook) Attempts(ctx context.Context, class string, seats, exercises []string) ([]model.AttemptSummary, error) {
	args := []any{class}
	query := "SELECT seat, exercise, digest, CASE WHEN xp = 0 AND octet_length(answer) < 1000 THEN answer ELSE '' END, times, xp, told, received_at" + fromClassAttempts +
		"AND seat IN " + inList(&args, seats) + " AND exercise IN " + inList(&args, exercises) + " ORDER BY received_at, digest"
	return fetch(ctx, s.db, attemptSummaryFields, query, args...)
}

// Attempt returns one that [Gradebook.Attempts] has listed, with its answer.
func (s Gradebook) Attempt(ctx context.Context, class string, listed model.AttemptSummary) (model.Attempt, error) {
	return fetchOne(ctx, s.db, attemptFields, "SELECT "+attemptColumns+fromClassAttempts+"AND seat = $2 AND exercise = $3 AND digest = $4", class, listed.Seat, listed.Exercise, listed.Digest)
}
