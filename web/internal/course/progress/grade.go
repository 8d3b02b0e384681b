package progress

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
)

// Grade judges an answer. An error with the status 400 means that the answer does not fit the exercise.
func Grade(ctx context.Context, e *lessons.Exercise, answer lessons.Answer) (lessons.Verdict, error) {
	verdict, err := e.Grade(ctx, answer)
	return verdict, cmp.Or(ctx.Err(), problem.FromEngine(err))
}

// NewAttempt returns the record of a verdict.
func NewAttempt(e *lessons.Exercise, answer lessons.Answer, passed bool, at time.Time) model.Attempt {
	a := ungraded(e.ID, answer, at)
	a.XP, a.PassedAtFirst, a.Version, a.Layout = xpFor(e, passed), passed, model.Version(e.Version), e.Layout()
	return a
}

func ungraded(exercise string, answer lessons.Answer, at time.Time) model.Attempt {
	text, _ := json.Marshal(answer) // ints and strings always marshal
	return model.Attempt{Exercise: exercise, Answer: string(text), Times: 1, First: at, Last: at, Received: at}
}

func xpFor(e *lessons.Exercise, passed bool) int {
	if passed {
		return e.XP
	}
	return 0
}

// outcome is what comes of grading an answer that was given earlier.
type outcome struct {
	fits   bool // this version of the exercise could have been given this answer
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

// Regrade gives attempts at an exercise the XP and the Layout that they have under its present version.
// An answer that does not fit the exercise, as when a choice has been reworded, keeps its mark.
func Regrade(ctx context.Context, e *lessons.Exercise, attempts []model.OutdatedAttempt) error {
	known := outcomes{}
	for i := range attempts {
		a := &attempts[i]
		a.Layout = cmp.Or(a.Layout, e.Layout())
		if a.KeepsPass(model.Version(e.Version)) || a.Layout != e.Layout() {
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
	return nil
}
