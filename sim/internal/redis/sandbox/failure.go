package sandbox

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/backend"
)

// Failure is something that goes wrong with Redis itself.
type Failure string

// The kinds of Failure.
const (
	Restart    Failure = "restart"     // a clean stop and start
	Crash      Failure = "crash"       // the process is killed, and starts from its files
	PowerCut   Failure = "power-cut"   // so is the machine, with what was not yet synced
	CutReplica Failure = "cut-replica" // the replica gets nothing
	Failover   Failure = "failover"    // the primary is lost, and the replica serves in its place
	Full       Failure = "full"        // memory is at its limit, and nothing can be evicted
	Evict      Failure = "evict"       // the policy evicts a key
)

// Failures lists them all.
var Failures = []Failure{Restart, Crash, PowerCut, CutReplica, Failover, Full, Evict}

// Stops reports whether Redis goes away, and its connections close.
func (f Failure) Stops() bool { return f == Restart || f == Crash || f == PowerCut || f == Failover }

// NeedsReplica reports whether only a server with a replica can have it.
func (f Failure) NeedsReplica() bool { return f == CutReplica || f == Failover }

// Fail begins a failure other than Evict, which lasts for that much of the coming time. The server must be able to have it.
//
// A server that goes away has at once the data that it will come back with, for Peek to read.
func (v *Server) Fail(f Failure, millis int64) {
	s := v.memory.Sandbox
	switch f {
	case CutReplica:
		v.replica.cut(millis)
		return
	case Full:
		v.fullUntil = max(v.fullUntil, s.clock.after(millis))
		return
	}
	for _, c := range slices.Clone(s.clients.open) {
		c.close(errGone)
	}
	s.luaCache, s.blocked.woken = luaCache{}, nil
	start := startFromFiles
	if f == Failover {
		start = promoteReplica
	}
	// A process that is not running cannot stop cleanly.
	if f == Restart && v.Down() {
		f = Crash
	}
	v.start = start(v, f)
	v.downUntil = s.clock.after(millis)
	v.evictor.count = 0
	s.db.changes++
	s.Advance(s.Now())
}

// Bystander returns a connection that is none of the server's clients, so no failure closes it. It is for commands that only look.
func (v *Server) Bystander(name string) *Conn {
	s := v.memory.Sandbox
	return &Conn{Name: name, sandbox: s, transaction: transaction{watchers: s.watchers}, openedAt: s.Now()}
}

// errGone is why a connection is closed that was made before the server went away, or while it was away.
const errGone = "the connection is closed, because Redis went down"

// startFromFiles stops the primary and loads what its files have. It returns what is left to do when the server is back.
func startFromFiles(v *Server, f Failure) (whenBack func()) {
	saves := f == Restart && v.settings.Save != nil
	if saves {
		v.snapshots.save()
	}
	if r := v.replica; r != nil {
		r.dropped = true
		// A clean stop waits for the replica, and its snapshot says where the two stood.
		if f == Restart && !r.isCut() {
			r.receive(never)
		}
		if !saves || v.file != nil || r.isCut() {
			r.startOver()
		}
	}
	if v.file == nil {
		v.memory.become(v.snapshots.image())
		return func() {
			v.memory.reload(backend.FromSnapshot)
			v.snapshots.started(0)
		}
	}
	// With an append-only file, Redis does not look at the snapshot.
	if f == PowerCut {
		v.file.cached = writeLog{}
	}
	v.file.flush(v.memory.Now())
	v.memory.become(v.file.disk)
	return func() {
		v.memory.reload(backend.FromAppendOnlyFile)
		v.snapshots.started(v.file.disk.db.dirty)
		v.file.syncer = newSyncer(v.file.policy, v.memory.Now(), v.offset)
	}
}

// promoteReplica gives the primary's place to the replica, with its data and its files. It
// returns what is left to do when that serves. A new replica then joins, with a link that works.
func promoteReplica(v *Server, _ Failure) (whenBack func()) {
	r, now := v.replica, v.memory.Now()
	r.startOver()
	r.cutUntil = 0
	v.memory.become(r.memory)
	v.snapshots.image().become(r.snapshots.image())
	v.snapshots.started(r.snapshots.changes())
	v.snapshots.written, v.snapshots.savedAt = r.snapshots.written, r.snapshots.savedAt
	if v.file != nil {
		v.file.disk.become(r.memory)
		v.file.cached, v.file.syncer = writeLog{}, newSyncer(v.file.policy, now, v.offset)
	}
	return func() {}
}

// Evict has the policy evict a key: the one that is named, or else the one that it picks. It
// returns false if the policy does not allow that one, or allows none.
func (v *Server) Evict(name string) (evicted string, ok bool) {
	k := v.evictor.pick(name)
	if k == nil {
		return "", false
	}
	s := v.memory.Sandbox
	s.db.write("DEL", k.name)
	v.propagate([]string{"DEL", k.name})
	v.evictor.count++
	s.blocked.serveReady()
	return k.name, true
}

// Evictable returns the keys that the policy allows to be evicted, sorted.
func (v *Server) Evictable() []string {
	return slices.DeleteFunc(v.memory.Keys(), func(name string) bool { return !v.evictor.allows(v.memory.db.keys.get(name)) })
}
