package store

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/acklab/acklab/web/internal/problem"
)

// The refusals that callers tell apart.
var (
	ErrGone      = problem.NotFound("there is no such class, student or assignment; it may have been deleted")
	errNoLink    = problem.NotFound("there is no progress at this link; it may have been cut short, or be from another server, or its progress was deleted")
	ErrNameTaken = problem.Invalid("someone in this class has that name. If it is you, open your recovery link in this browser, or ask your instructor for one; if not, add an initial")
)

// cause is why a database failed, in words for a visitor. Its zero value is a cause that was not foreseen.
type cause struct {
	status int
	words  string
}

var (
	diskFull = cause{http.StatusInsufficientStorage, "the server's disk is full"}
	locked   = cause{http.StatusServiceUnavailable, "it is busy, since another program has locked it"}
	tooBusy  = cause{http.StatusServiceUnavailable, "it is too busy to answer; try again in a moment"}
)

// failure turns a database's error into a problem, where its cause is known. It returns nil for nil.
func (db *database) failure(err error) error {
	if _, refused := errors.AsType[*problem.Error](err); refused || err == nil {
		return err
	}
	why := db.explain(err)
	if why == (cause{}) && errors.Is(err, context.DeadlineExceeded) {
		why = tooBusy
	}
	if why == (cause{}) {
		return fmt.Errorf("the database failed: %w", err)
	}
	return why.problem(err)
}

func (c cause) problem(err error) error {
	return &problem.Error{Status: c.status, Message: "the database failed: " + c.words, Cause: err}
}
