package web

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/gradebook"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/store"
)

// marking is what the server has for grading and reading answers in bulk.
type marking struct {
	books     *gradebook.Cache
	imports   chan struct{} // holds a value for each file that is being imported
	importing *sync.Map     // has the browser of each
}

func newMarking(kept *store.Store) marking {
	return marking{books: &gradebook.Cache{Store: kept}, imports: make(chan struct{}, importsAtOnce), importing: &sync.Map{}}
}

// recheckEvery is when marks are looked over again. That catches an answer which was
// being graded just as its exercise changed, and any that could not be graded before.
const recheckEvery = 30 * time.Second

// keepMarks holds the stored marks to a course as it now is, until ctx ends.
func (s *server) keepMarks(ctx context.Context, course *lessons.Course) {
	// An instructor may be watching for a correction, so their own exercises come first.
	exercises := course.Exercises()
	slices.SortStableFunc(exercises, func(a, b *lessons.Exercise) int { return cmp.Compare(len(b.Version.Own), len(a.Version.Own)) })
	every(ctx, recheckEvery, func() {
		var failure error
		for _, e := range exercises {
			failure = cmp.Or(failure, progress.Regrade(ctx, s.store, e))
		}
		if failure != nil && ctx.Err() == nil {
			_ = problem.Report(ctx, problem.Prefix("marks were not brought up to date", failure))
		}
	})
}
