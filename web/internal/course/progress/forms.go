package progress

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/model"
)

// Form is what a student has left in an exercise, in one language.
type Form struct {
	Parts  []string         // what its fields last held, or nil
	Passes []lessons.Answer // the newest first; those given on a stage are in either language
}

// FormOf finds an exercise's form among a student's latest progress.
func FormOf(latest model.Progress, e *lessons.Exercise, language string) (form Form) {
	shown := e.In(language)
	newestFirst := func(a, b model.Attempt) int { return b.Last.Compare(a.Last) }
	for _, a := range slices.SortedStableFunc(slices.Values(latest.Attempts), newestFirst) {
		var answer lessons.Answer
		if a.Exercise != e.ID || json.Unmarshal([]byte(a.Answer), &answer) != nil || e.For(answer) != shown {
			continue
		}
		if len(form.Parts) == 0 {
			form.Parts = answer.Parts
		}
		if a.XP > 0 {
			form.Passes = append(form.Passes, answer)
		}
	}
	// A saved program stands even before a later attempt, which may have come from the other language's editor.
	var program *model.Program
	for _, p := range latest.Programs {
		if p.Exercise == e.ID && e.In(p.Language) == shown && (program == nil || !p.Saved.Before(program.Saved)) {
			form.Parts, program = []string{p.Source}, &p
		}
	}
	return form
}

// Revision tells one content of a form from any other. A page sends it with an answer, to say what that replaces.
func Revision(parts []string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// LanguageOfRun returns the language in which an answer was given on a stage.
func LanguageOfRun(answer lessons.Answer) string { return cmp.Or(answer.Language, stage.Python) }
