package stream

// A group's lag comes from two counters, of entries added and entries read, and
// never from walking the stream. A deletion in the middle makes it unknown.
const unknown = -1

// deletedFrom reports whether an entry at or after start may have been deleted.
func (s *stream) deletedFrom(start id) bool {
	return s.length > 0 && s.maxDeleted != minID && !s.maxDeleted.less(start)
}

// position returns how many entries were added up to target, or unknown. Only
// the two ends of a stream have a known position.
func (s *stream) position(target id) int64 {
	noGaps := s.maxDeleted == minID || s.maxDeleted.less(s.firstID)
	switch {
	case s.added == 0, s.length == 0 && !s.lastID.less(target):
		return s.added
	case target != minID && target.less(s.maxDeleted), s.lastID.less(target):
		return unknown
	case target == s.lastID:
		return s.added
	case noGaps && target.less(s.firstID):
		return s.added - s.length
	case noGaps && target == s.firstID:
		return s.added - s.length + 1
	default:
		return unknown
	}
}

// capRead keeps a group from having read more than was ever added. XSETID can
// make added overflow, and Redis then compares it as unsigned.
func (s *stream) capRead(read int64) int64 {
	if read != unknown && uint64(read) > uint64(s.added) {
		return s.added
	}
	return read
}

// advance moves g past the next entry that it has not read.
func (s *stream) advance(g *group, to id) {
	if g.read != unknown && !g.lastID.less(s.firstID) && !s.deletedFrom(g.lastID) {
		g.read++
	} else {
		g.read = s.position(to)
	}
	g.lastID = to
}

// lag returns how many entries g has yet to read, if that can be told.
func (s *stream) lag(g *group) (n int64, known bool) {
	switch {
	case s.length == 0, g.lastID.less(s.firstID) && s.maxDeleted.less(s.firstID):
		return s.length, true
	case g.read != unknown && !s.deletedFrom(g.lastID):
		return s.added - g.read, true
	default:
		read := s.position(g.lastID)
		return s.added - read, read != unknown
	}
}
