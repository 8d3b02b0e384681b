package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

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

// list appends the rows of a query. fields returns where each column of a row goes.
func list[T any](t *transaction, into *[]T, fields func(*T) []any, query string, args ...any) error {
	rows, err := t.tx.QueryContext(t.ctx, query, storable(args)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var next T
		if err := rows.Scan(fields(&next)...); err != nil {
			return err
		}
		*into = append(*into, next)
	}
	return rows.Err()
}

// fetch is list, in a transaction of its own.
func fetch[T any](ctx context.Context, db *database, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	err = db.read(ctx, func(tx *transaction) error { return list(tx, &all, fields, query, args...) })
	return all, err
}

// fetchOne returns the first row, or ErrGone.
func fetchOne[T any](ctx context.Context, db *database, fields func(*T) []any, query string, args ...any) (one T, err error) {
	err = db.read(ctx, func(tx *transaction) error { return tx.scan(query, args, fields(&one)...) })
	return one, err
}

func deleteFrom(tx *transaction, column, value string, tables ...string) error {
	for _, table := range tables {
		if err := tx.exec("DELETE FROM "+table+" WHERE "+column+" = $1", value); err != nil {
			return err
		}
	}
	return nil
}
