package gradebook

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/store"
)

const blundersShown = 12

// Blunder is a wrong answer that one or more students gave.
type Blunder struct {
	Exercise *lessons.Exercise
	Gist     string     // "" if it is too long to tell in a line
	Example  store.Work // the first such attempt
	Seats    map[string]bool
}

// blunders are by exercise, and by gist or else digest.
type blunders map[[2]string]*Blunder

func (all blunders) add(e *lessons.Exercise, w store.Work) {
	gist := Gist(e, w.Answer)
	name := [2]string{e.ID, cmp.Or(strings.ToLower(gist), w.Digest)}
	if all[name] == nil {
		all[name] = &Blunder{e, gist, w, map[string]bool{}}
	}
	all[name].Seats[w.Seat] = true
}

func (all blunders) commonest() (top []Blunder) {
	for _, b := range slices.SortedFunc(maps.Values(all), func(a, b *Blunder) int {
		return cmp.Or(len(b.Seats)-len(a.Seats), a.Example.Received.Compare(b.Example.Received), cmp.Compare(a.Example.Digest, b.Example.Digest), cmp.Compare(a.Exercise.ID, b.Exercise.ID))
	})[:min(len(all), blundersShown)] {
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
