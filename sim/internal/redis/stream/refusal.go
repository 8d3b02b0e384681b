package stream

import (
	"fmt"

	"github.com/acklab/acklab/sim/internal/redis/command"
)

// refusal is the text of an error reply.
type refusal string

func (r refusal) Error() string { return string(r) }

// refusef formats a refusal, making the words that it quotes fit on its line.
func refusef(format string, args ...any) error {
	for i, arg := range args {
		if word, ok := arg.(string); ok {
			args[i] = command.Quotable(word)
		}
	}
	return refusal(fmt.Sprintf(format, args...))
}

const (
	errWrongType  = refusal("WRONGTYPE Operation against a key holding the wrong kind of value")
	errSyntax     = refusal("ERR syntax error")
	errNotInteger = refusal("ERR value is not an integer or out of range")
)

// integerOr reads an integer, or gives the refusal.
func integerOr(s string, otherwise refusal) (int64, error) {
	n, ok := command.Int(s)
	if !ok {
		return 0, otherwise
	}
	return n, nil
}

// atLeast reads an integer and refuses one below least with tooSmall.
func atLeast(least int64, s string, tooSmall refusal) (int64, error) {
	n, err := integerOr(s, errNotInteger)
	if err == nil && n < least {
		return 0, tooSmall
	}
	return n, err
}
