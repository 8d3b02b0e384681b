package sandbox

// Times of the disk, in milliseconds.
const (
	// fsyncMillis is how long a sync in the background takes.
	fsyncMillis = 2
	// writebackMillis is how long Linux by default leaves a page unwritten that nobody has synced.
	writebackMillis = 30_000
)

// syncer says when the writes to an append-only file are safe from a power cut.
type syncer struct {
	policy   string
	last     int64 // when it last synced, or else when the server started
	oldest   int64 // the time of the first write since, or never
	written  int64 // the offset of the latest write
	reported int64 // the offset up to which Redis knows the file to be synced
}

func newSyncer(policy string, now, offset int64) syncer {
	return syncer{policy: policy, last: now, oldest: never, written: offset, reported: offset}
}

func (s *syncer) noteWrite(now, offset int64) { s.oldest, s.written = min(s.oldest, now), offset }

// due returns when what has been written will be on the disk, or never if it all is.
func (s *syncer) due() int64 {
	switch {
	case s.oldest == never || s.policy == FsyncAlways:
		return s.oldest
	case s.policy == FsyncNo:
		return s.oldest + writebackMillis
	}
	// Redis syncs a write at once, unless it has synced within the last second.
	return max(s.oldest+fsyncMillis, s.last+1000)
}

func (s *syncer) sync(now int64) {
	s.last, s.oldest = now, never
	if s.policy != FsyncNo { // nobody tells Redis when the kernel writes
		s.reported = s.written
	}
}

// appendOnlyFile is the primary's. Each write is in the file before its reply is sent, but at first only in the kernel's cache.
type appendOnlyFile struct {
	syncer
	disk   image    // what the synced part would rebuild
	cached writeLog // the rest
}

func (f *appendOnlyFile) append(w loggedWrite) {
	f.cached.add(w)
	if f.noteWrite(w.at, w.offset); f.policy == FsyncAlways {
		f.flush(w.at)
	}
}

// flush puts all of the file on the disk.
func (f *appendOnlyFile) flush(now int64) {
	for _, w := range f.cached.take(never) {
		f.disk.apply(w, now)
	}
	f.sync(now)
}
