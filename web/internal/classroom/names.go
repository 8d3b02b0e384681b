package classroom

import (
	"crypto/rand"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/acklab/acklab/web/internal/problem"
)

const maxName = 80 // characters

// cleanName tidies the name of a student, a class or an assignment, in any script. what says which it is.
func cleanName(what, typed string) (string, error) {
	// Marks of direction come with pasted text, and could turn a name's neighbours round. Joiners stay, since Persian and emoji need them.
	name := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff' || r == '\u200b' {
			return -1
		}
		return r
	}, typed)
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	switch {
	case !utf8.ValidString(typed) || strings.ContainsFunc(name, unicode.IsControl):
		return "", problem.Invalid("%s has a character that cannot be shown; type it afresh", what)
	case !strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) }):
		return "", problem.Invalid("%s is empty", what)
	case utf8.RuneCountInString(name) > maxName:
		return "", problem.Invalid("%s has %d characters, and the most is %d", what, utf8.RuneCountInString(name), maxName)
	}
	return name, nil
}

// A join code has 32⁸ values. Its letters leave out I, O, 0 and 1, which look alike from the back row.
const (
	codeLetters = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	codeLength  = 8
)

func newCode() string {
	code := make([]byte, codeLength)
	rand.Read(code)
	for i, b := range code {
		code[i] = codeLetters[int(b)%len(codeLetters)]
	}
	return string(code)
}

// cleanCode forgives the case, width, spaces and dashes of a code as it was typed.
func cleanCode(typed string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, norm.NFKC.String(typed))
}
