// Package store keeps progress and classes in SQLite or PostgreSQL. A write has reached the disk when it returns.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
)

// Store is safe for concurrent use. Its SQL is what both databases have in common.
type Store struct {
	writer, reader *sql.DB
	shared         bool // it is PostgreSQL, which other replicas may be using too
	explain        func(error) cause
	replica        string // marks this store's own notifications
	watchers       watchers
	scrubber       scrubber
	health         health
	writeFailed    atomic.Bool // since the last probe
	stop           func()
}

// Open makes or upgrades the database at a PostgreSQL URL, or with "" the one in a folder. With neither, it is in memory.
func Open(ctx context.Context, url, dir string) (*Store, error) {
	if url != "" {
		return openPostgres(ctx, url)
	}
	s, err := openSQLite(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", dir, cmp.Or(sqliteCause(err).words, err.Error()))
	}
	return s, nil
}

// Close ends the store's use of its database.
func (s *Store) Close() error {
	if s.stop != nil {
		s.stop()
	}
	return errors.Join(s.reader.Close(), s.writer.Close())
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

const secretLength = 26 // letters of base 32, which is 130 bits

// NewSecret returns one for a cookie or a link.
func NewSecret() string { return strings.ToLower(rand.Text()[:secretLength]) }

func newID() string { return strings.ToLower(rand.Text()[:12]) }
