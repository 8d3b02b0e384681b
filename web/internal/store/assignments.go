package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Assignment is some lessons that a class should finish by a time.
type Assignment struct {
	Class, ID string
	Title     string
	Lessons   Names
	Due       time.Time
}

// Names is a list that is kept as JSON.
type Names []string

// Scan implements [database/sql.Scanner].
func (n *Names) Scan(column any) error { return json.Unmarshal(fmt.Appendf(nil, "%s", column), n) }

const selectAssignments = "SELECT class, id, title, lessons, due_at FROM assignments "

func (a *Assignment) columns() []any {
	return []any{&a.Class, &a.ID, &a.Title, &a.Lessons, millis{&a.Due}}
}

// IsLate reports whether a time is past the due date. The whole of its minute is in time.
func (a Assignment) IsLate(t time.Time) bool {
	return !t.Before(a.Due.Truncate(time.Minute).Add(time.Minute))
}

// SetAssignment replaces the assignment with an ID, or with "" adds one, and returns its ID.
// A new one that is just like one that the class has, as from a double click, is that one.
func (s *Store) SetAssignment(ctx context.Context, a Assignment) (id string, err error) {
	lessons, _ := json.Marshal(a.Lessons) // strings always marshal
	id = a.ID
	err = s.writeClass(ctx, a.Class, func(tx *transaction) error {
		args := []any{a.Class, a.Title, string(lessons), a.Due}
		if id != "" {
			return tx.change(ErrGone, "UPDATE assignments SET title = $2, lessons = $3, due_at = $4 WHERE class = $1 AND id = $5", append(args, id)...)
		}
		if err := tx.scan("SELECT id FROM assignments WHERE class = $1 AND title = $2 AND lessons = $3 AND due_at = $4", args, &id); !errors.Is(err, ErrGone) {
			return err
		}
		id = newID()
		return tx.exec("INSERT INTO assignments (class, title, lessons, due_at, id) VALUES ($1, $2, $3, $4, $5)", append(args, id)...)
	})
	return id, err
}

// DeleteAssignment leaves the students' work as it is.
func (s *Store) DeleteAssignment(ctx context.Context, class, id string) error {
	return s.writeClass(ctx, class, func(tx *transaction) error {
		return tx.change(ErrGone, "DELETE FROM assignments WHERE class = $1 AND id = $2", class, id)
	})
}

// Assignments lists a class's, soonest due first.
func (s *Store) Assignments(ctx context.Context, class string) ([]Assignment, error) {
	return fetch[Assignment](ctx, s, selectAssignments+"WHERE class = $1 ORDER BY due_at, id", class)
}

// Assignment returns the one with an ID.
func (s *Store) Assignment(ctx context.Context, class, id string) (Assignment, error) {
	return fetchOne[Assignment](ctx, s, selectAssignments+"WHERE class = $1 AND id = $2", class, id)
}
