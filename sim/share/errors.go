package share

import "errors"

// ErrBusy is matched by every error that says nothing of the work itself, only that the server had no room for it.
var ErrBusy = errors.New("too many programs are running just now; try again in a moment")

// ErrNoMemory is the error for work that a Budget refused or evicted.
const ErrNoMemory Busy = "the server has no more memory for you just now; delete some data or close some pages, and try again"

// ErrInternal is wrapped by an error that no visitor is to blame for.
var ErrInternal = errors.New("acklab has failed")

// Busy is ErrBusy in other words.
type Busy string

func (b Busy) Error() string { return string(b) }

// Is matches ErrBusy.
func (Busy) Is(target error) bool { return target == ErrBusy }
