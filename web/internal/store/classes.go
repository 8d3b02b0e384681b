package store

import (
	"context"
	"errors"
	"time"
)

// Class is a group of students.
type Class struct {
	ID, Name string
	Code     string // "" while nobody may join
	Students int
}

const selectClasses = "SELECT id, name, coalesce(code, ''), (SELECT count(*) FROM members WHERE class = id) FROM classes "

func (c *Class) columns() []any { return []any{&c.ID, &c.Name, &c.Code, &c.Students} }

// Member is a student in one class.
type Member struct {
	Class, ClassName string
	Seat, Name       string
	Offer            string // the address of a run that they have offered for the projector, or ""
}

const selectMembers = "SELECT class, classes.name, seat, members.name, offer FROM members JOIN classes ON id = class "

func (m *Member) columns() []any { return []any{&m.Class, &m.ClassName, &m.Seat, &m.Name, &m.Offer} }

// CreateClass returns the new class's ID.
func (s *Store) CreateClass(ctx context.Context, name, code string) (id string, err error) {
	id = newID()
	return id, s.write(ctx, id, func(tx *transaction) error {
		return tx.exec("INSERT INTO classes (id, name, code, created_at) VALUES ($1, $2, $3, $4)", id, name, code, time.Now())
	})
}

// Classes lists them all, newest first.
func (s *Store) Classes(ctx context.Context) ([]Class, error) {
	return fetch[Class](ctx, s, selectClasses+"ORDER BY created_at DESC, id")
}

// Class returns the one with an ID.
func (s *Store) Class(ctx context.Context, id string) (Class, error) {
	return fetchOne[Class](ctx, s, selectClasses+"WHERE id = $1", id)
}

// ClassWithCode returns the one that a code opens.
func (s *Store) ClassWithCode(ctx context.Context, code string) (Class, error) {
	return fetchOne[Class](ctx, s, selectClasses+"WHERE code = $1", code)
}

// SetCode replaces a class's code. With "" nobody can join.
func (s *Store) SetCode(ctx context.Context, class, code string) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		return tx.exec("UPDATE classes SET code = nullif($1, '') WHERE id = $2", code, class)
	})
}

// DeleteClass leaves its students' progress as it is.
func (s *Store) DeleteClass(ctx context.Context, class string) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		return errors.Join(deleteFrom(tx, "class", class, "members", "votes", "assignments"), deleteFrom(tx, "id", class, "classes"))
	})
}

func deleteFrom(tx *transaction, column, value string, tables ...string) error {
	for _, table := range tables {
		if err := tx.exec("DELETE FROM "+table+" WHERE "+column+" = $1", value); err != nil {
			return err
		}
	}
	return nil
}

// Join gives a visitor a seat in a class. One who has a seat keeps it, under the new name.
func (s *Store) Join(ctx context.Context, class string, v Visitor, name string) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		var taken bool
		if err := tx.scan("SELECT count(*) > 0 FROM members WHERE class = $1 AND name = $2 AND visitor <> $3", []any{class, name, v}, &taken); err != nil {
			return err
		} else if taken {
			return ErrNameTaken
		}
		return tx.exec(`
			INSERT INTO members (class, seat, visitor, name) VALUES ($1, $2, $3, $4)
			ON CONFLICT (visitor, class) DO UPDATE SET name = excluded.name`, class, newID(), v, name)
	})
}

// RemoveMember takes a student out of a class, with their votes.
func (s *Store) RemoveMember(ctx context.Context, class, seat string) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		if err := tx.exec("DELETE FROM votes WHERE class = $1 AND seat = $2", class, seat); err != nil {
			return err
		}
		return tx.change(ErrGone, "DELETE FROM members WHERE class = $1 AND seat = $2", class, seat)
	})
}

// Members lists a class's students, in no order.
func (s *Store) Members(ctx context.Context, class string) ([]Member, error) {
	return fetch[Member](ctx, s, selectMembers+"WHERE class = $1", class)
}

// Member returns the student in a seat.
func (s *Store) Member(ctx context.Context, class, seat string) (Member, error) {
	return fetchOne[Member](ctx, s, selectMembers+"WHERE class = $1 AND seat = $2", class, seat)
}

// Seats lists a visitor's places, in the newest class first.
func (s *Store) Seats(ctx context.Context, v Visitor) ([]Member, error) {
	return fetch[Member](ctx, s, selectMembers+"WHERE visitor = $1 ORDER BY created_at DESC, id", v)
}

// Offer keeps the address of a student's run, for their instructor to present.
func (s *Store) Offer(ctx context.Context, class string, v Visitor, address string) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		return tx.change(ErrNotMember, "UPDATE members SET offer = $1, offered_at = $2 WHERE class = $3 AND visitor = $4", address, time.Now(), class, v)
	})
}

// Offers lists the students who have most lately offered a run.
func (s *Store) Offers(ctx context.Context, class string, most int) ([]Member, error) {
	return fetch[Member](ctx, s, selectMembers+"WHERE class = $1 AND offer <> '' ORDER BY offered_at DESC, seat LIMIT $2", class, most)
}
