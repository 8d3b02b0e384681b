package sandbox

import "time"

// SetStopwatch replaces the real clock that Lua scripts are timed by.
func (s *Sandbox) SetStopwatch(now func() time.Time) { s.luaTimer.now = now }
