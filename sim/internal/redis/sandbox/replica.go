package sandbox

import "github.com/acklab/acklab/sim/internal/redis/backend"

const (
	// replicaLagMillis is how far the replica is behind while its link works.
	replicaLagMillis = 5
	// The defaults of repl-timeout and repl-backlog-size.
	replicaTimeoutMillis = 60_000
	backlogBytes         = 1 << 20
)

// replica is a second server with the same settings, which repeats the primary's writes.
type replica struct {
	primary   image
	memory    image
	snapshots snapshots
	file      *syncer // of its append-only file, or nil

	unsent writeLog
	offset int64 // up to which it has the writes
	// stale is true if it cannot go on from its offset, and must copy all that the primary has.
	stale bool

	cutAt, cutUntil int64
	syncedAtCut     int64
	dropped         bool // the primary has stopped since the cut began
}

func newReplica(primary image, settings Settings) *replica {
	r := &replica{primary: primary, memory: newImage(primary.Sandbox)}
	r.snapshots = snapshots{primary: primary.Sandbox, of: r.memory, rules: settings.Save, savedAt: primary.Now()}
	if settings.AppendOnly {
		r.file = new(newSyncer(settings.AppendFsync, primary.Now(), 0))
	}
	return r
}

func (r *replica) send(w loggedWrite) {
	if r.stale {
		return
	}
	if r.unsent.add(w); r.isCut() && r.unsent.bytes > backlogBytes {
		r.startOver()
	}
}

// startOver drops what is on its way. The replica keeps its data until it can reach the primary.
func (r *replica) startOver() { r.stale, r.unsent = true, writeLog{} }

func (r *replica) cut(millis int64) {
	if !r.isCut() {
		if r.cutAt, r.dropped = r.primary.Now(), false; r.file != nil {
			r.syncedAtCut = r.file.reported
		}
	}
	r.cutUntil = max(r.cutUntil, r.primary.clock.after(millis))
}

func (r *replica) isCut() bool { return r.primary.Now() < r.cutUntil }

// silence is for how many milliseconds the primary has not heard from it.
func (r *replica) silence() int64 {
	if !r.isCut() {
		return 0
	}
	return r.primary.Now() - r.cutAt
}

// connected reports whether the primary counts it as its replica.
func (r *replica) connected() bool {
	if r == nil {
		return false
	}
	return !r.isCut() || !r.dropped && r.silence() <= replicaTimeoutMillis
}

// knownSynced returns the offset up to which the primary knows its append-only file to be synced. No news crosses a link that is cut.
func (r *replica) knownSynced() int64 {
	if r.isCut() {
		return r.syncedAtCut
	}
	return r.file.reported
}

// due returns when it next receives or syncs something, or never.
func (r *replica) due() int64 {
	next := r.unsent.oldest()
	switch {
	case r.stale:
		next = max(r.cutUntil, r.primary.Server.downUntil)
	case next != never:
		next = max(next+replicaLagMillis, r.cutUntil, r.primary.Server.downUntil)
	}
	if r.file != nil {
		next = min(next, r.file.due())
	}
	if r.isCut() {
		next = min(next, r.cutUntil)
	}
	return next
}

// fireTimers does what is due.
func (r *replica) fireTimers(offset int64) {
	now := r.primary.Now()
	switch {
	case r.isCut() || r.primary.Server.Down():
	case r.stale:
		r.copyPrimary(offset)
	default:
		r.receive(now - replicaLagMillis)
	}
	if r.file != nil && r.file.due() <= now {
		r.file.sync(now)
	}
	if r.snapshots.due() <= now {
		r.snapshots.save()
	}
}

// receive applies the writes that were made up to a time.
func (r *replica) receive(until int64) {
	now := r.primary.Now()
	for _, w := range r.unsent.take(until) {
		if !w.publishes() {
			r.memory.apply(w, now)
			r.snapshots.noteWrite(w.request)
		}
		if r.offset = w.offset; r.file != nil {
			r.file.noteWrite(now, w.offset)
		}
	}
}

// copyPrimary is a full synchronisation. The data comes as a snapshot, which the replica keeps as its own.
func (r *replica) copyPrimary(offset int64) {
	r.memory.become(r.primary)
	r.memory.reload(backend.FromSnapshot)
	r.snapshots.save()
	r.stale, r.offset = false, offset
	if r.file != nil {
		*r.file = newSyncer(r.file.policy, r.primary.Now(), offset)
	}
}
