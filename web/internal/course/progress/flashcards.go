package progress

import (
	"slices"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/model"
)

const day = 24 * time.Hour

// intervals is how long a card rests at each step.
var intervals = []time.Duration{10 * time.Minute, day, 3 * day, 7 * day, 16 * day, 35 * day, 90 * day}

// Rating is how well a student says that they knew a card.
type Rating string

// The ratings.
const (
	Again Rating = "again" // back to the first step
	Good  Rating = "good"  // one step on
	Easy  Rating = "easy"  // two steps on
)

// Ratings are in the order of their buttons.
var Ratings = []Rating{Again, Good, Easy}

// Due returns the cards to show now: those whose rest is over, longest overdue first, and then the
// new ones of each lesson that has been started. With a lesson, it returns that lesson's alone, started or not.
func (s *Standing) Due(only *lessons.Lesson, now time.Time) []*lessons.Term {
	var again, fresh []*lessons.Term
	for _, term := range s.Course.Terms() {
		switch card, seen := s.cards[term.ID]; {
		case only != nil && term.Lesson != only:
		case seen && !card.Due.After(now):
			again = append(again, term)
		case !seen && (only != nil || s.Started(term.Lesson)):
			fresh = append(fresh, term)
		}
	}
	slices.SortStableFunc(again, func(a, b *lessons.Term) int { return s.cards[a.ID].Due.Compare(s.cards[b.ID].Due) })
	return append(again, fresh...)
}

// NextDue returns how long it is until a resting card is due, or 0 if none rests.
func (s *Standing) NextDue(now time.Time) (wait time.Duration) {
	for _, term := range s.Course.Terms() {
		if left := s.cards[term.ID].Due.Sub(now); left > 0 && (wait == 0 || left < wait) {
			wait = left
		}
	}
	return wait
}

// Rate returns a card as a rating leaves it. One that is not due stays as it is, so a repeated request counts once.
func (s *Standing) Rate(term *lessons.Term, rating Rating, now time.Time) model.Flashcard {
	card := s.cards[term.ID]
	if card.Due.After(now) {
		return card
	}
	step := 0
	if rating != Again {
		step = min(card.Step+slices.Index(Ratings, rating), len(intervals)-1)
	}
	return model.Flashcard{Term: term.ID, Step: step, Due: now.Add(intervals[step]), Rated: now}
}
