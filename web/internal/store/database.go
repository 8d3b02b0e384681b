package store

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
)

// database is the connections that all parts of a Store share. It runs their transactions.
type database struct {
	writer, reader *sql.DB
	shared         bool // it is PostgreSQL, which other replicas may be using too
	explain        func(error) cause
	replica        string // marks this store's own notifications
	watchers       watchers
	writeFailed    atomic.Bool // since the last probe
	stopListening  func()      // or nil
}

func (db *database) close() error {
	if db.stopListening != nil {
		db.stopListening()
	}
	return errors.Join(db.reader.Close(), db.writer.Close())
}

// transactionLimit bounds a transaction, so that a database which has gone silent is reported.
const transactionLimit = 30 * time.Second

func (db *database) read(ctx context.Context, do func(*transaction) error) error {
	return db.within(ctx, db.reader, &sql.TxOptions{ReadOnly: true}, do)
}

// write runs a transaction. Those with the same lock run one at a time, on all replicas.
func (db *database) write(ctx context.Context, lock string, do func(*transaction) error) error {
	return db.writeLocked(ctx, do, "SELECT pg_advisory_xact_lock_shared(hashtext('acklab'), 0), pg_advisory_xact_lock(hashtextextended($1, 0))", lock)
}

// writeAlone runs a transaction while no other writes. It is for those that change who a student is, or many students at once.
func (db *database) writeAlone(ctx context.Context, do func(*transaction) error) error {
	return db.writeLocked(ctx, do, "SELECT pg_advisory_xact_lock(hashtext('acklab'), 0)")
}

// writeLocked first runs a query that takes locks, unless the database is SQLite, which has one writer in any case.
func (db *database) writeLocked(ctx context.Context, do func(*transaction) error, locking string, args ...any) error {
	var changed []string
	err := db.within(ctx, db.writer, nil, func(tx *transaction) error {
		if db.shared {
			if err := tx.exec(locking, args...); err != nil {
				return err
			}
		}
		if err := do(tx); err != nil {
			return err
		}
		if changed = tx.changed; db.shared {
			return db.notify(tx)
		}
		return nil
	})
	if err != nil {
		if problem.Of(err).Status >= http.StatusInternalServerError {
			db.writeFailed.Store(true)
		}
		return err
	}
	for _, class := range changed {
		db.watchers.wake(class)
	}
	return nil
}

// within runs a transaction. A visitor who leaves in the middle of one does not undo it.
func (db *database) within(ctx context.Context, pool *sql.DB, options *sql.TxOptions, do func(*transaction) error) error {
	deadline := time.Now().Add(transactionLimit)
	if own, ok := ctx.Deadline(); ok && own.Before(deadline) {
		deadline = own
	}
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	tx, err := pool.BeginTx(ctx, options)
	// When PostgreSQL has restarted, each connection in the pool is found broken at its next use.
	for tries := 0; db.shared && isBrokenConnection(err) && tries < postgresPool; tries++ {
		tx, err = pool.BeginTx(ctx, options)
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
	return db.failure(err)
}

// writeClass runs a transaction on a class that exists, and then tells its watchers.
func (db *database) writeClass(ctx context.Context, class string, do func(*transaction) error) error {
	return db.write(ctx, class, func(tx *transaction) error {
		if err := tx.changeClass(class); err != nil {
			return err
		}
		return do(tx)
	})
}
