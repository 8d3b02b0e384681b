package sandbox

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Server is a sandbox as a process on a machine: it has files, perhaps a replica, and only so much memory, and it can fail.
// Its files and its replica are further keys of the sandbox's own store, so a real backend is never disturbed.
type Server struct {
	memory    image
	settings  Settings
	snapshots snapshots
	file      *appendOnlyFile // or nil
	replica   *replica        // or nil
	evictor   evictor

	offset int64 // the bytes of all writes that were passed on to those two
	// Times on the clock.
	startedAt, downUntil, fullUntil int64
	// start is what is left to do when it is back, or nil while it is up.
	start func()
}

// Configure replaces the default settings. It must come before the first command.
func (v *Server) Configure(settings Settings) {
	s := v.memory.Sandbox
	v.settings, v.startedAt = settings, s.Now()
	v.snapshots = snapshots{primary: s, of: v.memory, rules: settings.Save, savedAt: s.Now()}
	v.evictor = evictor{db: &s.db, policy: settings.MaxmemoryPolicy}
	if settings.AppendOnly {
		v.file = &appendOnlyFile{syncer: newSyncer(settings.AppendFsync, s.Now(), 0), disk: newImage(s)}
	}
	if settings.Replicas > 0 {
		v.replica = newReplica(v.memory, settings)
	}
}

// Settings returns those in force.
func (v *Server) Settings() Settings { return v.settings }

// Down reports whether the server is away, so that no connection can be made.
func (v *Server) Down() bool { return v.start != nil }

// Status is how a server stands. Times are in milliseconds, and 0 if there is no such trouble.
type Status struct {
	DownFor, FullFor, CutFor int64
	// LacksReplicas is true while min-replicas-to-write has every write refused.
	LacksReplicas bool
	// HasSnapshot is true once one has been written, and Unsaved counts the changes since.
	HasSnapshot bool
	Unsaved     int64
	// Unsynced and Unreplicated are true while the disk's part of the append-only file, or the replica, lacks a write.
	Unsynced, Unreplicated bool
}

// Status says how the server stands now.
func (v *Server) Status() Status {
	now := v.memory.Now()
	status := Status{
		DownFor: max(v.downUntil-now, 0), FullFor: max(v.fullUntil-now, 0), LacksReplicas: v.lacksReplicas(),
		HasSnapshot: v.snapshots.written, Unsaved: v.snapshots.changes(), Unsynced: v.file != nil && v.file.oldest != never,
	}
	if r := v.replica; r != nil {
		status.CutFor, status.Unreplicated = max(r.cutUntil-now, 0), r.stale || r.offset < v.offset
	}
	return status
}

// NextChange returns the next time at which some trouble of the Status begins or ends by itself, if there is one.
func (v *Server) NextChange() (at int64, ok bool) {
	now := v.memory.Now()
	times := [4]int64{v.downUntil, v.fullUntil}
	if r := v.replica; r != nil && r.isCut() {
		if times[2] = r.cutUntil; v.settings.needsReplicas() {
			times[3] = r.cutAt + int64(v.settings.MinReplicasMaxLag+1)*1000
		}
	}
	at = never
	for _, t := range times {
		if t > now {
			at = min(at, t)
		}
	}
	return at, at != never
}

// Disk reads what the server would start with after a power cut.
func (v *Server) Disk() Reader {
	if v.file != nil {
		return v.file.disk
	}
	return v.snapshots.image()
}

// Replica reads what the replica has. It is nil if there is none.
func (v *Server) Replica() Reader {
	if v.replica == nil {
		return nil
	}
	return v.replica.memory
}

// Settle lets the append-only file and the replica catch up at once, as if all writes so far were long past.
func (v *Server) Settle() {
	now := v.memory.Now()
	if v.file != nil {
		v.file.flush(now)
	}
	if r := v.replica; r != nil && !r.isCut() {
		if r.receive(never); r.file != nil {
			r.file.sync(now)
		}
	}
}

// write performs a command that may change data, and passes on what it did.
func (v *Server) write(r request) resp.Value {
	if v.file == nil && v.replica == nil {
		reply, _ := v.memory.write(r)
		if !reply.IsError() {
			v.snapshots.noteWrite(r)
		}
		return reply
	}
	p := propagation{db: &v.memory.db, request: r}
	p.prepare()
	reply, changed := v.memory.write(r)
	if reply.IsError() {
		return reply
	}
	v.snapshots.noteWrite(r)
	for _, args := range p.finish(reply, changed) {
		if v.propagate(args); r.conn != nil {
			r.conn.written = v.offset
		}
	}
	return reply
}

func (v *Server) propagate(args []string) {
	w := loggedWrite{request: request{spec: command.Find(args), args: args}, at: v.memory.Now(), offset: v.offset + argumentBytes(args)}
	if v.replica == nil && (v.file == nil || w.publishes()) {
		return
	}
	if v.offset = w.offset; v.replica != nil {
		v.replica.send(w)
	}
	switch {
	case v.file == nil:
	case w.publishes(): // it is not in the file, but counts for the offset
		v.file.noteWrite(w.at, w.offset)
	default:
		v.file.append(w)
	}
}

// nextAck returns when the disk or the replica next has more of the writes, or never.
func (v *Server) nextAck() int64 {
	next := never
	if v.file != nil {
		next = v.file.due()
	}
	if v.replica != nil {
		next = min(next, v.replica.due())
	}
	return next
}

// nextTimer returns when fireTimers next has something to do, or never.
func (v *Server) nextTimer() int64 {
	next := v.nextAck()
	if v.replica != nil {
		next = min(next, v.replica.snapshots.due())
	}
	if v.Down() {
		return min(next, v.downUntil)
	}
	return min(next, v.snapshots.due())
}

func (v *Server) fireTimers() {
	now := v.memory.Now()
	if start := v.start; start != nil && v.downUntil <= now {
		v.start, v.startedAt = nil, now
		start()
	}
	if v.file != nil && v.file.due() <= now {
		v.file.flush(now)
	}
	if v.replica != nil {
		v.replica.fireTimers(v.offset)
	}
	if !v.Down() && v.snapshots.due() <= now {
		v.snapshots.save()
	}
}

// lacksReplicas reports whether fewer replicas have been heard from lately than writes need.
func (v *Server) lacksReplicas() bool {
	return v.settings.needsReplicas() && v.goodReplicas() < v.settings.MinReplicasToWrite
}

func (v *Server) goodReplicas() int {
	if r := v.replica; r.connected() && r.silence()/1000 <= int64(v.settings.MinReplicasMaxLag) {
		return 1
	}
	return 0
}

// size is about how much memory the files and the replica take. While the primary has a value too, they share its text.
func (v *Server) size() (size int64) {
	images := [4]image{v.snapshots.file}
	if v.file != nil {
		images[1], size = v.file.disk, memoryPerByte*v.file.cached.bytes
	}
	if r := v.replica; r != nil {
		images[2], images[3], size = r.memory, r.snapshots.file, size+memoryPerByte*r.unsent.bytes
	}
	for _, im := range images {
		if im.Sandbox != nil {
			bytes := im.db.keys.bytes
			size += bytes + (memoryPerByte-1)*max(0, bytes-v.memory.db.keys.bytes)
		}
	}
	return size
}
