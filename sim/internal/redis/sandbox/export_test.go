package sandbox

import "time"

// SetStopwatch replaces the real clock that Lua scripts are timed by.
func (s *Sandbox) SetStopwatch(now func() time.Time) { s.luaTimer.now = now }

// Relieve ends a lack of memory before its time.
func (v *Server) Relieve() { v.fullUntil = 0 }
