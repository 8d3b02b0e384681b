package room

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

// poll is how far the vote on one question has got. Its zero value is the first round, open.
type poll struct {
	Round int        `json:"round,omitempty"`
	Phase view.Phase `json:"phase,omitempty"`
}

// following is the phase to which a clicker leads from each.
var following = map[view.Phase]view.Phase{view.Open: view.Closed, view.Closed: view.Shown, view.Shown: view.Revealed}

// namePoll gives a question, which may be nil, a poll of its own. It reports false if there was no need.
// The name stays the same when the run is rewound, and changes when a scenario is presented anew.
func (p *presentation) namePoll(q *stage.Question) bool {
	if q == nil || p.PollNames[q.ID] != "" {
		return false
	}
	hash := func(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.Showing+"\n"+text))) }
	// A room that was stored without PollNames has its polls and votes under the hash of their text.
	name := hash(q.Text)
	if slices.Contains(slices.Collect(maps.Values(p.PollNames)), name) {
		name = hash(q.ID)
	}
	if p.PollNames == nil {
		p.PollNames = map[string]string{}
	}
	p.PollNames[q.ID] = name
	return true
}

func (p *presentation) pollOn(q *stage.Question) poll { return p.Polls[p.PollNames[q.ID]] }

func (p *presentation) ballot(q *stage.Question, round int) string {
	return fmt.Sprintf("%s-%d", p.PollNames[q.ID], round)
}

// openBallot returns the ballot in which students may vote on a question, which may be nil, or else "" and 0.
func (p *presentation) openBallot(q *stage.Question) (ballot string, choices int) {
	if q == nil || p.pollOn(q).Phase != view.Open {
		return "", 0
	}
	return p.ballot(q, p.pollOn(q).Round), len(q.Choices)
}

// awaitsAnswer reports whether a question, which may be nil, has yet to be revealed.
func (p *presentation) awaitsAnswer(q *stage.Question) bool {
	return q != nil && p.pollOn(q).Phase != view.Revealed
}

// conduct moves the vote on a question.
func (p *presentation) conduct(q *stage.Question, op string) error {
	if q == nil {
		return problem.Invalid("there is no question here")
	}
	vote := p.pollOn(q)
	switch {
	case op == "step":
		vote.Phase = following[vote.Phase]
	case op == "close" && vote.Phase == view.Open:
		vote.Phase = view.Closed
	case op == "show" && vote.Phase != view.Revealed:
		vote.Phase = view.Shown
	case op == "again" && vote.Phase != view.Open:
		vote = poll{Round: vote.Round + 1}
	case op == "reveal":
		vote.Phase = view.Revealed
	}
	if p.Polls == nil {
		p.Polls = map[string]poll{}
	}
	p.Polls[p.PollNames[q.ID]] = vote
	return nil
}

// publicPoll returns the vote on a question as everyone may see it.
func (r *Room) publicPoll(q *stage.Question) (public *view.Poll, err error) {
	shown := r.state.onShow()
	vote := shown.pollOn(q)
	public = &view.Poll{Question: q, Ballot: shown.ballot(q, vote.Round), Round: vote.Round, Phase: vote.Phase}
	if vote.Phase == view.Shown || vote.Phase == view.Revealed {
		public.Tally, err = r.store.Tally(r.ctx, r.class, public.Ballot, len(q.Choices))
	}
	if err == nil && public.Tally != nil && vote.Round > 0 {
		public.Before, err = r.store.Tally(r.ctx, r.class, shown.ballot(q, vote.Round-1), len(q.Choices))
	}
	return public, err
}
