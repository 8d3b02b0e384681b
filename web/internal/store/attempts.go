package store

import (
	"cmp"
	"errors"

	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
)

const (
	attemptColumns = "exercise, answer, times, first_at, last_at, received_at, xp, told, version, layout"
	selectAttempts = "SELECT " + attemptColumns + " FROM attempts "
	whereAttempt   = "WHERE student = $1 AND exercise = $2 AND digest = $3"
)

func attemptFields(a *model.Attempt) []any {
	return []any{
		&a.Exercise, &a.Answer, &a.Times, millis{&a.First}, millis{&a.Last}, millis{&a.Received},
		&a.XP, &a.PassedAtFirst, versionColumn{&a.Version}, &a.Layout,
	}
}

// timesRule says how often an answer was given in all, from two records of it.
type timesRule func(kept, added model.Attempt) int

func timesGivenAgain(kept, added model.Attempt) int { return kept.Times + added.Times }

// A file may have been exported from here, or imported before.
func timesImported(kept, added model.Attempt) int { return max(kept.Times, added.Times) }

func timesOfTwoBrowsers(kept, added model.Attempt) int {
	if kept.First.Equal(added.First) {
		return timesImported(kept, added)
	}
	return timesGivenAgain(kept, added)
}

// combine returns one record for two of the same answer.
func combine(kept, added model.Attempt, times timesRule) model.Attempt {
	both := kept
	both.Times = times(kept, added)
	if added.First.Before(kept.First) {
		both.First = added.First
	}
	if added.Last.After(kept.Last) {
		both.Last = added.Last
	}
	if added.Received.Before(kept.Received) {
		both.Received = added.Received
	}
	switch {
	case added.XP == 0 && added.Version == (model.Version{}): // it has no verdict
	case kept.KeepsPass(added.Version):
	default:
		both.XP, both.Version, both.Layout = added.XP, added.Version, cmp.Or(added.Layout, kept.Layout)
	}
	return both
}

func addAttempts(tx *transaction, student string, attempts []model.Attempt, times timesRule) (earned int, err error) {
	// This also locks the student, whose other browsers may be saving too.
	var count, bytes int
	if err := tx.scan("UPDATE students SET revision = revision + 1 WHERE id = $1 RETURNING attempts, bytes", []any{student}, &count, &bytes); err != nil {
		return 0, err
	}
	for _, a := range attempts {
		var firstPass bool
		if a.XP, firstPass, err = xpToStore(tx, student, a.Exercise, a.XP); err != nil {
			return 0, err
		}
		if firstPass {
			earned += a.XP
		}
		var kept model.Attempt
		switch err := tx.scan(selectAttempts+whereAttempt, []any{student, a.Exercise, digest(a.Answer)}, attemptFields(&kept)...); {
		case err == nil:
			a = combine(kept, a, times)
		case !errors.Is(err, ErrGone):
			return 0, err
		case !firstPass && (count >= model.MaxAttempts || bytes+len(a.Answer) > model.MaxAnswerBytes):
			return 0, problem.Invalid("this server keeps at most %d different answers for one student, and %d MiB of them", model.MaxAttempts, model.MaxAnswerBytes>>20)
		default:
			count, bytes = count+1, bytes+len(a.Answer)
		}
		if err := putAttempt(tx, student, a); err != nil {
			return 0, err
		}
	}
	return earned, tx.exec("UPDATE students SET attempts = $1, bytes = $2 WHERE id = $3", count, bytes, student)
}

// xpToStore returns the XP to store for a verdict. Every pass of an exercise has that of the
// first, even if the exercise has been made worth more since.
func xpToStore(tx *transaction, student, exercise string, offered int) (xp int, firstPass bool, err error) {
	if offered == 0 {
		return 0, false, nil
	}
	err = tx.scan("SELECT xp FROM attempts WHERE student = $1 AND exercise = $2 AND xp > 0 LIMIT 1", []any{student, exercise}, &xp)
	if errors.Is(err, ErrGone) {
		return offered, true, nil
	}
	return xp, false, err
}

func putAttempt(tx *transaction, student string, a model.Attempt) error {
	passedAtFirst := 0
	if a.PassedAtFirst {
		passedAtFirst = 1
	}
	return tx.exec(`
		INSERT INTO attempts (student, exercise, digest, answer, times, first_at, last_at, received_at, xp, told, version, layout)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
		ON CONFLICT (student, exercise, digest) DO UPDATE SET times = excluded.times, first_at = excluded.first_at, last_at = excluded.last_at,
			received_at = excluded.received_at, xp = excluded.xp, version = excluded.version, layout = excluded.layout`,
		student, a.Exercise, digest(a.Answer), a.Answer, a.Times, a.First, a.Last, a.Received, a.XP, passedAtFirst, versionText(a.Version), a.Layout)
}
