package store

import (
	"context"
	"errors"
)

// Outdated is an attempt that was last graded under another version of its exercise.
type Outdated struct {
	Attempt
	student string
}

func (o *Outdated) columns() []any { return append(o.Attempt.columns(), &o.student) }

// Outdated lists some of the attempts at an exercise that do not have its version.
func (s *Store) Outdated(ctx context.Context, exercise string, version Version, most int) ([]Outdated, error) {
	// As two ranges of the index, this costs nothing when there are none.
	const from = "SELECT " + attemptColumns + ", student FROM attempts WHERE exercise = $1 AND version "
	return fetch[Outdated](ctx, s, from+"< $2 UNION ALL "+from+"> $2 LIMIT $3", exercise, version.text(), most)
}

// Regrade stores the XP and the Layout that attempts now have, under a version of their exercise.
// It passes over any that has been deleted or graded again since it was listed.
func (s *Store) Regrade(ctx context.Context, attempts []Outdated, version Version) error {
	return s.writeAlone(ctx, func(tx *transaction) error {
		for _, a := range attempts {
			xp, _, err := worth(tx, a.student, a.Exercise, a.XP)
			if err == nil {
				err = tx.change(ErrGone, "UPDATE attempts SET xp = $4, version = $5, layout = $6 "+whereAttempt+" AND version = $7",
					a.student, a.Exercise, digest(a.Answer), xp, version.text(), a.Layout, a.Version.text())
			}
			if err == nil {
				err = tx.exec("UPDATE students SET revision = revision + 1 WHERE id = $1", a.student)
			}
			if err != nil && !errors.Is(err, ErrGone) {
				return err
			}
		}
		return nil
	})
}
