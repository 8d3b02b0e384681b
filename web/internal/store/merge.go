package store

// merge makes two students one, with the progress, browsers, links and seats of both.
// In a class that both are in, the seat and the name of linked stay.
func merge(tx *transaction, own, linked string) error {
	if err := dropTwinSeats(tx, own, linked); err != nil {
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
	var moved Progress
	if err := moved.load(tx, from); err != nil {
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

// dropTwinSeats takes own out of each class that linked is in too. Where only own has voted, linked gets the vote.
func dropTwinSeats(tx *transaction, own, linked string) error {
	kept, err := tx.seats(linked)
	if err != nil {
		return err
	}
	twins, err := tx.seats(own)
	if err != nil {
		return err
	}
	for _, twin := range twins {
		seat, both := SeatIn(kept, twin.Class)
		if !both {
			continue
		}
		if err := tx.exec(`
			INSERT INTO votes (class, ballot, seat, choice) SELECT class, ballot, $1, choice FROM votes WHERE class = $2 AND seat = $3
			ON CONFLICT DO NOTHING`, seat.Seat, twin.Class, twin.Seat); err != nil {
			return err
		}
		if err := removeSeat(tx, twin.Class, twin.Seat); err != nil {
			return err
		}
	}
	return nil
}
