// Package model has the plain records of students and classes. The store reads and writes them,
// and templates draw them. It knows no database, so a package that imports it links no driver.
package model

import "time"

// The most that is kept for one student, in different answers and in their bytes. A first pass is kept in any case.
const (
	MaxAttempts    = 10_000
	MaxAnswerBytes = 32 << 20
)

// Progress is all that is kept of a student's work, or a part of it. Each list is oldest first.
type Progress struct {
	Attempts   []Attempt
	Programs   []Program
	Flashcards []Flashcard
}

// Attempt is one answer to an exercise, however often it was given.
type Attempt struct {
	Exercise    string
	Answer      string // JSON
	Times       int    // that it was given
	First, Last time.Time
	Received    time.Time // by this server, which is later than First if it was imported

	XP            int  // 0 unless it passes
	PassedAtFirst bool // when this server first graded it
	Version       Version
	Layout        string // of the form that it was given in, or "" if that does not matter
}

// KeepsPass reports whether an attempt stays passed under a version of its exercise, whatever that
// would say of it. Only the instructor's own change takes a pass away, and never a new release.
func (a Attempt) KeepsPass(under Version) bool { return a.XP > 0 && a.Version.Own == under.Own }

// Version identifies an exercise as it was when an answer was graded. The zero Version is
// that of an answer which could not be graded, or was stored before versions were.
type Version struct {
	Own     string // of what the instructor wrote, or "" if all is built in
	BuiltIn string // of the rest
}

// OutdatedAttempt is one that was last graded under another version of its exercise.
type OutdatedAttempt struct {
	Attempt
	Student string
}

// Program is the latest text in an exercise's editor, in one language.
type Program struct {
	Exercise, Source string
	Language         string
	Saved            time.Time
}

// Flashcard is how well a term is known.
type Flashcard struct {
	Term       string
	Step       int
	Due, Rated time.Time
}

// Summary is what every page needs of a student. It has no answers, so it is small.
type Summary struct {
	Results     []Result // oldest first
	Flashcards  []Flashcard
	Seats       []Member     // in the newest class first
	Assignments []Assignment // of those classes, soonest due first
}

// Result sums up a student's attempts at one exercise.
type Result struct {
	Exercise      string
	XP            int       // 0 unless one passes
	PassedAt      time.Time // when this server first had an answer that passes
	PassedAtFirst bool      // one passed when it was first graded
}

// Identity is what a browser's user says of the student whom the browser is attached to.
type Identity int

// What they can say.
const (
	Unsaid Identity = iota
	SamePerson
	SomeoneElse
)
