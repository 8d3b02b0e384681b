package store

import (
	"context"
	"slices"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Member is a student in one class.
type Member struct {
	Class, ClassName string
	Seat, Name       string
	Offer            string // the address of a run that they have offered for the projector, or ""
}

const selectMembers = "SELECT class, classes.name, seat, members.name, offer FROM members JOIN classes ON id = class "

func (m *Member) columns() []any { return []any{&m.Class, &m.ClassName, &m.Seat, &m.Name, &m.Offer} }

// Fold returns a name without the differences of letter case, which do not tell two students apart.
func Fold(name string) string { return norm.NFC.String(cases.Fold().String(norm.NFD.String(name))) }

// SeatIn finds the one of a student's seats that is in a class.
func SeatIn(seats []Member, class string) (seat Member, found bool) {
	if i := slices.IndexFunc(seats, func(m Member) bool { return m.Class == class }); i >= 0 {
		return seats[i], true
	}
	return Member{}, false
}

// Join gives a browser's user a seat in a class. If the browser's student is in any class under
// another name, the user is taken to be someone else, and the browser gets a new student. Only
// if they say that they are the same person does that student join, or take the new name.
func (s *Store) Join(ctx context.Context, class string, b Browser, name string, said Identity) error {
	return s.writeAlone(ctx, func(tx *transaction) error {
		if err := tx.changeClass(class); err != nil {
			return err
		}
		student, err := tx.student(b)
		if err != nil {
			return err
		}
		seats, err := tx.seats(student)
		if err != nil {
			return err
		}
		hasName := func(m Member) bool { return Fold(m.Name) == Fold(name) }
		if seat, seated := SeatIn(seats, class); seated {
			if hasName(seat) && (said != SamePerson || seat.Name == name) {
				return nil
			}
			seats = []Member{seat}
		}
		if said == SomeoneElse || said == Unsaid && seats != nil && !slices.ContainsFunc(seats, hasName) {
			student = ""
		}
		if student == "" {
			if student, err = tx.newStudent(b); err != nil {
				return err
			}
		}
		return takeSeat(tx, class, student, name)
	})
}

// takeSeat renames a student who has a seat already.
func takeSeat(tx *transaction, class, student, name string) error {
	var taken bool
	if err := tx.scan("SELECT count(*) > 0 FROM members WHERE class = $1 AND folded = $2 AND student <> $3", []any{class, Fold(name), student}, &taken); err != nil {
		return err
	}
	if taken {
		return ErrNameTaken
	}
	return tx.exec(`
		INSERT INTO members (class, seat, student, name, folded) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (student, class) DO UPDATE SET name = excluded.name, folded = excluded.folded`, class, newID(), student, name, Fold(name))
}

// RemoveMember takes a student out of a class, with their votes.
func (s *Store) RemoveMember(ctx context.Context, class, seat string) error {
	return s.write(ctx, class, func(tx *transaction) error { return removeSeat(tx, class, seat) })
}

func removeSeat(tx *transaction, class, seat string) error {
	if err := tx.changeClass(class); err != nil {
		return err
	}
	if err := forgetSeat(tx, class, seat); err != nil {
		return err
	}
	return tx.change(ErrGone, "DELETE FROM members WHERE class = $1 AND seat = $2", class, seat)
}

// Member returns the student in a seat.
func (s *Store) Member(ctx context.Context, class, seat string) (Member, error) {
	return fetchOne[Member](ctx, s, selectMembers+"WHERE class = $1 AND seat = $2", class, seat)
}

const newestClassFirst = " ORDER BY created_at DESC, id"

// Seats lists the places of a browser's student, in the newest class first.
func (s *Store) Seats(ctx context.Context, b Browser) ([]Member, error) {
	return fetch[Member](ctx, s, selectMembers+"WHERE student = "+studentOf+newestClassFirst, b.digest())
}

func (t *transaction) seats(student string) (seats []Member, err error) {
	err = list(t, &seats, selectMembers+"WHERE student = $1"+newestClassFirst, student)
	return seats, err
}

// Offer keeps the address of a student's run, for their instructor to present.
func (s *Store) Offer(ctx context.Context, class string, b Browser, address string) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		return tx.change(ErrNotMember, "UPDATE members SET offer = $2, offered_at = $3 WHERE class = $4 AND student = "+studentOf, b.digest(), address, time.Now(), class)
	})
}

// Offers lists the students who have most lately offered a run.
func (s *Store) Offers(ctx context.Context, class string, most int) ([]Member, error) {
	return fetch[Member](ctx, s, selectMembers+"WHERE class = $1 AND offer <> '' ORDER BY offered_at DESC, seat LIMIT $2", class, most)
}
