package store

import (
	"context"
	"slices"

	"github.com/acklab/acklab/web/internal/model"
)

// Members keeps which students are in which classes, and under what names.
type Members struct{ db *database }

const selectMembers = "SELECT class, classes.name, seat, members.name, offer FROM members JOIN classes ON id = class "

func memberFields(m *model.Member) []any {
	return []any{&m.Class, &m.ClassName, &m.Seat, &m.Name, &m.Offer}
}

// Join gives a browser's user a seat in a class. If the browser's student is in any class under
// another name, the user is taken to be someone else, and the browser gets a new student. Only
// if they say that they are the same person does that student join, or take the new name.
func (s Members) Join(ctx context.Context, class string, b Browser, name string, said model.Identity) error {
	return s.db.writeAlone(ctx, func(tx *transaction) error {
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
		hasName := func(m model.Member) bool { return model.FoldName(m.Name) == model.FoldName(name) }
		if seat, seated := model.SeatIn(seats, class); seated {
			if hasName(seat) && (said != model.SamePerson || seat.Name == name) {
				return nil
			}
			seats = []model.Member{seat}
		}
		if said == model.SomeoneElse || said == model.Unsaid && seats != nil && !slices.ContainsFunc(seats, hasName) {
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
	if err := tx.scan("SELECT count(*) > 0 FROM members WHERE class = $1 AND folded = $2 AND student <> $3", []any{class, model.FoldName(name), student}, &taken); err != nil {
		return err
	}
	if taken {
		return ErrNameTaken
	}
	return tx.exec(`
		INSERT INTO members (class, seat, student, name, folded) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (student, class) DO UPDATE SET name = excluded.name, folded = excluded.folded`, class, newID(), student, name, model.FoldName(name))
}

// Remove takes a student out of a class, with their votes.
func (s Members) Remove(ctx context.Context, class, seat string) error {
	return s.db.write(ctx, class, func(tx *transaction) error { return removeSeat(tx, class, seat) })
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

// Get returns the student in a seat.
func (s Members) Get(ctx context.Context, class, seat string) (model.Member, error) {
	return fetchOne(ctx, s.db, memberFields, selectMembers+"WHERE class = $1 AND seat = $2", class, seat)
}

const newestClassFirst = " ORDER BY created_at DESC, id"

// SeatsOf lists the places of a browser's student, in the newest class first.
func (s Members) SeatsOf(ctx context.Context, b Browser) ([]model.Member, error) {
	return fetch(ctx, s.db, memberFields, selectMembers+"WHERE student = "+studentOf+newestClassFirst, b.digest())
}

func (t *transaction) seats(student string) (seats []model.Member, err error) {
	err = list(t, &seats, memberFields, selectMembers+"WHERE student = $1"+newestClassFirst, student)
	return seats, err
}
