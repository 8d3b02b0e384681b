package classroomui

import "github.com/acklab/acklab/sim/stage"

// Phase is how far a vote has got.
type Phase string

// The phases, in order.
const (
	Open     Phase = ""
	Closed   Phase = "closed"
	Shown    Phase = "shown"
	Revealed Phase = "revealed"
)

// Poll is one round of the vote on a question.
type Poll struct {
	Question *stage.Question
	Ballot   string
	Round    int // from 0
	Phase    Phase
	// The votes for each choice, in this round and the one before. Both are nil until they are shown.
	Tally, Before []int
}

func (p *Poll) kicker() string {
	switch {
	case p.Phase == Open && p.Round > 0:
		return "Vote again"
	case p.Phase == Open:
		return "Vote"
	case p.Phase == Closed:
		return "Vote closed"
	}
	return "Results"
}

// share is a choice's part of the votes, in percent.
func share(tally []int, choice int) int {
	total := 0
	for _, votes := range tally {
		total += votes
	}
	return (200*tally[choice] + total) / max(2*total, 1)
}
