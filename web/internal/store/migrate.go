package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/acklab/acklab/web/internal/model"
)

// versionTable is where goose lists the migrations that have run.
const versionTable = "acklab_migrations"

//go:embed migrations/*.sql
var embedded embed.FS

// goMigrations do what SQL cannot.
func goMigrations() []*goose.Migration {
	return []*goose.Migration{
		goose.NewGoMigration(4, &goose.GoFunc{RunTx: foldNames}, nil),
		goose.NewGoMigration(5, &goose.GoFunc{RunTx: separateStudentRuns}, nil),
	}
}

func migrate(ctx context.Context, dialect goose.Dialect, db *sql.DB, options ...goose.ProviderOption) error {
	files, _ := fs.Sub(embedded, "migrations") // the name is valid
	options = append(options, goose.WithDisableGlobalRegistry(true), goose.WithTableName(versionTable), goose.WithGoMigrations(goMigrations()...))
	provider, err := goose.NewProvider(dialect, db, files, options...)
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// refuseNewer only reads. The database must have versionTable.
func refuseNewer(ctx context.Context, db *sql.DB, name string) error {
	files, _ := fs.Glob(embedded, "migrations/*.sql") // the pattern is valid
	known := len(files) + len(goMigrations())
	var version int
	err := db.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM "+versionTable).Scan(&version)
	if version > known {
		return fmt.Errorf("%s is from a newer acklab (its format is %d, and this one knows up to %d), and was not changed; upgrade acklab", name, version, known)
	}
	return err
}

// foldNames fills in members.folded. Two students whose names then match both keep their seats.
func foldNames(ctx context.Context, sqlTx *sql.Tx) error {
	tx := &transaction{ctx: ctx, tx: sqlTx}
	var members []seatName
	if err := list(tx, &members, seatNameFields, "SELECT class, seat, name FROM members"); err != nil {
		return err
	}
	for _, m := range members {
		if err := tx.exec("UPDATE members SET folded = $1 WHERE class = $2 AND seat = $3", model.FoldName(m.name), m.class, m.seat); err != nil {
			return err
		}
	}
	return nil
}

type seatName struct{ class, seat, name string }

func seatNameFields(m *seatName) []any { return []any{&m.class, &m.seat, &m.name} }
