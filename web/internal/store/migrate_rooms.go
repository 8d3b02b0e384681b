package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
)

// separateStudentRuns is migration 5. It gives a student's run columns of its own, where
// the room had that run in place of the lecture, with the student's name as "whose".
func separateStudentRuns(ctx context.Context, sqlTx *sql.Tx) error {
	tx := &transaction{ctx: ctx, tx: sqlTx}
	for _, column := range []string{
		"student_run  TEXT   NOT NULL DEFAULT ''", // JSON, or '' while the lecture is on show
		"student_seat TEXT   NOT NULL DEFAULT ''",
		"departures   BIGINT NOT NULL DEFAULT 0",
	} {
		if err := tx.exec("ALTER TABLE classes ADD COLUMN " + column); err != nil {
			return err
		}
	}
	var rooms []classRoom
	if err := list(tx, &rooms, classRoomFields, "SELECT id, room FROM classes"); err != nil {
		return err
	}
	for _, room := range rooms {
		if err := separateStudentRun(tx, room); err != nil {
			return err
		}
	}
	return nil
}

type classRoom struct{ class, state string }

func classRoomFields(r *classRoom) []any { return []any{&r.class, &r.state} }

func separateStudentRun(tx *transaction, room classRoom) error {
	var fields map[string]any
	_ = json.Unmarshal([]byte(room.state), &fields) // a room that cannot be read starts afresh
	name, _ := fields["whose"].(string)
	if name == "" {
		return nil
	}
	var seat string
	err := tx.scan("SELECT seat FROM members WHERE class = $1 AND name = $2", []any{room.class, name}, &seat)
	if errors.Is(err, ErrGone) {
		// The student has left, and so their run goes too.
		return tx.exec("UPDATE classes SET room = '{}', ballot = '', choices = 0 WHERE id = $1", room.class)
	}
	if err != nil {
		return err
	}
	delete(fields, "whose")
	fields["named"] = true
	run, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return tx.exec("UPDATE classes SET room = '{}', student_run = $1, student_seat = $2 WHERE id = $3", string(run), seat, room.class)
}
