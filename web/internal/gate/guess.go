package gate

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Limits on wrong join codes.
const (
	ownGuesses = 5
	guessEvery = 10 * time.Second

	// Someone who guesses can drop their cookie. So when the whole server has had too many wrong
	// codes, every code takes longer, right or wrong. That slows them, and shuts nobody out.
	allGuesses          = 100
	allGuessesPerSecond = 2
	slowGuess           = 2 * time.Second
)

// Guess calls try, unless the visitor has been wrong too often. Its error is wrong if it guessed wrong.
func (p *Pass) Guess(ctx context.Context, wrong error, try func() error) error {
	if p.guesses.Tokens() < 1 {
		return tooMany(fmt.Sprintf("that was %d wrong codes; wait %v, and try again", ownGuesses, guessEvery))
	}
	if p.gate.guesses.Tokens() < 1 {
		select {
		case <-time.After(slowGuess):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	err := try()
	if errors.Is(err, wrong) {
		p.guesses.Reserve()
		// The debt is bounded, so that the delay ends soon after the guessing does.
		if p.gate.guesses.Tokens() > -allGuesses {
			p.gate.guesses.Reserve()
		}
	}
	return err
}
