package sim

import (
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/redis/remote"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/words/reason"
)

// The errors that say nothing of a scenario or a worker. Match them with [errors.Is].
var (
	// ErrUnavailable means that a real Redis is out of reach.
	ErrUnavailable = remote.ErrUnavailable
	// ErrSkipped means that a scenario needs a newer Redis.
	ErrSkipped error = reason.Skipped
	// ErrBusy means that there was no child process or no memory free. The work may be tried again.
	ErrBusy = share.ErrBusy
	// ErrInternal is a bug in acklab, or a child process that could not be started.
	// Its text is for a log, and not for a student.
	ErrInternal = share.ErrInternal
)

// SourceError is a mistake in [Workers.Source]. It has a Message, and a Line and a Column that count from 1.
type SourceError = play.SourceError
