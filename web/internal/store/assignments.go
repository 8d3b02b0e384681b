package store

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/acklab/acklab/web/internal/model"
)

// Assignments keeps those of every class.
type Assignments struct{ db *database }

const selectAssignments = "SELECT class, id, title, lessons, due_at FROM assignments "

func assignmentFields(a *model.Assignment) []any {
	return []any{&a.Class, &a.ID, &a.Title, jsonList{&a.Lessons}, millis{&a.Due}}
}

// Save replaces the assignment that has the same ID, or adds one if the ID is "", and returns its ID.
// A new one that is just like one that the class has, as from a double click, is that one.
func (s Assignments) Save(ctx context.Context, a model.Assignment) (id string, err error) {
	lessons, _ := json.Marshal(a.Lessons) // strings always marshal
	id = a.ID
	err = s.db.writeClass(ctx, a.Class, func(tx *transaction) error {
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

// Delete leaves the students' work as it is.
func (s Assignments) Delete(ctx context.Context, class, id string) error {
	return s.db.writeClass(ctx, class, func(tx *transaction) error {
		return tx.change(ErrGone, "DELETE FROM assignments WHERE class = $1 AND id = $2", class, id)
	})
}

// List lists a class's, soonest due first.
func (s Assignments) List(ctx context.Context, class string) ([]model.Assignment, error) {
	return fetch(ctx, s.db, assignmentFields, selectAssignments+"WHERE class = $1 ORDER BY due_at, id", class)
}

// Get returns the one with an ID.
func (s Assignments) Get(ctx context.Context, class, id string) (model.Assignment, error) {
	return fetchOne(ctx, s.db, assignmentFields, selectAssignments+"WHERE class = $1 AND id = $2", class, id)
}
