// Package program is what the world knows of a program, in either language. A program
// never touches Redis or a clock: it yields requests and is resumed with replies.
package program

import (
	"fmt"
	"go/scanner"
	"go/token"
	"hash/fnv"
	"regexp"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Language is that of a program's text.
type Language = string

// The languages.
const (
	Go     Language = "go"
	Python Language = "python"
)

var goFunction = regexp.MustCompile(`(?m)^func [\w(].*\{$`)

// LanguageOf says that a text is Go if, after any comments, it starts with `package`. So is one
// that has lost that line and declares a function, so that it gets Go's words for the mistake.
func LanguageOf(source string) Language {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	_, first, _ := s.Scan()
	_, second, _ := s.Scan()
	if first == token.PACKAGE && second == token.IDENT || goFunction.MatchString(source) {
		return Go
	}
	return Python
}

// Code is a compiled program, which any number of processes may share.
type Code struct {
	// RequestLines are those with a command, work or a call of the database, in order.
	RequestLines []int
	Works        bool // it calls work
	// Start prepares a process, which first runs on Resume.
	Start func(Env) Process
	// Release, unless it is nil, frees at once what the garbage collector would free late. No process may run after it.
	Release func()
}

// Env is what a process is started with.
type Env struct {
	Me string
	// A value in Vars is a string, or a []any or map[string]any of such values.
	Vars map[string]any
	// Now reads the virtual clock, in Unix milliseconds.
	Now func() int64
}

// Process is one run of a program.
type Process interface {
	// Resume answers the last request and runs to the next. It reports false when the program has ended.
	Resume(reply resp.Value) (Request, bool)
	// Err says why Resume reported false: nil, a Failure, or an *Error.
	Err() error
	// Fingerprint sums up where the process has stopped, and its variables, with times of day left out.
	// If it is the same twice, and the process gets the same replies, then it is going round in a loop.
	Fingerprint() uint64
	// Stop ends the process where it is.
	Stop()
}

// Ended returns a process that ends with an error before it asks for anything.
func Ended(err error) Process { return ended{err} }

type ended struct{ err error }

func (ended) Resume(resp.Value) (Request, bool) { return Request{}, false }
func (e ended) Err() error                      { return e.err }
func (ended) Fingerprint() uint64               { return 0 }
func (ended) Stop()                             {}

var timestamp = regexp.MustCompile(`\d{10,}(\.\d+)?|\d\.\d+e\+(09|12)`)

// Fingerprint sums up the description of a process. It leaves out what looks like a time of day, in seconds or a smaller unit.
func Fingerprint(state string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(timestamp.ReplaceAllLiteralString(state, "")))
	return hash.Sum64()
}

// Error is a mistake in a program. Line and Col count from 1 in its source.
type Error struct {
	Line, Col int
	Msg       string
	More      []Error // the other mistakes that the compiler found
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Msg) }

// Failure ends a program that has no mistake in it: an error reply or a lost connection that it did not handle, or an error that it gave up with.
type Failure string

func (e Failure) Error() string { return string(e) }
