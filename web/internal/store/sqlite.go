package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// fileName is the database's in its folder.
const fileName = "acklab.db"

const sqliteReaders = 4

// openSQLite opens the database in a folder, or with "" one in memory.
func openSQLite(ctx context.Context, dir string) (*database, error) {
	if dir == "" {
		writer, err := openSQLiteWriter(ctx, ":memory:")
		if err != nil {
			return nil, err
		}
		// A second connection to memory would be a second database.
		return &database{writer: writer, reader: writer, explain: sqliteCause}, nil
	}
	file, err := filepath.Abs(filepath.Join(dir, fileName))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(dir, 0o700), vet(ctx, file)); err != nil {
		return nil, err
	}
	writer, err := openSQLiteWriter(ctx, address(file, "_txlock=immediate&_pragma=journal_mode(wal)&_pragma=synchronous(full)&_pragma=secure_delete(on)"))
	if err != nil {
		return nil, err
	}
	reader, err := sql.Open("sqlite", address(file, "mode=ro"))
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	reader.SetMaxOpenConns(sqliteReaders)
	reader.SetMaxIdleConns(sqliteReaders)
	return &database{writer: writer, reader: reader, explain: sqliteCause}, nil
}

// openSQLiteWriter returns the one connection that writes, with the database made or upgraded.
func openSQLiteWriter(ctx context.Context, name string) (*sql.DB, error) {
	writer, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	if err = migrate(ctx, goose.DialectSQLite3, writer); err == nil {
		// SQLite opens a file that it may not write as read-only, and says nothing until a write.
		_, err = writer.ExecContext(ctx, "DELETE FROM cards WHERE false")
	}
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return writer, nil
}

func address(file, options string) string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(10000)&" + options}).String()
}

// vet refuses a database that this version must not touch. It only reads.
func vet(ctx context.Context, file string) error {
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := sql.Open("sqlite", address(file, "mode=ro"))
	if err != nil {
		return err
	}
	defer db.Close()
	var tables, ours int
	switch err := db.QueryRowContext(ctx, "SELECT count(*), count(*) FILTER (WHERE name = $1) FROM sqlite_schema", versionTable).Scan(&tables, &ours); {
	case err != nil, tables == 0:
		return err
	case ours == 0:
		return errors.New(fileName + " is some other program's database, and was not changed")
	}
	return refuseNewer(ctx, db, fileName)
}

func sqliteCause(err error) cause {
	var refusal *sqlite.Error
	if !errors.As(err, &refusal) {
		return cause{}
	}
	const primary = 0xff
	switch refusal.Code() & primary {
	case sqlite3.SQLITE_FULL:
		return diskFull
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		return cause{http.StatusInsufficientStorage, "the server's disk or its database is read-only"}
	case sqlite3.SQLITE_CANTOPEN:
		return cause{http.StatusInsufficientStorage, "the database cannot be opened; its folder may be read-only"}
	case sqlite3.SQLITE_IOERR:
		return cause{http.StatusInsufficientStorage, "the server's disk cannot be written; it may be full or read-only"}
	case sqlite3.SQLITE_BUSY:
		return locked
	case sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT:
		return cause{http.StatusInternalServerError, fileName + " is damaged, or is not a database"}
	}
	return cause{}
}
