// Package problem has the one type of error that a visitor may be shown. Any other error is
// the server's own failure: it is logged, and the visitor learns only that there was one.
package problem

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
)

// Error says why something was not done.
type Error struct {
	Status int // of HTTP. From 500 up, the server is to blame.
	// Message is safe to show. It starts in lower case, and has no full stop at its end.
	Message string
	// Cause may be nil. It is logged, and never shown.
	Cause error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// New returns an [Error] with a message, which is made as by [fmt.Sprintf].
func New(status int, format string, args ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// Invalid is [New] for a request that is wrong in itself.
func Invalid(format string, args ...any) error { return New(http.StatusBadRequest, format, args...) }

// Forbidden is [New] for a visitor who may not do something.
func Forbidden(format string, args ...any) error { return New(http.StatusForbidden, format, args...) }

// NotFound is [New] for something that does not exist.
func NotFound(format string, args ...any) error { return New(http.StatusNotFound, format, args...) }

// statusClientLeft is what proxies log for a request whose sender did not wait for the answer.
const statusClientLeft = 499

// Of returns what a visitor may be told of an error, which is not nil.
func Of(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) {
		return &Error{Status: statusClientLeft, Message: "the request was cancelled", Cause: err}
	}
	return &Error{Status: http.StatusInternalServerError, Message: "acklab has failed, through no fault of yours; the server's log has the cause", Cause: err}
}

// Is reports whether an error, which may be nil, has a status.
func Is(err error, status int) bool { return err != nil && Of(err).Status == status }

// Prefix says what came of an error, as in "this result was not saved". It returns nil for nil.
func Prefix(outcome string, err error) error {
	if err == nil {
		return nil
	}
	known := Of(err)
	return &Error{Status: known.Status, Message: outcome + ": " + known.Message, Cause: known}
}

type logKey struct{}

// WithLog returns a context for which [Report] writes to a log.
func WithLog(ctx context.Context, log *slog.Logger) context.Context {
	return context.WithValue(ctx, logKey{}, log)
}

// Report is [Of], and it also logs an error for which the server is to blame.
// Call it once, where the error is answered.
func Report(ctx context.Context, err error) *Error {
	shown := Of(err)
	log, ok := ctx.Value(logKey{}).(*slog.Logger)
	if !ok || shown.Status < http.StatusInternalServerError {
		return shown
	}
	level := slog.LevelWarn
	if shown.Status == http.StatusInternalServerError {
		level = slog.LevelError
	}
	attrs := []any{"status", shown.Status, "error", shown.Message}
	if cause := shown.rootCause(); cause != nil {
		attrs = append(attrs, "cause", cause.Error())
	}
	log.Log(ctx, level, "failed", attrs...)
	return shown
}

// rootCause returns the first cause that is not an Error itself, or nil.
func (e *Error) rootCause() error {
	if inner, ok := errors.AsType[*Error](e.Cause); ok {
		return inner.rootCause()
	}
	return e.Cause
}
