package problem

import (
	"context"
	"errors"
	"net/http"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
)

// FromEngine sorts an error of the engine, or of grading, by who is to blame. A run is a function of its
// input, so any error but those that sim names is a sentence about that input. It returns nil for nil.
func FromEngine(err error) error {
	_, sorted := errors.AsType[*Error](err)
	switch {
	case err == nil, sorted, errors.Is(err, sim.ErrInternal), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, sim.ErrUnavailable), errors.Is(err, sim.ErrBusy):
		return &Error{Status: http.StatusServiceUnavailable, Message: err.Error(), Cause: err}
	case errors.Is(err, live.ErrLost):
		return &Error{Status: http.StatusGone, Message: err.Error(), Cause: err}
	}
	return &Error{Status: http.StatusBadRequest, Message: err.Error(), Cause: err}
}
