package room

import (
	"context"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/stage/player"
)

// playback plays a room's run on this replica, and knows which question's poll is on show. It knows nothing of the store.
type playback struct {
	ctx     context.Context
	backend *sim.Backend
	content *content.Current

	player   *player.Player  // nil until something has been played
	question *stage.Question // whose poll is on show, or nil
	asked    int             // the frame that asks it
	warning  string          // for the presenter: what of the stored run does not play
}

// start plays a run that has just been chosen.
func (p *playback) start(link player.Link) error {
	link.Class = ""
	if err := p.play(link, player.View{}); err != nil {
		return err
	}
	p.askFrame()
	return nil
}

// play moves the player to a link, by as little as it can.
func (p *playback) play(link player.Link, view player.View) error {
	if p.player == nil || !p.player.Plays(link) {
		opened, err := player.Open(p.ctx, p.backend, link)
		if err != nil {
			return err
		}
		p.close()
		p.player = opened
	} else if err := p.seek(link.Frame); err != nil {
		return err
	}
	return p.player.Do(player.Request{Op: "view", View: view})
}

func (p *playback) seek(frame int) error {
	return p.player.Do(player.Request{Op: "seek", Frame: frame})
}

// move carries out a request. It keeps a poll on show through the frames of what the presenter does during its vote.
func (p *playback) move(req player.Request, shown *presentation) error {
	from := p.player.State().Frame.Index
	if err := p.player.Do(req); err != nil {
		return err
	}
	to := p.player.State().Frame.Index
	afterQuestion := p.question != nil && to > p.asked && req.Op != "undo"
	// Until the answer is revealed, only an action or the slider leads on.
	withinActions := to <= from || req.Op != "seek" && shown.awaitsAnswer(p.question)
	if !afterQuestion || !withinActions {
		p.askFrame()
	}
	return nil
}

// askFrame puts the poll of the player's frame on show, or none if that has no question.
func (p *playback) askFrame() {
	frame := p.player.State().Frame
	p.question, p.asked = frame.Question, frame.Index
}

// notePlace writes where the player stands into a presentation. It is the inverse of restore.
func (p *playback) notePlace(shown *presentation) {
	at := p.player.State()
	shown.Run, shown.View, shown.Question, shown.Asked = at.Address(), at.View, "", 0
	if p.question != nil {
		shown.Question, shown.Asked = p.question.ID, p.asked
		shown.namePoll(p.question)
	}
}

// currentWarning returns what the presenter should know of the run on show, or "".
func (p *playback) currentWarning() string {
	if p.warning != "" {
		return p.warning
	}
	if _, err := p.content.Load().Resolve(paths.Scenario(p.player.State().Scenario, nil), stage.Go); err != nil {
		return "This scenario’s file has a mistake, or has been removed. The class is shown it as it last was."
	}
	return ""
}

func (p *playback) close() {
	if p.player != nil {
		p.player.Close()
		p.player = nil
	}
}
