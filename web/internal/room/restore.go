package room

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sort"
	"strings"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

// restore plays as much of the stored run as still plays, since its scenario may have been edited or
// removed. found is false if another scenario has to stand in. It fails only while nothing can be played.
func (r *Room) restore() (found bool, err error) {
	shown := r.state.onShow()
	r.warning = ""
	link, cause := r.resolve(shown.Run)
	if cause == nil {
		cause = r.play(link, shown.View)
	}
	if cause == nil {
		return true, r.findQuestion(shown)
	}
	if isTemporary(cause) {
		return false, cause
	}
	why := problem.Report(r.ctx, cause).Message

	if link.Scenario != nil {
		leftOut, err := r.playPart(link, shown.View)
		if err == nil {
			r.warning = fmt.Sprintf("The scenario has changed, so this is shown without %s: %s.", leftOut, why)
			return true, r.findQuestion(shown)
		}
		if isTemporary(err) {
			return false, err
		}
	}
	r.warning = fmt.Sprintf("What was on show cannot be played: %s. Mend its file, or choose another under Present….", why)
	return false, r.playStandIn()
}

// isTemporary reports whether an error says nothing about the run: Redis is away, say, or the server is busy.
func isTemporary(err error) bool {
	return problem.Is(err, http.StatusServiceUnavailable) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// resolve keeps the scenario that is playing if its file has gone, as it does while it has a typo.
func (r *Room) resolve(address string) (player.Link, error) {
	link, err := r.hall.Resolve(address)
	if link.Scenario != nil || !problem.Is(err, http.StatusNotFound) || r.player == nil {
		return link, err
	}
	playing := r.player.State()
	if path, _, _ := strings.Cut(address, "?"); path != view.Path(playing.Scenario, playing.Exercise) {
		return link, err
	}
	link.Scenario, link.Exercise = playing.Scenario, playing.Exercise
	return link, nil
}

// playPart plays a link with as many of its first actions as it can, or else
// the scenario's own script. It returns what it has left out, in words.
func (r *Room) playPart(link player.Link, v player.View) (leftOut string, err error) {
	actions := link.Actions
	playFirst := func(n int) error {
		link.Actions = append([]stage.Action(nil), actions[:n]...)
		return r.play(link, v)
	}
	lostExercise := link.Exercise == nil && strings.Contains(r.state.onShow().Run, "/exercises/")
	if lostExercise {
		return "its exercise", r.play(player.Link{Scenario: link.Scenario}, v)
	}
	if len(actions) == 0 || playFirst(0) != nil {
		return "its program, its fault and its actions", r.play(player.Link{Scenario: link.Scenario}, v)
	}
	// All of them together have failed already.
	good := sort.Search(len(actions)-1, func(i int) bool { return playFirst(i+1) != nil })
	leftOut = "its last action"
	if dropped := len(actions) - good; dropped > 1 {
		leftOut = fmt.Sprintf("its last %d actions", dropped)
	}
	return leftOut, playFirst(good)
}

// playStandIn plays what a new class is shown, or an empty Redis if even that fails.
func (r *Room) playStandIn() error {
	link, err := r.hall.Resolve("")
	if err == nil {
		err = r.start(link)
	}
	if err != nil {
		err = r.start(player.Link{Scenario: view.Scratch})
	}
	return err
}

// findQuestion puts back the poll that was on show. An edit may have moved its question to another frame.
func (r *Room) findQuestion(shown *presentation) error {
	isTheOne := func() bool { return r.question != nil && r.question.ID == shown.Question }
	if r.askFrame(); shown.Question == "" || isTheOne() {
		return nil
	}
	at := r.player.State()
	candidates := []int{shown.Asked}
	for i, summary := range at.Outline {
		if summary.Mark == "question" {
			candidates = append(candidates, i)
		}
	}
	for _, frame := range candidates {
		if err := r.seek(frame); err != nil {
			return err
		}
		if r.askFrame(); !isTheOne() {
			continue
		}
		if frame == shown.Asked && r.warning == "" {
			return r.seek(at.Frame.Index) // past the actions that were taken during the vote
		}
		return nil
	}
	// The question has been reworded, or removed.
	err := r.seek(shown.Asked)
	r.askFrame()
	return err
}

// play moves the player to a link, by as little as it can.
func (r *Room) play(link player.Link, v player.View) error {
	if r.player == nil || !r.player.Plays(link) {
		p, err := player.Open(r.ctx, r.hall.Backend, link)
		if err != nil {
			return err
		}
		r.dropPlayer()
		r.player = p
	} else if err := r.seek(link.Frame); err != nil {
		return err
	}
	return r.player.Do(player.Request{Op: "view", View: v})
}

func (r *Room) seek(frame int) error { return r.player.Do(player.Request{Op: "seek", Frame: frame}) }

func (r *Room) dropPlayer() {
	if r.player != nil {
		r.player.Close()
		r.player = nil
	}
}
