package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
)

// patience bounds a transaction, so that a database which has gone silent is reported.
const patience = 30 * time.Second

func (s *Store) read(ctx context.Context, do func(*transaction) error) error {
	return s.within(ctx, s.reader, &sql.TxOptions{ReadOnly: true}, do)
}

// write runs a transaction. Those with the same lock run one at a time, on all replicas.
func (s *Store) write(ctx context.Context, lock string, do func(*transaction) error) error {
	return s.writeLocked(ctx, do, "SELECT pg_advisory_xact_lock_shared(hashtext('acklab'), 0), pg_advisory_xact_lock(hashtextextended($1, 0))", lock)
}

// writeAlone runs a transaction while no other writes. It is for those that change who a student is, or many students at once.
func (s *Store) writeAlone(ctx context.Context, do func(*transaction) error) error {
	return s.writeLocked(ctx, do, "SELECT pg_advisory_xact_lock(hashtext('acklab'), 0)")
}

// writeLocked first runs a query that takes locks, unless the database is SQLite, which has one writer in any case.
func (s *Store) writeLocked(ctx context.Context, do func(*transaction) error, locking string, args ...any) error {
	var changed []string
	err := s.within(ctx, s.writer, nil, func(tx *transaction) error {
		if s.shared {
			if err := tx.exec(locking, args...); err != nil {
				return err
			}
		}
		if err := do(tx); err != nil {
			return err
		}
		if changed = tx.changed; s.shared {
			return s.notify(tx)
		}
		return nil
	})
	if err != nil {
		if problem.Of(err).Status >= http.StatusInternalServerError {
			s.writeFailed.Store(true)
		}
		return err
	}
	for _, class := range changed {
		s.watchers.wake(class)
	}
	return nil
}

// within runs a transaction. A visitor who leaves in the middle of one does not undo it.
func (s *Store) within(ctx context.Context, db *sql.DB, options *sql.TxOptions, do func(*transaction) error) error {
	deadline := time.Now().Add(patience)
	if own, ok := ctx.Deadline(); ok && own.Before(deadline) {
		deadline = own
	}
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	tx, err := db.BeginTx(ctx, options)
	// When PostgreSQL has restarted, each connection in the pool is found broken at its next use.
	for tries := 0; s.shared && isBrokenConnection(err) && tries < postgresPool; tries++ {
		tx, err = db.BeginTx(ctx, options)
	}
	if err == nil {
		if err = do(&transaction{ctx: ctx, tx: tx}); err == nil {
			err = tx.Commit()
		}
		_ = tx.Rollback() // it has ended already, unless do failed
	}
	if err != nil && ctx.Err() != nil {
		err = errors.Join(ctx.Err(), err)
	}
	return s.failure(err)
}

// transaction has the few shapes of query that the store needs.
type transaction struct {
	ctx     context.Context
	tx      *sql.Tx
	changed []string // the classes whose watchers are to be told
}

// storable replaces what PostgreSQL cannot hold in text, for both databases alike. It turns times into numbers.
func storable(args []any) []any {
	for i, arg := range args {
		switch value := arg.(type) {
		case string:
			args[i] = strings.ReplaceAll(strings.ToValidUTF8(value, "\ufffd"), "\x00", "\ufffd")
		case time.Time:
			args[i] = value.UnixMilli()
		}
	}
	return args
}

func (t *transaction) exec(query string, args ...any) error {
	return t.change(nil, query, args...)
}

// change is exec, but it returns none if no row was changed.
func (t *transaction) change(none error, query string, args ...any) error {
	result, err := t.tx.ExecContext(t.ctx, query, storable(args)...)
	if err != nil {
		return err
	}
	if rows, err := result.RowsAffected(); err != nil || rows > 0 {
		return err
	}
	return none
}

// scan reads one row, or returns ErrGone.
func (t *transaction) scan(query string, args []any, columns ...any) error {
	err := t.tx.QueryRowContext(t.ctx, query, storable(args)...).Scan(columns...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrGone
	}
	return err
}

// inList adds values to a query's arguments, and returns the list to put after IN.
func inList(args *[]any, values []string) string {
	marks := []string{"NULL"}
	for _, value := range values {
		*args = append(*args, value)
		marks = append(marks, fmt.Sprint("$", len(*args)))
	}
	return "(" + strings.Join(marks, ", ") + ")"
}

// row can be scanned into.
type row[T any] interface {
	*T
	columns() []any
}

func list[T any, P row[T]](t *transaction, into *[]T, query string, args ...any) error {
	rows, err := t.tx.QueryContext(t.ctx, query, storable(args)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var next T
		if err := rows.Scan(P(&next).columns()...); err != nil {
			return err
		}
		*into = append(*into, next)
	}
	return rows.Err()
}

// fetch is list, in a transaction of its own.
func fetch[T any, P row[T]](ctx context.Context, s *Store, query string, args ...any) (all []T, err error) {
	err = s.read(ctx, func(tx *transaction) error { return list[T, P](tx, &all, query, args...) })
	return all, err
}

// fetchOne returns the first row, or ErrGone.
func fetchOne[T any, P row[T]](ctx context.Context, s *Store, query string, args ...any) (one T, err error) {
	err = s.read(ctx, func(tx *transaction) error { return tx.scan(query, args, P(&one).columns()...) })
	return one, err
}

// millis scans a time.
type millis struct{ *time.Time }

func (m millis) Scan(column any) error {
	n, ok := column.(int64)
	if !ok {
		return errors.New("a time in the database is not a number")
	}
	*m.Time = time.UnixMilli(n).UTC()
	return nil
}
