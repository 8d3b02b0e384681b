package store

import (
	"context"
	"time"
)

// Revision tells whether a student's attempts may have changed: they have not while it stays the same.
type Revision struct {
	Student string
	Number  int64
}

// Listed is a student in the list of a class.
type Listed struct {
	Seat, Name string
	Revision   Revision
}

func (l *Listed) columns() []any {
	return []any{&l.Seat, &l.Name, &l.Revision.Student, &l.Revision.Number}
}

// Roster lists a class's students, in no order.
func (s *Store) Roster(ctx context.Context, class string) ([]Listed, error) {
	return fetch[Listed](ctx, s, "SELECT seat, name, id, revision FROM members JOIN students ON id = student WHERE class = $1", class)
}

// Work is an attempt by a student of a class.
type Work struct {
	Seat, Exercise string
	Digest         string // of its answer
	Answer         string // "" unless it is wrong and short
	Times, XP      int
	Told           bool
	Received       time.Time
}

func (w *Work) columns() []any {
	return []any{&w.Seat, &w.Exercise, &w.Digest, &w.Answer, &w.Times, &w.XP, &w.Told, millis{&w.Received}}
}

const fromWork = " FROM members JOIN attempts USING (student) WHERE class = $1 "

// Work lists the attempts of the students in some seats at some exercises, oldest first.
func (s *Store) Work(ctx context.Context, class string, seats, exercises []string) ([]Work, error) {
	args := []any{class}
	query := "SELECT seat, exercise, digest, CASE WHEN xp = 0 AND octet_length(answer) < 1000 THEN answer ELSE '' END, times, xp, told, received_at" + fromWork +
		"AND seat IN " + inList(&args, seats) + " AND exercise IN " + inList(&args, exercises) + " ORDER BY received_at, digest"
	return fetch[Work](ctx, s, query, args...)
}

// Attempt returns one that [Store.Work] has listed, with its answer.
func (s *Store) Attempt(ctx context.Context, class string, w Work) (Attempt, error) {
	return fetchOne[Attempt](ctx, s, "SELECT "+attemptColumns+fromWork+"AND seat = $2 AND exercise = $3 AND digest = $4", class, w.Seat, w.Exercise, w.Digest)
}
