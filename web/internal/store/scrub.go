package store

import (
	"context"
	"database/sql"
	"time"
)

// scrubRest is how many times as long as a scrub took the next one waits. Saves wait for
// a scrub, so this bounds their share of the time however often someone deletes.
const scrubRest = 20

// scrubber lets one scrub run at a time.
type scrubber struct {
	turn chan struct{} // holds a value during a scrub
	next time.Time     // when the next may start
}

// Scrub wipes out what SQLite's files still hold of deleted students, if that is owed. SQLite zeroes
// a deleted row, but not the copies that it left when it moved the row between pages, nor those in
// its write-ahead log. So this rewrites the database. PostgreSQL sees to its own files.
// The end of ctx ends only the wait for an earlier scrub; this one is then still owed.
func (s *Store) Scrub(ctx context.Context) error {
	if s.db.shared {
		return nil
	}
	select {
	case s.scrubber.turn <- struct{}{}:
		defer func() { <-s.scrubber.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	var owed bool
	if err := s.db.read(ctx, func(tx *transaction) error { return tx.scan("SELECT count(*) > 0 FROM scrubs", nil, &owed) }); !owed {
		return err
	}
	select {
	case <-time.After(time.Until(s.scrubber.next)):
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx = context.WithoutCancel(ctx)
	// This is the only connection that writes, so nobody is deleted meanwhile.
	conn, err := s.db.writer.Conn(ctx)
	if err != nil {
		return s.db.failure(err)
	}
	defer conn.Close()
	start := time.Now()
	err = rewrite(ctx, conn)
	s.scrubber.next = time.Now().Add(scrubRest * time.Since(start))
	return s.db.failure(err)
}

func rewrite(ctx context.Context, conn *sql.Conn) error {
	if _, err := conn.ExecContext(ctx, "VACUUM"); err != nil {
		return err
	}
	var blocked bool
	if err := conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, new(int), new(int)); err != nil {
		return err
	}
	if blocked {
		return locked.problem(nil)
	}
	_, err := conn.ExecContext(ctx, "DELETE FROM scrubs")
	return err
}
