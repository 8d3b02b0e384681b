package sandbox

import "time"

// SetStopwatch replaces the real clock that scripts are timed by.
func (s *Sandbox) SetStopwatch(now func() time.Time) { s.stopwatch = now }
