package gradebook

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
)

const (
	wrongAnswersShown = 12
	// wrongAnswersKept is how many of one student's attempts at an exercise count towards the commonest.
	wrongAnswersKept = 10
)

// WrongAnswer is a wrong answer that one or more students gave.
type WrongAnswer struct {
	Exercise     *lessons.Exercise
	Text         string // "" if it is too long to tell in a line
	Seat, Digest string // of the first such attempt
	Students     int

	received time.Time // that attempt
	lastSeat string    // of the last student who was counted
}

// wrongAttempt is one student's. A large class has many, and most have the same texts.
type wrongAttempt struct {
	exercise     *lessons.Exercise
	text, digest unique.Handle[string]
	kind         unique.Handle[string] // is the same for answers that count as one
	received     time.Time
}

func newWrongAttempt(e *lessons.Exercise, w model.AttemptSummary) wrongAttempt {
	text := Describe(e, w.Answer)
	return wrongAttempt{e, unique.Make(text), unique.Make(w.Digest), unique.Make(e.ID + " " + cmp.Or(strings.ToLower(text), w.Digest)), w.Received}
}

func commonest(rows []Row) (top []WrongAnswer) {
	all := map[unique.Handle[string]]*WrongAnswer{}
	for _, row := range rows {
		for _, w := range row.wrong {
			b := all[w.kind]
			if b == nil {
				b = &WrongAnswer{Exercise: w.exercise}
				all[w.kind] = b
			}
			if b.Students == 0 || w.received.Before(b.received) {
				b.Text, b.Seat, b.Digest, b.received = w.text.Value(), row.Seat, w.digest.Value(), w.received
			}
			if b.lastSeat != row.Seat {
				b.Students, b.lastSeat = b.Students+1, row.Seat
			}
		}
	}
	sorted := slices.SortedFunc(maps.Values(all), func(a, b *WrongAnswer) int {
		return cmp.Or(b.Students-a.Students, a.received.Compare(b.received), cmp.Compare(a.Digest, b.Digest), cmp.Compare(a.Exercise.ID, b.Exercise.ID))
	})
	for _, b := range sorted[:min(len(sorted), wrongAnswersShown)] {
		top = append(top, *b)
	}
	return top
}

// Describe tells a stored answer in a line, or returns "" if it is a program.
func Describe(e *lessons.Exercise, stored string) string {
	var answer lessons.Answer
	if json.Unmarshal([]byte(stored), &answer) != nil || progress.HasEditor(e) {
		return ""
	}
	parts := answer.Parts
	switch {
	case e.Form.OnStage != nil:
		parts = nil
		for _, a := range answer.Actions {
			parts = append(parts, describeStep(a.Step))
		}
		if parts == nil {
			return "did nothing"
		}
	case e.Kind == "choice":
		slices.Sort(parts)
	case e.Kind == "sort" && len(parts) == len(e.Form.Options):
		parts = nil
		for i, bin := range answer.Parts {
			if bin != e.Solution.Parts[i] {
				parts = append(parts, e.Form.Options[i]+" → "+bin)
			}
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " · ")), " ")
}

func describeStep(step map[string]string) string {
	if command, ok := step["do"]; ok {
		return command
	}
	var words []string
	for _, kind := range []string{"start", "run", "wait", "kill", "stall", "drop", "heal", "redis", "work"} {
		if subject, ok := step[kind]; ok {
			words = append(words, kind, subject)
		}
	}
	return strings.Join(append(words, step["program"], step["what"]), " ")
}
