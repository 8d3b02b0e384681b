package store

import (
	"context"
	"errors"
	"time"

	"github.com/acklab/acklab/web/internal/model"
)

// Classes keeps the classes, and their join codes.
type Classes struct{ db *database }

const selectClasses = "SELECT id, name, coalesce(code, ''), (SELECT count(*) FROM members WHERE class = id) FROM classes "

func classFields(c *model.Class) []any { return []any{&c.ID, &c.Name, &c.Code, &c.Students} }

// sameClick is how long a second request for a class with the same name means the same class, as from a double click.
const sameClick = 10 * time.Second

// Create returns the new class's ID.
func (s Classes) Create(ctx context.Context, name, code string) (id string, err error) {
	err = s.db.write(ctx, "classes", func(tx *transaction) error {
		err := tx.scan("SELECT id FROM classes WHERE name = $1 AND created_at > $2", []any{name, time.Now().Add(-sameClick)}, &id)
		if !errors.Is(err, ErrGone) {
			return err
		}
		id = newID()
		return tx.exec("INSERT INTO classes (id, name, code, created_at) VALUES ($1, $2, $3, $4)", id, name, code, time.Now())
	})
	return id, err
}

// List lists them all, newest first.
func (s Classes) List(ctx context.Context) ([]model.Class, error) {
	return fetch(ctx, s.db, classFields, selectClasses+"ORDER BY created_at DESC, id")
}

// Get returns the one with an ID.
func (s Classes) Get(ctx context.Context, id string) (model.Class, error) {
	return fetchOne(ctx, s.db, classFields, selectClasses+"WHERE id = $1", id)
}

// WithCode returns the one that a code opens.
func (s Classes) WithCode(ctx context.Context, code string) (model.Class, error) {
	return fetchOne(ctx, s.db, classFields, selectClasses+"WHERE code = $1", code)
}

// SetCode replaces a class's code. With "" nobody can join.
func (s Classes) SetCode(ctx context.Context, class, code string) error {
	return s.db.writeClass(ctx, class, func(tx *transaction) error {
		return tx.exec("UPDATE classes SET code = nullif($1, '') WHERE id = $2", code, class)
	})
}

// Delete leaves its students' progress as it is.
func (s Classes) Delete(ctx context.Context, class string) error {
	return s.db.writeClass(ctx, class, func(tx *transaction) error {
		return errors.Join(deleteFrom(tx, "class", class, "members", "votes", "assignments"), deleteFrom(tx, "id", class, "classes"))
	})
}
