package store

import (
	"context"
	"errors"

	"github.com/acklab/acklab/web/internal/model"
)

func outdatedFields(o *model.OutdatedAttempt) []any {
	return append(attemptFields(&o.Attempt), &o.Student)
}

// Outdated lists some of the attempts at an exercise that do not have its version.
func (s Progress) Outdated(ctx context.Context, exercise string, version model.Version, most int) ([]model.OutdatedAttempt, error) {
	// As two ranges of the index, this costs nothing when there are none.
	const from = "SELECT " + attemptColumns + ", student FROM attempts WHERE exercise = $1 AND version "
	return fetch(ctx, s.db, outdatedFields, from+"< $2 UNION ALL "+from+"> $2 LIMIT $3", exercise, versionText(version), most)
}

// Regrade stores the XP and the Layout that attempts have under a version of their exercise.
// It passes over any that has been deleted or graded again since it was listed.
func (s Progress) Regrade(ctx context.Context, attempts []model.OutdatedAttempt, version model.Version) error {
	return s.db.writeAlone(ctx, func(tx *transaction) error {
		for _, a := range attempts {
			xp, _, err := xpToStore(tx, a.Student, a.Exercise, a.XP)
			if err == nil {
				err = tx.change(ErrGone, "UPDATE attempts SET xp = $4, version = $5, layout = $6 "+whereAttempt+" AND version = $7",
					a.Student, a.Exercise, digest(a.Answer), xp, versionText(version), a.Layout, versionText(a.Version))
			}
			if err == nil {
				err = tx.exec("UPDATE students SET revision = revision + 1 WHERE id = $1", a.Student)
			}
			if err != nil && !errors.Is(err, ErrGone) {
				return err
			}
		}
		return nil
	})
}
