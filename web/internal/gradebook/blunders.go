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
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/store"
)

const (
	blundersShown = 12
	// wrongAnswersKept is how many of one student's attempts at an exercise count towards the commonest.
	wrongAnswersKept = 10
)

// Blunder is a wrong answer that one or more students gave.
type Blunder struct {
	Exercise     *lessons.Exercise
	Gist         string // "" if it is too long to tell in a line
	Seat, Digest string // of the first such attempt
	Students     int

	received time.Time // that attempt
	lastSeat string    // of the last student who was counted
}

// wrongAnswer is one student's. A large class has many, and most have the same texts.
type wrongAnswer struct {
	exercise     *lessons.Exercise
	gist, digest unique.Handle[string]
	kind         unique.Handle[string] // is the same for answers that count as one
	received     time.Time
}

func newWrongAnswer(e *lessons.Exercise, w store.Work) wrongAnswer {
	gist := Gist(e, w.Answer)
	return wrongAnswer{e, unique.Make(gist), unique.Make(w.Digest), unique.Make(e.ID + " " + cmp.Or(strings.ToLower(gist), w.Digest)), w.Received}
}

func commonest(rows []Row) (top []Blunder) {
	all := map[unique.Handle[string]]*Blunder{}
	for _, row := range rows {
		for _, w := range row.wrong {
			b := all[w.kind]
			if b == nil {
				b = &Blunder{Exercise: w.exercise}
				all[w.kind] = b
			}
			if b.Students == 0 || w.received.Before(b.received) {
				b.Gist, b.Seat, b.Digest, b.received = w.gist.Value(), row.Seat, w.digest.Value(), w.received
			}
			if b.lastSeat != row.Seat {
				b.Students, b.lastSeat = b.Students+1, row.Seat
			}
		}
	}
	sorted := slices.SortedFunc(maps.Values(all), func(a, b *Blunder) int {
		return cmp.Or(b.Students-a.Students, a.received.Compare(b.received), cmp.Compare(a.Digest, b.Digest), cmp.Compare(a.Exercise.ID, b.Exercise.ID))
	})
	for _, b := range sorted[:min(len(sorted), blundersShown)] {
		top = append(top, *b)
	}
	return top
}

// Gist tells a stored answer in a line, or returns "" if it is a program.
func Gist(e *lessons.Exercise, stored string) string {
	var answer lessons.Answer
	if json.Unmarshal([]byte(stored), &answer) != nil || progress.HasEditor(e) {
		return ""
	}
	parts := answer.Parts
	switch {
	case e.Form.OnStage != nil:
		parts = nil
		for _, a := range answer.Actions {
			parts = append(parts, stepGist(a.Step))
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

func stepGist(step map[string]string) string {
	if command, ok := step["do"]; ok {
		return command
	}
	var words []string
	for _, kind := range []string{"start", "run", "wait", "kill", "stall", "drop", "heal", "work"} {
		if subject, ok := step[kind]; ok {
			words = append(words, kind, subject)
		}
	}
	return strings.Join(append(words, step["program"], step["what"]), " ")
}
