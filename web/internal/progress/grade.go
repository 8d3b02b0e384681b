package progress

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

// Grade judges an answer. An error with the status 400 means that the answer does not fit the exercise.
func Grade(ctx context.Context, e *lessons.Exercise, answer lessons.Answer) (lessons.Verdict, error) {
	verdict, err := e.Grade(ctx, answer)
	return verdict, cmp.Or(ctx.Err(), player.Problem(err))
}

// NewAttempt returns the record of a verdict.
func NewAttempt(e *lessons.Exercise, answer lessons.Answer, passed bool, at time.Time) store.Attempt {
	a := ungraded(e.ID, answer, at)
	a.XP, a.Told, a.Version, a.Layout = xpFor(e, passed), passed, store.Version(e.Version), e.Layout()
	return a
}

func ungraded(exercise string, answer lessons.Answer, at time.Time) store.Attempt {
	text, _ := json.Marshal(answer) // ints and strings always marshal
	return store.Attempt{Exercise: exercise, Answer: string(text), Times: 1, First: at, Last: at, Received: at}
}

func xpFor(e *lessons.Exercise, passed bool) int {
	if passed {
		return e.XP
	}
	return 0
}

// outcome is what comes of grading an answer that was given earlier.
type outcome struct {
	fits   bool // the exercise, as it now is, could have been given this answer
	passed bool
}

// outcomes remembers what has been graded, by exercise and answer, since many students give the same one.
type outcomes map[[2]string]outcome

// of grades an answer, which is JSON. It fails only if the server does.
func (known outcomes) of(ctx context.Context, e *lessons.Exercise, text string) (outcome, error) {
	key := [2]string{e.ID, text}
	if o, ok := known[key]; ok {
		return o, nil
	}
	var answer lessons.Answer
	if err := json.Unmarshal([]byte(text), &answer); err != nil {
		return outcome{}, err
	}
	verdict, err := Grade(ctx, e, answer)
	if err != nil && !problem.Is(err, http.StatusBadRequest) {
		return outcome{}, err
	}
	known[key] = outcome{fits: err == nil, passed: err == nil && verdict.Passed}
	return known[key], nil
}

// regradeBatch is how many attempts are graded again between two writes.
const regradeBatch = 50

// Regrade brings every stored mark for an exercise up to date with it. An answer that
// no longer fits the exercise, as when a choice has been reworded, keeps its mark.
func Regrade(ctx context.Context, kept *store.Store, e *lessons.Exercise) error {
	version := store.Version(e.Version)
	for ctx.Err() == nil {
		attempts, err := kept.Outdated(ctx, e.ID, version, regradeBatch)
		if len(attempts) == 0 || err != nil {
			return err
		}
		known := outcomes{}
		for i := range attempts {
			a := &attempts[i]
			if a.Layout = cmp.Or(a.Layout, e.Layout()); a.KeepsPass(version) || a.Layout != e.Layout() {
				continue
			}
			o, err := known.of(ctx, e, a.Answer)
			if err != nil {
				return err
			}
			if o.fits {
				a.XP = xpFor(e, o.passed)
			}
		}
		if err := kept.Regrade(ctx, attempts, version); err != nil {
			return err
		}
	}
	return ctx.Err()
}
