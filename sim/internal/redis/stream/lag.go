package stream

// A group's lag comes from two counters, of entries added and entries read, and
// never from walking the stream. A deletion in the middle makes it unknown.
const unknown = -1

// deletedFrom reports whether an entry at or after start may have been deleted.
func (l *entryLog) deletedFrom(start id) bool {
	return l.length > 0 && l.maxDeleted != minID && !l.maxDeleted.less(start)
}

// position returns how many entries were added up to target, or unknown. Only
// the two ends of a stream have a known position.
func (l *entryLog) position(target id) int64 {
	noGaps := l.maxDeleted == minID || l.maxDeleted.less(l.firstID)
	switch {
	case l.added == 0:
		return 0
	case l.lastID.less(target):
		return unknown
	case l.length == 0:
		return l.added
	case target != minID && target.less(l.maxDeleted):
		return unknown
	case target == l.lastID:
		return l.added
	case noGaps && target.less(l.firstID):
		return l.added - l.length
	case noGaps && target == l.firstID:
		return l.added - l.length + 1
	default:
		return unknown
	}
}

// capRead keeps a group from having read more than was ever added. XSETID can
// make added overflow, and Redis then compares it as unsigned.
func (l *entryLog) capRead(read int64) int64 {
	if read != unknown && uint64(read) > uint64(l.added) {
		return l.added
	}
	return read
}

// advance moves g past the next entry that it has not read.
func (g *group) advance(l *entryLog, to id) {
	if g.entriesRead != unknown && !g.lastID.less(l.firstID) && !l.deletedFrom(g.lastID) {
		g.entriesRead++
	} else {
		g.entriesRead = l.position(to)
	}
	g.lastID = to
}

// lag returns how many entries g has yet to read, if that can be told.
func (g *group) lag(l *entryLog) (n int64, known bool) {
	switch {
	case l.length == 0, g.lastID.less(l.firstID) && l.maxDeleted.less(l.firstID):
		return l.length, true
	case g.entriesRead != unknown && !l.deletedFrom(g.lastID):
		return l.added - g.entriesRead, true
	default:
		read := l.position(g.lastID)
		return l.added - read, read != unknown
	}
}
