package stageui

import "github.com/acklab/acklab/sim/stage"

// failure is a button that makes Redis itself fail.
type failure struct {
	event, lasts string
	label, title string
	off          bool
}

// failures lists those that a server can have.
func failures(s stage.Server) []failure {
	down := s.DownFor > 0
	all := []failure{
		{"restart", "5s", "Restart", "Stop Redis cleanly. It is back after 5 s.", down},
		{"crash", "5s", "Crash", "Kill the process. After 5 s it starts from its files.", down},
		{"power-cut", "5s", "Power cut", "The machine dies, with all that was not yet synced. It is back after 5 s.", down},
	}
	if s.HasReplica {
		all = append(all,
			failure{"cut-replica", "30s", "Cut replica", "The replica gets nothing for 30 s.", s.CutFor > 0},
			failure{"failover", "5s", "Fail over", "The primary is lost. After 5 s the replica serves in its place.", false})
	}
	all = append(all, failure{"full", "30s", "Full", "Memory is at its limit for 30 s, and nothing can be evicted.", down || s.FullFor > 0})
	if s.Policy != "" {
		all = append(all, failure{"evict", "", "Evict", "Redis evicts the key that " + s.Policy + " picks.", down})
	}
	return all
}

func (f failure) step() string {
	if f.lasts == "" {
		return step("redis", f.event)
	}
	return step("redis", f.event, "for", f.lasts)
}

// showsServer reports whether the board starts with a bar for Redis itself. On other pages its buttons are in a menu.
func (p Page) showsServer() bool { return p.Live != nil || p.Frame.Board.Server.Copies != nil }

// serverState says how Redis stands, and in which fate's colour.
func serverState(s stage.Server) (text, tone string) {
	switch {
	case s.DownFor > 0:
		return "down for " + duration(s.DownFor), "lost"
	case s.FullFor > 0:
		return "full for " + duration(s.FullFor), "stuck"
	case s.RefusesWrites:
		return "refuses writes", "stuck"
	}
	return "up", "done"
}

const unsafeTip = "It is only in the primary’s memory."
