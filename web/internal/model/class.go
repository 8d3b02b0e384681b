package model

import (
	"slices"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Class is a group of students.
type Class struct {
	ID, Name string
	Code     string // "" while nobody may join
	Students int
}

// Member is a student in one class.
type Member struct {
	Class, ClassName string
	Seat             string // identifies the student within the class
	Name             string
	Offer            string // the address of a run that they have offered for the projector, or ""
}

// FoldName returns a name without the differences of letter case, which do not tell two students apart.
func FoldName(name string) string { return norm.NFC.String(cases.Fold().String(norm.NFD.String(name))) }

// SeatIn finds the one of a student's seats that is in a class.
func SeatIn(seats []Member, class string) (seat Member, found bool) {
	if i := slices.IndexFunc(seats, func(m Member) bool { return m.Class == class }); i >= 0 {
		return seats[i], true
	}
	return Member{}, false
}

// Assignment is some lessons that a class should finish by a time.
type Assignment struct {
	Class, ID string
	Title     string
	Lessons   []string // their names
	Due       time.Time
}

// IsLate reports whether a time is past the due date. The whole of its minute is in time.
func (a Assignment) IsLate(t time.Time) bool {
	return !t.Before(a.Due.Truncate(time.Minute).Add(time.Minute))
}

// RosterEntry is a student in the list of a class.
type RosterEntry struct {
	Seat, Name string
	Revision   Revision
}

// Revision tells whether a student's attempts may have changed: they have not while it stays the same.
type Revision struct {
	Student string
	Number  int64
}

// AttemptSummary is what a gradebook needs of an attempt by a student of its class.
type AttemptSummary struct {
	Seat, Exercise string
	Digest         string // of its answer
	Answer         string // "" unless it is wrong and short
	Times, XP      int
	PassedAtFirst  bool
	Received       time.Time
}
