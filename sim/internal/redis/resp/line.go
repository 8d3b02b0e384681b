package resp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The control characters that have a letter after a backslash, and those letters.
const (
	controls       = "\n\r\t\b\a"
	controlLetters = "nrtba"
)

// Split cuts a command line into arguments by redis-cli's quoting rules.
// They are copies, so that keeping one does not keep the whole line.
func Split(line string) ([]string, error) {
	var args []string
	for {
		line = strings.TrimLeft(line, spaces)
		if line == "" {
			return args, nil
		}
		end := strings.IndexAny(line, spaces+`"'`)
		if end < 0 {
			return append(args, strings.Clone(line)), nil
		}
		arg := line[:end]
		line = line[end:]
		if line[0] == '"' || line[0] == '\'' {
			quoted, rest, err := unquote(line)
			if err != nil {
				return nil, err
			}
			arg, line = arg+quoted, rest
		}
		args = append(args, strings.Clone(arg))
	}
}

const spaces = " \t\r\n\v\f"

// unquote reads the quoted text that s starts with.
func unquote(s string) (text, rest string, err error) {
	mark := s[0]
	var b []byte
	for i := 1; i < len(s); i++ {
		c := s[i]
		switch {
		case c == mark:
			if i+1 < len(s) && !strings.Contains(spaces, s[i+1:i+2]) {
				return "", "", errors.New("a closing quote must be followed by a space")
			}
			return string(b), s[i+1:], nil
		case c == '\\' && i+1 < len(s) && (mark == '"' || s[i+1] == mark):
			var size int
			c, size = unescape(s[i+1:])
			i += size
		}
		b = append(b, c)
	}
	return "", "", fmt.Errorf("the quote %c is never closed", mark)
}

// unescape returns the byte meant by the text after a backslash, and how much of s it took.
func unescape(s string) (c byte, size int) {
	if s[0] == 'x' && len(s) >= 3 {
		if n, err := strconv.ParseUint(s[1:3], 16, 8); err == nil {
			return byte(n), 3
		}
	}
	if i := strings.IndexByte(controlLetters, s[0]); i >= 0 {
		return controls[i], 1
	}
	return s[0], 1
}

// Join is the inverse of Split.
func Join(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if !bare(arg) {
			words[i] = quote(arg)
		}
	}
	return strings.Join(words, " ")
}

func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch control := strings.IndexRune(controls, r); {
		case r == '"' || r == '\\':
			b.WriteString(`\` + s[:1])
		case control >= 0:
			b.WriteString(`\` + controlLetters[control:control+1])
		case unicode.IsPrint(r) && r != utf8.RuneError:
			b.WriteRune(r)
		default:
			for _, c := range []byte(s[:size]) {
				fmt.Fprintf(&b, `\x%02x`, c)
			}
		}
		s = s[size:]
	}
	b.WriteByte('"')
	return b.String()
}
