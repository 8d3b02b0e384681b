package room

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sort"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/stage/player"
)

// restore plays as much of the stored run as still plays, since its scenario may have been edited or
// removed. found is false if another scenario has to stand in. It fails only while nothing can be played.
func (p *playback) restore(shown *presentation) (found bool, err error) {
	p.warning = ""
	link, cause := p.resolve(shown.Run)
	if cause == nil {
		cause = p.play(link, shown.View)
	}
	if cause == nil {
		return true, p.findQuestion(shown)
	}
	if isTemporary(cause) {
		return false, cause
	}
	why := problem.Report(p.ctx, cause).Message

	if link.Scenario != nil {
		leftOut, err := p.playPart(link, shown)
		if err == nil {
			p.warning = fmt.Sprintf("The scenario has changed, so this is shown without %s: %s.", leftOut, why)
			return true, p.findQuestion(shown)
		}
		if isTemporary(err) {
			return false, err
		}
	}
	p.warning = fmt.Sprintf("What was on show cannot be played: %s. Mend its file, or choose another under Present….", why)
	return false, p.playFallback()
}

// isTemporary reports whether an error says nothing about the run: Redis is away, say, or the server is busy.
func isTemporary(err error) bool {
	return problem.Is(err, http.StatusServiceUnavailable) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// resolve keeps the scenario that is playing if its file has gone, as it does while it has a typo.
func (p *playback) resolve(address string) (player.Link, error) {
	link, err := p.content.Load().Resolve(address, stage.Go)
	if link.Scenario != nil || !problem.Is(err, http.StatusNotFound) || p.player == nil {
		return link, err
	}
	playing := p.player.State()
	if path, _, _ := strings.Cut(address, "?"); path != paths.Scenario(playing.Scenario, playing.Exercise) {
		return link, err
	}
	link.Scenario, link.Exercise = playing.Scenario, playing.Exercise
	return link, nil
}

// playPart plays a link with as many of its first actions as it can, or else
// the scenario's own script. It returns what it has left out, in words.
func (p *playback) playPart(link player.Link, shown *presentation) (leftOut string, err error) {
	actions := link.Actions
	playFirst := func(n int) error {
		link.Actions = append([]stage.Action(nil), actions[:n]...)
		return p.play(link, shown.View)
	}
	script := player.Link{Scenario: link.Scenario, Workers: sim.Workers{Language: link.Workers.Language}}
	lostExercise := link.Exercise == nil && strings.Contains(shown.Run, "/exercises/")
	if lostExercise {
		return "its exercise", p.play(script, shown.View)
	}
	if len(actions) == 0 || playFirst(0) != nil {
		return "its program, its fault and its actions", p.play(script, shown.View)
	}
	// All of them together have failed already.
	good := sort.Search(len(actions)-1, func(i int) bool { return playFirst(i+1) != nil })
	leftOut = "its last action"
	if dropped := len(actions) - good; dropped > 1 {
		leftOut = fmt.Sprintf("its last %d actions", dropped)
	}
	return leftOut, playFirst(good)
}

// playFallback plays what a new class is shown, or an empty Redis if even that fails.
func (p *playback) playFallback() error {
	link, err := p.content.Load().Resolve("", stage.Go)
	if err == nil {
		err = p.start(link)
	}
	if err != nil {
		err = p.start(player.Link{Scenario: player.Scratch})
	}
	return err
}

// findQuestion puts back the poll that was on show. An edit may have moved its question to another frame.
func (p *playback) findQuestion(shown *presentation) error {
	isTheOne := func() bool { return p.question != nil && p.question.ID == shown.Question }
	p.askFrame()
	if shown.Question == "" || isTheOne() {
		return nil
	}
	at := p.player.State()
	candidates := []int{shown.Asked}
	for i, summary := range at.Outline {
		if summary.Mark == "question" {
			candidates = append(candidates, i)
		}
	}
	for _, frame := range candidates {
		if err := p.seek(frame); err != nil {
			return err
		}
		p.askFrame()
		if !isTheOne() {
			continue
		}
		if frame == shown.Asked && p.warning == "" {
			return p.seek(at.Frame.Index) // past the actions that were taken during the vote
		}
		return nil
	}
	// The question has been reworded, or removed.
	err := p.seek(shown.Asked)
	p.askFrame()
	return err
}
