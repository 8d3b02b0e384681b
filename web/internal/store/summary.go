package store

import (
	"cmp"
	"context"

	"github.com/acklab/acklab/web/internal/model"
)

func resultFields(r *model.Result) []any {
	return []any{&r.Exercise, &r.XP, millis{&r.PassedAt}, &r.PassedAtFirst}
}

// Summary returns that of a browser's student.
func (s Progress) Summary(ctx context.Context, b Browser) (sum model.Summary, err error) {
	err = s.readStudent(ctx, b, func(tx *transaction, student string) error { return loadSummary(tx, student, &sum) })
	return sum, err
}

func loadSummary(tx *transaction, student string, sum *model.Summary) (err error) {
	sum.Seats, err = tx.seats(student)
	return cmp.Or(err,
		list(tx, &sum.Results, resultFields, `
			SELECT exercise, max(xp), coalesce(min(CASE WHEN xp > 0 THEN received_at END), 0), max(told)
			FROM attempts WHERE student = $1 GROUP BY exercise ORDER BY max(last_at), exercise`, student),
		list(tx, &sum.Flashcards, flashcardFields, selectFlashcards, student),
		list(tx, &sum.Assignments, assignmentFields, selectAssignments+"WHERE class IN (SELECT class FROM members WHERE student = $1) ORDER BY due_at, id", student),
	)
}

// attemptsBack is how many attempts Latest reads of each sort. One would not do, since the last may be in another language.
const attemptsBack = 10

// Latest returns what a browser's student has for each of some exercises: the saved programs,
// the last few attempts that failed, and the last few that passed. They are in no order.
func (s Progress) Latest(ctx context.Context, b Browser, exercises []string) (p model.Progress, err error) {
	err = s.readStudent(ctx, b, func(tx *transaction, student string) error { return loadLatest(tx, student, exercises, &p) })
	return p, err
}

func loadLatest(tx *transaction, student string, exercises []string, p *model.Progress) error {
	for _, id := range exercises {
		for _, verdict := range []string{"xp = 0", "xp > 0"} {
			query := selectAttempts + "WHERE student = $1 AND exercise = $2 AND " + verdict + " ORDER BY last_at DESC, digest DESC LIMIT $3"
			if err := list(tx, &p.Attempts, attemptFields, query, student, id, attemptsBack); err != nil {
				return err
			}
		}
	}
	args := []any{student}
	return list(tx, &p.Programs, programFields, "SELECT exercise, language, source, saved_at FROM programs WHERE student = $1 AND exercise IN "+inList(&args, exercises), args...)
}
