// Package store keeps progress and classes in SQLite or PostgreSQL. A write has reached the disk when it returns.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"
)

// versionTable is where goose lists the migrations that have run.
const versionTable = "acklab_migrations"

//go:embed migrations/*.sql
var embedded embed.FS

// Store is safe for concurrent use. Its SQL is what both databases have in common.
type Store struct {
	writer, reader *sql.DB
	shared         bool // it is PostgreSQL, which other replicas may be using too
	explain        func(error) cause
	replica        string // marks this store's own notifications
	watchers       watchers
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

// Check reports whether the database answers.
func (s *Store) Check(ctx context.Context) error {
	return s.read(ctx, func(tx *transaction) error { return tx.scan("SELECT count(*) FROM instructor", nil, new(int)) })
}

func migrate(ctx context.Context, dialect goose.Dialect, db *sql.DB, options ...goose.ProviderOption) error {
	migrations, _ := fs.Sub(embedded, "migrations") // the name is valid
	provider, err := goose.NewProvider(dialect, db, migrations, append(options, goose.WithDisableGlobalRegistry(true), goose.WithTableName(versionTable))...)
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// refuseNewer only reads. The database must have versionTable.
func refuseNewer(ctx context.Context, db *sql.DB, name string) error {
	known, _ := fs.Glob(embedded, "migrations/*.sql") // the pattern is valid
	var version int
	err := db.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM "+versionTable).Scan(&version)
	if version > len(known) {
		return fmt.Errorf("%s is from a newer acklab (its format is %d, and this one knows up to %d), and was not changed; upgrade acklab", name, version, len(known))
	}
	return err
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }
