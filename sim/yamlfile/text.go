// Package yamlfile reads the files that people write for acklab, and reports each mistake with its
// place and its likely fix. Scenarios and lessons share it. It is not promised to other programs.
//
// To keep their callers short, its functions panic with an [*Error], which [Catch] turns into a result.
package yamlfile

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes in a file.
const MaxSize = 1 << 20

// Pos is a place in a file. Line and Col count from 1.
type Pos struct {
	File      string
	Line, Col int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Error is a mistake. Its Pos is zero if what has it came from no file.
type Error struct {
	Pos Pos
	Msg string
}

func (e *Error) Error() string {
	if e.Pos.Line == 0 {
		return e.Msg
	}
	return e.Pos.String() + ": " + e.Msg
}

// Fail panics with a mistake at p.
func (p Pos) Fail(format string, args ...any) { panic(&Error{p, fmt.Sprintf(format, args...)}) }

// Catch stores in err the [*Error] that its function panics with. It must be deferred.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}

var lineEnd = regexp.MustCompile(`[ \t]*(\r\n?|\n)`)

// Decode undoes what editors add: UTF-16, a byte order mark, CR, and spaces at the ends of lines.
func Decode(data []byte) string {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what cannot be decoded is replaced
	return lineEnd.ReplaceAllString(string(data), "\n")
}

// Lines splits the text of a file, which must be UTF-8.
func Lines(file, text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			Pos{file, i + 1, 1}.Fail("this line is not UTF-8; save the file as UTF-8")
		}
	}
	return lines
}
