package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	// channel carries "REPLICA CLASS" for each change to a class.
	channel = "acklab"
	// postgresPool is how many connections a replica has for reading, and as many again for writing.
	postgresPool = 8
	// listenCheck is how long a listener goes without a sign of life before it asks for one.
	listenCheck = 15 * time.Second
)

func openPostgres(ctx context.Context, url string) (*database, error) {
	config, err := pgx.ParseConfig(url)
	// pgx's own error may quote a password.
	if err != nil || !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		return nil, errors.New("the database's URL should look like postgres://USER:PASSWORD@HOST:5432/NAME, with %-escapes for any punctuation in the password")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 10*time.Second)
	db := &database{writer: stdlib.OpenDB(*config), reader: stdlib.OpenDB(*config), shared: true, explain: postgresCause, replica: newID()}
	db.writer.SetMaxOpenConns(postgresPool)
	db.writer.SetMaxIdleConns(postgresPool)
	db.reader.SetMaxOpenConns(postgresPool)
	db.reader.SetMaxIdleConns(postgresPool)
	if err := db.preparePostgres(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("PostgreSQL at %s:%d: %w", config.Host, config.Port, err), db.close())
	}
	listening, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var listener sync.WaitGroup
	listener.Go(func() {
		for listening.Err() == nil {
			db.listen(listening, config)
			select {
			case <-listening.Done():
			case <-time.After(time.Second):
			}
		}
	})
	db.stopListening = func() {
		cancel()
		listener.Wait()
	}
	return db, nil
}

func (db *database) preparePostgres(ctx context.Context) error {
	var used bool
	if err := db.writer.QueryRowContext(ctx, "SELECT to_regclass($1) IS NOT NULL", versionTable).Scan(&used); err != nil {
		return err
	}
	if used {
		if err := refuseNewer(ctx, db.writer, "the database"); err != nil {
			return err
		}
	}
	// Replicas that start together take turns, trying each second for five minutes.
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return err
	}
	return migrate(ctx, goose.DialectPostgres, db.writer, goose.WithSessionLocker(locker))
}

// listen passes on other replicas' changes until its connection breaks.
func (db *database) listen(ctx context.Context, config *pgx.ConnConfig) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+channel); err != nil {
		return
	}
	// A notification, like a Pub/Sub message, is lost if nobody is listening.
	db.watchers.wakeAll()
	for {
		wait, cancel := context.WithTimeout(ctx, listenCheck)
		note, err := conn.WaitForNotification(wait)
		if cancel(); err == nil {
			if replica, class, _ := strings.Cut(note.Payload, " "); replica != db.replica {
				db.watchers.wake(class)
			}
			continue
		}
		wait, cancel = context.WithTimeout(ctx, listenCheck)
		err = conn.Ping(wait)
		if cancel(); err != nil {
			return
		}
	}
}

// isBrokenConnection reports whether a connection that had been open was found closed.
func isBrokenConnection(err error) bool {
	if err == nil || errors.Is(err, context.DeadlineExceeded) || errors.As(err, new(*pgconn.ConnectError)) {
		return false
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		const stoppedByOperator = "57P"
		return strings.HasPrefix(refusal.Code, stoppedByOperator)
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed)
}

// postgresCause is for visitors' eyes, so it leaves out the database's address and user.
func postgresCause(err error) cause {
	if isBrokenConnection(err) || errors.As(err, new(*pgconn.ConnectError)) {
		return cause{http.StatusServiceUnavailable, "it cannot be reached"}
	}
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
	case refusal.Code == "53100":
		return diskFull
	case refusal.Code == "25006":
		return cause{http.StatusInsufficientStorage, "the server's database is read-only"}
	}
	return cause{}
}
