package sandbox

// cronMillis is how often Redis looks whether a snapshot is due.
const cronMillis = 100

// snapshots is one server's snapshot file, and the rules by which it is written. Writing it takes no time.
type snapshots struct {
	primary *Sandbox
	of      image // the server's memory
	rules   []SaveRule

	file      image // nothing until the first is written, or needed
	written   bool
	savedAt   int64 // of the latest, or else when the server started
	dirtyThen int64
	count     int   // since the server started
	scheduled int64 // when a BGSAVE in a transaction will run, or 0
}

// changes counts those that the file lacks.
func (s *snapshots) changes() int64 { return s.of.db.dirty - s.dirtyThen }

// due returns when the next snapshot will be written if nothing more changes, or never.
func (s *snapshots) due() int64 {
	if s.scheduled != 0 {
		return s.scheduled
	}
	next := never
	for _, rule := range s.rules {
		if s.changes() >= int64(max(rule.Changes, 1)) {
			// Redis counts whole seconds, and wants more of them than the rule says.
			next = min(next, (s.savedAt/1000+int64(rule.Seconds)+1)*1000)
		}
	}
	return max(next, nextCron(s.of.db.dirtyAt))
}

func nextCron(after int64) int64 { return (after/cronMillis + 1) * cronMillis }

func (s *snapshots) save() {
	if !s.primary.NeverFails {
		s.image().become(s.of)
	}
	s.written, s.savedAt, s.dirtyThen, s.scheduled = true, s.primary.Now(), s.of.db.dirty, 0
	s.count++
}

// noteWrite follows Redis, which saves the empty database after a FLUSHALL.
func (s *snapshots) noteWrite(r request) {
	if r.spec.Name == "FLUSHALL" && s.rules != nil {
		s.save()
	}
}

// started is for a server that has just loaded its data, with that many changes.
func (s *snapshots) started(changes int64) {
	s.savedAt, s.dirtyThen, s.count, s.scheduled = s.primary.Now(), s.of.db.dirty-changes, 0, 0
}

func (s *snapshots) image() image {
	if s.file.Sandbox == nil {
		s.file = newImage(s.primary)
	}
	return s.file
}
