// Package player keeps one visitor's place in a run, and moves it.
package player

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
)

// Player has a live run that stands at the frame on show, so that the backend
// holds just what the page draws. Going back replays. When a method fails the
// Player keeps its place, and the next call takes the run up again.
type Player struct {
	ctx     context.Context
	backend *sim.Backend
	exerciseState

	link    Link       // at frame 0
	query   url.Values // of link
	outline outline
	frame   stage.Frame
	taken   []stage.Action // before frame

	runner runner // all else is for one goroutine

	view    View
	history stage.History

	answers map[string]int // by the ID of their question
}

// Open returns a Player at a link's frame. Close it when done.
func Open(ctx context.Context, backend *sim.Backend, at Link) (*Player, error) {
	if at.Workers.Source != "" {
		backend = nil
	}
	p := &Player{ctx: ctx, backend: backend, link: at, exerciseState: exerciseState{exercise: at.Exercise}, answers: map[string]int{}}
	p.link.Frame = 0
	p.runner.mu.Lock()
	defer p.runner.mu.Unlock()
	if err := p.setActions(at.Actions); err != nil {
		return nil, problem.FromEngine(err)
	}
	if err := p.seek(at.Frame); err != nil {
		return nil, problem.FromEngine(err)
	}
	return p, nil
}

// Close removes the run's sandbox. Any later call makes another, by replay.
func (p *Player) Close() {
	p.runner.mu.Lock()
	defer p.runner.mu.Unlock()
	p.runner.close()
}

// State returns what to draw.
func (p *Player) State() *State {
	s := p.state()
	s.Link, s.Backend, s.Frame, s.Outline, s.Query = p.link, p.backend.String(), p.frame, p.outline, maps.Clone(p.query)
	s.View, s.History, s.Answer = p.view, p.history, p.choice()
	if p.frame.Index > 0 {
		s.Query.Set("at", strconv.Itoa(p.frame.Index))
	}
	return s
}

// choice is the one made at the frame's question, or -1.
func (p *Player) choice() int {
	if q := p.frame.Question; q != nil {
		if choice, ok := p.answers[q.ID]; ok && choice < len(q.Choices) {
			return choice
		}
	}
	return -1
}

func (p *Player) held() bool { return p.frame.Question != nil && p.choice() < 0 }

// Plays reports whether a link is to some frame of the Player's run.
func (p *Player) Plays(l Link) bool {
	l.Frame = 0
	return l.Scenario == p.link.Scenario && l.Exercise == p.link.Exercise && maps.EqualFunc(l.Query(), p.query, slices.Equal)
}

// Taken returns the actions that led to the frame on show.
func (p *Player) Taken() []stage.Action { return p.taken }

// setActions makes actions the run's own, if the whole run can be played with them.
func (p *Player) setActions(actions []stage.Action) error {
	if err := checkSize(actions); err != nil {
		return err
	}
	link := p.link
	link.Actions = actions
	frames, err := outlineOf(p.ctx, link)
	if err == nil {
		p.link, p.query, p.outline = link, link.Query(), frames
	}
	return err
}

// seek goes to a frame, or to the last if there are fewer.
func (p *Player) seek(frame int) error {
	err := p.runner.advance(max(frame, 0), p.start)
	if err == nil {
		err = p.readFrame()
	}
	if err != nil {
		p.runner.close()
	}
	return err
}

func (p *Player) start() (*stage.Run, error) {
	opts := p.link.Options(p.backend)
	opts.History = p.view.Diagram
	return stage.Start(p.ctx, p.link.Scenario, opts)
}

// readFrame makes the run's frame the one on show.
func (p *Player) readFrame() error {
	frame, err := p.runner.run.Frame()
	if err != nil {
		return err
	}
	if p.view.Diagram {
		if p.history, err = p.runner.run.History(); err != nil {
			return err
		}
	}
	p.graded = p.graded && frame.Index == p.frame.Index
	p.frame, p.taken = frame, p.runner.run.Taken()
	last := frame.Ended && !frame.Acting && len(p.taken) == len(p.link.Actions)
	p.outline = p.outline.fit(frame.Index, last)
	return nil
}

// Refresh replays the run to where it stands, on a new sandbox.
func (p *Player) Refresh() error {
	p.runner.mu.Lock()
	defer p.runner.mu.Unlock()
	return problem.FromEngine(p.replay())
}

func (p *Player) replay() error {
	p.runner.close()
	return p.seek(p.frame.Index)
}

// setView replays if it has to, since only a run that was started with the diagram has its history.
func (p *Player) setView(view View) error {
	replay := view.Diagram && !p.view.Diagram
	if p.view = view; replay {
		return p.replay()
	}
	return nil
}

// next goes one frame on, unless a question holds it.
func (p *Player) next() error {
	if p.held() {
		return nil
	}
	return p.seek(p.frame.Index + 1)
}

// step is next, but it crosses a stretch of quiet frames in one go.
func (p *Player) step() error {
	if p.held() {
		return nil
	}
	return p.seek(p.outline.stepFrom(p.frame.Index, 1))
}

// act takes a step after the frame on show. Any later actions are dropped.
func (p *Player) act(step map[string]string) error {
	err := p.runner.advance(p.frame.Index, p.start)
	if err == nil {
		err = p.runner.run.Act(step)
	}
	if err == nil {
		err = p.setActions(p.runner.run.Actions())
	}
	if err == nil {
		err = p.readFrame()
	}
	if err != nil {
		p.runner.close()
	}
	return err
}

// undo drops every action, and goes back to where the first was taken.
func (p *Player) undo() error {
	to := p.frame.Index
	if len(p.link.Actions) > 0 {
		to = min(to, p.link.Actions[0].At)
	}
	if err := p.setActions(nil); err != nil {
		return err
	}
	p.runner.close()
	p.frame.Index, p.graded = to, false
	return p.seek(to)
}

// answer records a prediction. The first answer to a question stands.
func (p *Player) answer(choice int) error {
	q := p.frame.Question
	if q == nil || choice < 0 || choice >= len(q.Choices) {
		return problem.Invalid("there is no choice %d here", choice+1)
	}
	if p.held() {
		p.answers[q.ID] = choice
	}
	return nil
}

// Do carries out a request.
func (p *Player) Do(req Request) error {
	p.runner.mu.Lock()
	defer p.runner.mu.Unlock()
	return problem.FromEngine(p.move(req))
}

func (p *Player) move(req Request) error {
	switch req.Op {
	case "next":
		return p.next()
	case "step":
		return p.step()
	case "back":
		return p.seek(p.outline.stepFrom(p.frame.Index, -1))
	case "seek":
		return p.seek(req.Frame)
	case "act":
		return p.act(req.Step)
	case "view":
		return p.setView(req.View)
	case "undo":
		return p.undo()
	case "answer":
		return p.answer(req.Choice)
	case "grade":
		// The verdict is on the state that the action under way leads to.
		for p.exercise != nil && p.frame.Acting {
			if err := p.step(); err != nil {
				return err
			}
		}
	}
	return p.do(req, p.frame.Goal, func() (stage.Verdict, error) {
		opts := p.link.Options(p.backend)
		opts.Actions = p.taken
		return stage.Grade(p.ctx, p.link.Scenario, opts)
	})
}
