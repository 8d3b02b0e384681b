package lab

import (
	"context"
	"errors"
	"slices"
	"time"
)

// timedContext is a context that may end at a time on the virtual clock.
type timedContext struct {
	context.Context
	cancel   context.CancelCauseFunc
	deadline time.Time // its own, or else zero
}

func (c *timedContext) Deadline() (time.Time, bool) {
	if c.deadline.IsZero() {
		return c.Context.Deadline()
	}
	return c.deadline, true
}

// Err tells a deadline by its cause, since package context knows only of a cancellation.
func (c *timedContext) Err() error {
	if errors.Is(context.Cause(c.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return c.Context.Err()
}

func derive(parent context.Context) *timedContext {
	inner, cancel := context.WithCancelCause(parent)
	return &timedContext{Context: inner, cancel: cancel}
}

// WithCancelCause is context.WithCancelCause.
func WithCancelCause(parent context.Context) (context.Context, context.CancelCauseFunc) {
	c := derive(parent)
	return c, c.cancel
}

// WithCancel is context.WithCancel.
func WithCancel(parent context.Context) (context.Context, context.CancelFunc) {
	c := derive(parent)
	return c, func() { c.cancel(nil) }
}

// WithDeadline is context.WithDeadline.
func WithDeadline(parent context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if earlier, ok := parent.Deadline(); ok && earlier.Before(deadline) {
		return WithCancel(parent)
	}
	clock, c := &current().clock, derive(parent)
	c.deadline, clock.contexts = deadline, append(clock.contexts, c)
	clock.expireContexts()
	return c, func() {
		c.cancel(nil)
		clock.expireContexts()
	}
}

// WithTimeout is context.WithTimeout.
func WithTimeout(parent context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return WithDeadline(parent, current().clock.now().Add(timeout))
}

// expireContexts ends those whose time has come, and forgets all that have ended.
func (c *clock) expireContexts() {
	c.contexts = slices.DeleteFunc(c.contexts, func(ctx *timedContext) bool {
		if c.until(ctx.deadline) <= 0 {
			ctx.cancel(context.DeadlineExceeded)
		}
		return ctx.Err() != nil
	})
}
