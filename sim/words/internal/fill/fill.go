// Package fill puts named parts into a sentence.
package fill

import (
	"fmt"
	"strings"
)

// In fills in a sentence. parts has the name and then the value of each {name} in it.
// A value is never searched for names, so a visitor's text stays as it is.
func In(sentence string, parts []any) string {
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
