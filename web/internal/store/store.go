// Package store keeps progress and classes in SQLite or PostgreSQL. A write has reached the disk when it returns.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// Store has one part for each kind of record. It is safe for concurrent use, and so are
// its parts, which may be copied. Its SQL is what both databases have in common.
type Store struct {
	Students    Students
	Progress    Progress
	Instructor  Instructor
	Classes     Classes
	Members     Members
	Assignments Assignments
	Gradebook   Gradebook
	Rooms       Rooms
	Votes       Votes

	db       *database
	scrubber scrubber
	health   health
}

// Open makes or upgrades the database at a PostgreSQL URL, or with "" the one in a folder. With neither, it is in memory.
func Open(ctx context.Context, url, dir string) (*Store, error) {
	db, err := openDatabase(ctx, url, dir)
	if err != nil {
		return nil, err
	}
	return &Store{
		Students: Students{db}, Progress: Progress{db}, Instructor: Instructor{db},
		Classes: Classes{db}, Members: Members{db}, Assignments: Assignments{db}, Gradebook: Gradebook{db},
		Rooms: Rooms{db}, Votes: Votes{db},
		db: db, scrubber: scrubber{turn: make(chan struct{}, 1)},
	}, nil
}

func openDatabase(ctx context.Context, url, dir string) (*database, error) {
	if url != "" {
		return openPostgres(ctx, url)
	}
	db, err := openSQLite(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", dir, cmp.Or(sqliteCause(err).words, err.Error()))
	}
	return db, nil
}

// Close ends the store's use of its database.
func (s *Store) Close() error { return s.db.close() }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

const secretLength = 26 // letters of base 32, which is 130 bits

// NewSecret returns one for a cookie or a link.
func NewSecret() string { return strings.ToLower(rand.Text()[:secretLength]) }

func newID() string { return strings.ToLower(rand.Text()[:12]) }
