package room

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"

	"github.com/acklab/acklab/sim"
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

// pollName stays the same when the run is rewound, and changes when a scenario is presented anew.
func (s *state) pollName(q *sim.Question) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.Showing+"\n"+q.Text)))
}

func (s *state) ballot(q *sim.Question, round int) string {
	return fmt.Sprintf("%s-%d", s.pollName(q), round)
}

// conduct moves the vote on a question.
func (s *state) conduct(q *sim.Question, op string) error {
	if q == nil {
		return problem.Invalid("there is no question here")
	}
	p := s.Polls[s.pollName(q)]
	switch {
	case op == "step":
		p.Phase = following[p.Phase]
	case op == "close" && p.Phase == view.Open:
		p.Phase = view.Closed
	case op == "show" && p.Phase != view.Revealed:
		p.Phase = view.Shown
	case op == "again" && p.Phase != view.Open:
		p = poll{Round: p.Round + 1}
	case op == "reveal":
		p.Phase = view.Revealed
	}
	polls := map[string]poll{}
	maps.Copy(polls, s.Polls)
	polls[s.pollName(q)] = p
	s.Polls = polls
	return nil
}

// pollOn returns the vote on a question as everyone may see it.
func (r *Room) pollOn(ctx context.Context, q *sim.Question) (shown *view.Poll, err error) {
	p := r.state.Polls[r.state.pollName(q)]
	shown = &view.Poll{Ballot: r.state.ballot(q, p.Round), Round: p.Round, Phase: p.Phase}
	if p.Phase == view.Shown || p.Phase == view.Revealed {
		shown.Tally, err = r.store.Tally(ctx, r.class, shown.Ballot, len(q.Choices))
	}
	if err == nil && shown.Tally != nil && p.Round > 0 {
		shown.Before, err = r.store.Tally(ctx, r.class, r.state.ballot(q, p.Round-1), len(q.Choices))
	}
	return shown, err
}
