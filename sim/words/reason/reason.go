// Package reason lists the reasons that the engine gives for a refusal, a crash, a stop or a failed expectation.
// The engine returns one as a value, with its named parts, and the sentence is only here.
package reason

import "github.com/acklab/acklab/sim/words/internal/fill"

// Reason is a sentence, which may have {named} parts. One with no parts is an error as it is.
type Reason string

func (r Reason) Error() string { return string(r) }

// With returns the reason as an error. parts has the name and then the value of each of its parts.
// [errors.Is] matches the error with r, and with any part that is an error.
func (r Reason) With(parts ...any) error { return &given{r, parts} }

// Say returns the sentence itself, for a field that is shown as it is. parts is as for With.
func (r Reason) Say(parts ...any) string { return fill.In(string(r), parts) }

type given struct {
	reason Reason
	parts  []any
}

func (g *given) Error() string { return fill.In(string(g.reason), g.parts) }

func (g *given) Unwrap() []error {
	wrapped := []error{g.reason}
	for _, part := range g.parts {
		if err, ok := part.(error); ok {
			wrapped = append(wrapped, err)
		}
	}
	return wrapped
}
