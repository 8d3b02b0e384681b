// Package words turns what the engine knows, which is values, into sentences. Each sentence is whole and
// in one place, and names its parts. The engine's errors have theirs in package reason.
// Neither package is promised to other programs.
package words

import "github.com/acklab/acklab/sim/words/internal/fill"

// say fills in a sentence. parts has the name and then the value of each {name} in it.
func say(sentence string, parts ...any) string { return fill.In(sentence, parts) }
