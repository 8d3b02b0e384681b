package room

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/classroom/classroomui"
	"github.com/acklab/acklab/web/internal/problem"
)

// poll is how far the vote on one question has got. Its zero value is the first round, open.
type poll struct {
	Round int               `json:"round,omitempty"`
	Phase classroomui.Phase `json:"phase,omitempty"`
}

// nextPhase is the phase to which a clicker leads from each.
var nextPhase = map[classroomui.Phase]classroomui.Phase{classroomui.Open: classroomui.Closed, classroomui.Closed: classroomui.Shown, classroomui.Shown: classroomui.Revealed}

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
	if q == nil || p.pollOn(q).Phase != classroomui.Open {
		return "", 0
	}
	return p.ballot(q, p.pollOn(q).Round), len(q.Choices)
}

// awaitsAnswer reports whether a question, which may be nil, has yet to be revealed.
func (p *presentation) awaitsAnswer(q *stage.Question) bool {
	return q != nil && p.pollOn(q).Phase != classroomui.Revealed
}

// conduct moves the vote on a question.
func (p *presentation) conduct(q *stage.Question, op string) error {
	if q == nil {
		return problem.Invalid("there is no question here")
	}
	vote := p.pollOn(q)
	switch {
	case op == "step":
		vote.Phase = nextPhase[vote.Phase]
	case op == "close" && vote.Phase == classroomui.Open:
		vote.Phase = classroomui.Closed
	case op == "show" && vote.Phase != classroomui.Revealed:
		vote.Phase = classroomui.Shown
	case op == "again" && vote.Phase != classroomui.Open:
		vote = poll{Round: vote.Round + 1}
	case op == "reveal":
		vote.Phase = classroomui.Revealed
	}
	if p.Polls == nil {
		p.Polls = map[string]poll{}
	}
	p.Polls[p.PollNames[q.ID]] = vote
	return nil
}

// publicPoll returns the vote on a question as everyone may see it.
func (r *Room) publicPoll(q *stage.Question) (public *classroomui.Poll, err error) {
	shown := r.state.onShow()
	vote := shown.pollOn(q)
	public = &classroomui.Poll{Question: q, Ballot: shown.ballot(q, vote.Round), Round: vote.Round, Phase: vote.Phase}
	if vote.Phase == classroomui.Shown || vote.Phase == classroomui.Revealed {
		public.Tally, err = r.store.Votes.Tally(r.ctx, r.class, public.Ballot, len(q.Choices))
	}
	if err == nil && public.Tally != nil && vote.Round > 0 {
		public.Before, err = r.store.Votes.Tally(r.ctx, r.class, shown.ballot(q, vote.Round-1), len(q.Choices))
	}
	return public, err
}
