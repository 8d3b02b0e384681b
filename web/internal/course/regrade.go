package course

import (
	"cmp"
	"context"
	"slices"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/store"
)

// regradeBatch is how many attempts are graded again between two writes.
const regradeBatch = 50

// Regrade brings every stored mark for an exercise up to date with it.
func Regrade(ctx context.Context, db *store.Store, e *lessons.Exercise) error {
	version := model.Version(e.Version)
	for ctx.Err() == nil {
		attempts, err := db.Progress.Outdated(ctx, e.ID, version, regradeBatch)
		if len(attempts) == 0 || err != nil {
			return err
		}
		if err := progress.Regrade(ctx, e, attempts); err != nil {
			return err
		}
		if err := db.Progress.Regrade(ctx, attempts, version); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// RegradeAll is [Regrade] for every exercise of a course. It goes on past a failure, and returns the first.
func RegradeAll(ctx context.Context, db *store.Store, course *lessons.Course) (failure error) {
	// An instructor may be watching for a correction, so their own exercises come first.
	exercises := course.Exercises()
	slices.SortStableFunc(exercises, func(a, b *lessons.Exercise) int { return cmp.Compare(len(b.Version.Own), len(a.Version.Own)) })
	for _, e := range exercises {
		failure = cmp.Or(failure, Regrade(ctx, db, e))
	}
	return failure
}
