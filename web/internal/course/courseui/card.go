package courseui

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
	"github.com/acklab/acklab/web/internal/ui"
)

// Card is an exercise in a lesson. What gives its answer away is in Hints and Verdict alone.
type Card struct {
	Page
	Exercise *lessons.Exercise
	Parts    []string // what its form holds
	Hints    []string // those that were asked for
	Verdict  *lessons.Verdict
	Earned   int
	Revision string // of the answer that a request has saved, or ""
}

func (p Page) card(e *lessons.Exercise) Card {
	return Card{Page: p, Exercise: e.In(p.Language), Parts: p.Forms[e.ID].Parts, Verdict: p.Predictions[e.ID]}
}

// passingParts is the visitor's latest answer that passed, as JSON, unless the form holds one that did.
func (c Card) passingParts() string {
	passes := c.Forms[c.Exercise.ID].Passes
	if passes == nil || slices.ContainsFunc(passes, func(a lessons.Answer) bool { return slices.Equal(a.Parts, c.Parts) }) {
		return ""
	}
	text, _ := json.Marshal(passes[0].Parts) // strings always marshal
	return string(text)
}

// passingRun is the address of the visitor's latest run that passed a stage exercise, or "".
func (c Card) passingRun() string {
	form, passes := c.Exercise.Form, c.Forms[c.Exercise.ID].Passes
	if form.OnStage == nil || passes == nil {
		return ""
	}
	workers := sim.Workers{Language: progress.LanguageOfRun(passes[0])}
	options := stage.Options{Exercise: form.OnStage.ID, Workers: workers, Actions: passes[0].Actions}
	return ReplayPath(&lessons.Replay{Scenario: form.Scenario, Options: options, Frame: player.LastFrame})
}

// RenderRegions returns the parts of the card, and of its page, that a request has changed.
func (c Card) RenderRegions(ctx context.Context) (map[string]string, error) {
	regions := ui.Regions{
		"state": cardState(c),
		"dots":  dots(c.Page, c.Exercise.Lesson),
		"xp":    xp(c.Page),
	}
	if c.Hints != nil {
		regions["hints"] = cardHints(c)
	}
	if c.Verdict != nil || c.Exercise.Form.OnStage != nil {
		regions["verdict"] = cardVerdict(c)
	}
	if c.Verdict != nil && progress.HasEditor(c.Exercise) {
		regions["colours"] = cardColours(c)
	}
	return regions.Render(ctx, nil)
}

var kindLabels = map[string]string{
	"choice": "Choose", "sort": "Sort", "predict": "Predict", "blanks": "Fill the blanks", "order": "Order the lines",
	"fix": "Fix the program", "functions": "Write functions", "console": "Repair it", "break": "Break it",
}

func (c Card) part(i int) string {
	if i < len(c.Parts) {
		return c.Parts[i]
	}
	return ""
}

func (c Card) source() string {
	if len(c.Parts) == 1 {
		return c.Parts[0]
	}
	return strings.TrimRight(c.Exercise.Form.Code, "\n")
}

// pieces divides an order's options into those that the program has, and the rest.
func (c Card) pieces() (used, spare []string) {
	spare = slices.Clone(c.Exercise.Form.Options)
	for _, piece := range c.Parts {
		if i := slices.Index(spare, piece); i >= 0 {
			used, spare = append(used, piece), slices.Delete(spare, i, i+1)
		}
	}
	return used, spare
}

// explained reports whether the exercise's explanation may be shown. A prediction has nothing more to hide once it is made.
func (c Card) explained() bool {
	if c.Verdict != nil {
		return c.Verdict.Passed || c.Exercise.Kind == "predict"
	}
	return c.Passed(c.Exercise)
}

// Tone is the class that gives a verdict its colour.
func Tone(v *lessons.Verdict) string {
	switch {
	case v.Passed:
		return "done"
	case v.Undecided():
		return "undecided"
	}
	return "lost"
}

func (c Card) mistake() *sim.SourceError {
	if c.Verdict == nil {
		return nil
	}
	return c.Verdict.Mistake
}

// projectPath is where the card's program is posted to be downloaded, or "".
func (c Card) projectPath() string {
	if form := c.Exercise.Form; c.Exercise.Kind == "fix" && form.Language == stage.Go {
		return stageui.ProjectPath(form.Scenario, form.Workers)
	}
	return ""
}

// momentPath is the address of a verdict's replay. One that fits either language is in the reader's.
func (c Card) momentPath(r lessons.Replay) string {
	r.Options.Workers.Language = cmp.Or(r.Options.Workers.Language, c.Language)
	return ReplayPath(&r)
}

// replays returns the address of a trial's replay, given its name.
func (c Card) replays() func(run string) string {
	return func(run string) string {
		replay := *c.Verdict.Replay
		replay.Options.Trial = run
		return ReplayPath(&replay)
	}
}

// unseenLines leaves out of a verdict's transcript the lines whose replies the form shows already. The last one stays.
func (c Card) unseenLines(t *lessons.Transcript) *lessons.Transcript {
	shown, same := c.Exercise.Form.Transcript.Lines, 0
	for ; same < min(len(shown), len(t.Lines))-1; same++ {
		before, now := shown[same], t.Lines[same]
		if before.Command != now.Command || before.Remark != now.Remark || (before.Reply == nil) != (now.Reply == nil) {
			break
		}
	}
	return &lessons.Transcript{Lines: t.Lines[same:], Replay: t.Replay}
}
