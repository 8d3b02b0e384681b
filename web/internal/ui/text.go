package ui

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/acklab/acklab/web/internal/problem"
)

// Key identifies an element from one frame to the next, whatever its parts hold.
func Key(parts ...any) string {
	h := fnv.New64a()
	for _, part := range parts {
		text, ok := part.(string)
		if !ok {
			text = fmt.Sprint(part)
		}
		h.Write(append([]byte(text), 0))
	}
	return "k" + strconv.FormatUint(h.Sum64(), 36)
}

// Clip shortens text to about that many bytes.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for most > 0 && !utf8.RuneStart(text[most]) {
		most--
	}
	return text[:most] + "…"
}

// ClipName shortens a name to about that many bytes. It cuts the middle, since names often differ only at their ends.
func ClipName(name string, most int) string {
	if len(name) <= most {
		return name
	}
	tail := len(name) - most/3
	for tail < len(name) && !utf8.RuneStart(name[tail]) {
		tail++
	}
	return Clip(name, most-most/3) + name[tail:]
}

// Count writes a number with its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// Capitalise puts the first letter in upper case.
func Capitalise(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// ErrorText is what a visitor may be told of an error, as a sentence without its full stop.
func ErrorText(err error) string { return Capitalise(problem.Of(err).Message) }
