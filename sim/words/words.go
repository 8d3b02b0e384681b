// Package words turns what the engine knows, which is values, into sentences. Each sentence is whole and
// in one place, and names its parts. The package is for acklab itself, and is not promised to other programs.
package words

import (
	"fmt"
	"strings"
)

// say fills in a sentence. parts has the name and then the value of each {name} in it.
// A value is never searched for names, so a visitor's text stays as it is.
func say(sentence string, parts ...any) string {
	var b strings.Builder
	b.Grow(2 * len(sentence))
	for {
		before, rest, found := strings.Cut(sentence, "{")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		var name string
		name, sentence, _ = strings.Cut(rest, "}")
		b.WriteString(part(name, parts))
	}
}

func part(name string, parts []any) string {
	for i := 0; i+1 < len(parts); i += 2 {
		if parts[i] != name {
			continue
		}
		if text, ok := parts[i+1].(string); ok {
			return text
		}
		return fmt.Sprint(parts[i+1])
	}
	panic("words: the sentence has no part called " + name)
}
