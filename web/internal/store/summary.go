package store

import (
	"cmp"
	"context"
	"time"
)

// Summary is what every page needs of a student. It has no answers, so it is small.
type Summary struct {
	Results     []Result // oldest first
	Cards       []Card
	Seats       []Member     // in the newest class first
	Assignments []Assignment // of those classes, soonest due first
}

// Result sums up a student's attempts at one exercise.
type Result struct {
	Exercise string
	XP       int       // 0 unless one passes
	PassedAt time.Time // when this server first had an answer that passes
	Told     bool      // one passed when it was first graded
}

func (r *Result) columns() []any { return []any{&r.Exercise, &r.XP, millis{&r.PassedAt}, &r.Told} }

// Summary returns that of a browser's student.
func (s *Store) Summary(ctx context.Context, b Browser) (sum Summary, err error) {
	err = s.readStudent(ctx, b, sum.load)
	return sum, err
}

func (sum *Summary) load(tx *transaction, student string) (err error) {
	sum.Seats, err = tx.seats(student)
	return cmp.Or(err,
		list(tx, &sum.Results, `
			SELECT exercise, max(xp), coalesce(min(CASE WHEN xp > 0 THEN received_at END), 0), max(told)
			FROM attempts WHERE student = $1 GROUP BY exercise ORDER BY max(last_at), exercise`, student),
		list(tx, &sum.Cards, selectCards, student),
		list(tx, &sum.Assignments, selectAssignments+"WHERE class IN (SELECT class FROM members WHERE student = $1) ORDER BY due_at, id", student),
	)
}

// Latest returns the last attempt and the saved program that a browser's student has for each of some exercises.
func (s *Store) Latest(ctx context.Context, b Browser, exercises []string) (p Progress, err error) {
	err = s.readStudent(ctx, b, func(tx *transaction, student string) error {
		for _, id := range exercises {
			if err := list(tx, &p.Attempts, selectAttempts+"WHERE student = $1 AND exercise = $2 ORDER BY last_at DESC, digest DESC LIMIT 1", student, id); err != nil {
				return err
			}
		}
		args := []any{student}
		return list(tx, &p.Programs, "SELECT exercise, source, saved_at FROM programs WHERE student = $1 AND exercise IN "+inList(&args, exercises), args...)
	})
	return p, err
}
