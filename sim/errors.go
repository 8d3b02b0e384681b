package sim

import "github.com/acklab/acklab/sim/internal/share"

// ErrInternal is wrapped by an error that no scenario, action or program is to blame for: a bug in
// acklab, or a child process that could not be started. Its text is for a log, and not for a student.
var ErrInternal = share.ErrInternal
