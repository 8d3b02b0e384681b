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

// sameClick is how long a second request for a class with the same name means the same class, as from a double click.
const sameClick = 10 * time.Second

// CreateClass returns the new class's ID.
func (s *Store) CreateClass(ctx context.Context, name, code string) (id string, err error) {
	err = s.write(ctx, "classes", func(tx *transaction) error {
		err := tx.scan("SELECT id FROM classes WHERE name = $1 AND created_at > $2", []any{name, time.Now().Add(-sameClick)}, &id)
		if !errors.Is(err, ErrGone) {
			return err
		}
		id = newID()
		return tx.exec("INSERT INTO classes (id, name, code, created_at) VALUES ($1, $2, $3, $4)", id, name, code, time.Now())
	})
	return id, err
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
