package store

import "github.com/acklab/acklab/web/internal/model"

// merge makes two students one, with the progress, browsers, links and seats of both.
// In a class that both are in, the seat and the name of linked stay.
func merge(tx *transaction, own, linked string) error {
	if err := dropDuplicateSeats(tx, own, linked); err != nil {
		return err
	}
	// Every other write waits for a merge, so it is the smaller one's rows that move.
	var from string
	if err := tx.scan("SELECT id FROM students WHERE id IN ($1, $2) ORDER BY attempts, id LIMIT 1", []any{own, linked}, &from); err != nil {
		return err
	}
	into := own
	if from == own {
		into = linked
	}
	var moved model.Progress
	if err := loadProgress(tx, from, &moved); err != nil {
		return err
	}
	if _, err := add(tx, into, moved, timesOfTwoBrowsers); err != nil {
		return err
	}
	for _, table := range []string{"browsers", "links", "members"} {
		if err := tx.exec("UPDATE "+table+" SET student = $1 WHERE student = $2", into, from); err != nil {
			return err
		}
	}
	return deleteStudent(tx, from)
}

// dropDuplicateSeats takes own out of each class that linked is in too. Where only own has voted, linked gets the vote.
func dropDuplicateSeats(tx *transaction, own, linked string) error {
	kept, err := tx.seats(linked)
	if err != nil {
		return err
	}
	seats, err := tx.seats(own)
	if err != nil {
		return err
	}
	for _, duplicate := range seats {
		seat, both := model.SeatIn(kept, duplicate.Class)
		if !both {
			continue
		}
		if err := tx.exec(`
			INSERT INTO votes (class, ballot, seat, choice) SELECT class, ballot, $1, choice FROM votes WHERE class = $2 AND seat = $3
			ON CONFLICT DO NOTHING`, seat.Seat, duplicate.Class, duplicate.Seat); err != nil {
			return err
		}
		if err := removeSeat(tx, duplicate.Class, duplicate.Seat); err != nil {
			return err
		}
	}
	return nil
}
