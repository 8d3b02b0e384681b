package command

import (
	"strconv"
	"strings"
)

// Upper returns a command name or an option in upper case. Like Redis it folds
// ASCII only, so that "ſet" is not SET.
func Upper(word string) string {
	var folded []byte
	for i := range len(word) {
		if c := word[i]; 'a' <= c && c <= 'z' {
			if folded == nil {
				folded = []byte(word)
			}
			folded[i] = c - 'a' + 'A'
		}
	}
	if folded == nil {
		return word
	}
	return string(folded)
}

// Option returns word as Redis matches it against options: in upper case, and
// only up to a NUL byte.
func Option(word string) string {
	word, _, _ = strings.Cut(word, "\x00")
	return Upper(word)
}

// Int parses an integer as Redis does: no plus sign, spaces or leading zeros.
func Int(word string) (int64, bool) {
	digits := strings.TrimPrefix(word, "-")
	if word != "0" && (digits == "" || digits[0] < '1' || digits[0] > '9') {
		return 0, false
	}
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

// Quotable returns word as Redis repeats it in an error: on one line, and only
// up to a NUL byte.
func Quotable(word string) string {
	word, _, _ = strings.Cut(word, "\x00")
	return lineBreaks.Replace(word)
}

var lineBreaks = strings.NewReplacer("\r", " ", "\n", " ")

func excerpt(word string, limit int) string { return Quotable(word[:min(len(word), limit)]) }

// Unsigned reads a part of a stream ID, or a cursor. It is laxer than Int: it takes leading space and
// zeros, and a sign. A negative number is refused if spelt canonically, and otherwise wraps round, as in C.
func Unsigned(s string) (uint64, bool) {
	if n, ok := Int(s); ok {
		return uint64(n), n >= 0
	}
	s = strings.TrimLeft(Option(s), " \t\n\v\f\r")
	if digits, negative := strings.CutPrefix(s, "-"); negative {
		n, err := strconv.ParseUint(digits, 10, 64)
		return -n, err == nil
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(s, "+"), 10, 64)
	return n, err == nil
}
