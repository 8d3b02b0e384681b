package fate

import "slices"

// Place is somewhere that a message can be, as one job sees it. Of two places, the later one here matters more.
type Place uint8

// The places.
const (
	Nowhere    Place = iota
	Carried          // an actor has accepted it, or taken it from another key, and may yet add it to the queue
	InTable          // of the database outside Redis
	InOtherKey       // a list, stream or sorted set that is not one of the scenario's queues
	DeadLetter
	Inbox  // of a live subscriber
	Unread // in a stream that has no reader for this job
	Ahead  // in the list, or in the stream ahead of some reader
	Processing
	Pending
)

// IsElsewhere reports whether a message in this place is off its queue, and needs somebody to bring it back.
func (p Place) IsElsewhere() bool { return p == Carried || p == InTable || p == InOtherKey }

// location is all that is known of where one message is.
type location struct {
	place      Place
	in         string
	unfinished bool // it is pending, in a processing list, or read and not yet performed
	inHand     bool // of a live actor
	lettered   bool // it is in the dead-letter queue, wherever else it may be
}

// locations are by message.
type locations map[string]location

func (at locations) put(name string, place Place, in string) {
	found := at[name]
	if place > found.place {
		found.place, found.in = place, in
	}
	found.unfinished = found.unfinished || place >= Processing
	found.lettered = found.lettered || place == DeadLetter
	at[name] = found
}

func (at locations) putAll(names []string, place Place, in string) {
	for _, name := range names {
		at.put(name, place, in)
	}
}

func (l *Ledger) locate(j *job, redis Redis) locations {
	at := locations{}
	for _, list := range j.processing {
		at.putAll(l.snapshots.of(list, redis).elements, Processing, list)
	}
	for _, key := range j.Queues {
		at.putAll(l.snapshots.of(key, redis).elements, Ahead, key)
		l.locateInStream(j, key, l.snapshots.of(key, redis), at)
	}
	if dlq := l.sc.DLQ; dlq != "" {
		at.putAll(l.snapshots.of(dlq, redis).elements, DeadLetter, dlq)
		l.snapshots.effort += len(l.snapshots.of(dlq, redis).entries)
		for _, entry := range l.snapshots.of(dlq, redis).entries {
			at.putAll(l.Messages.lettered(entry.At(1).Texts()), DeadLetter, dlq)
		}
	}
	l.locateElsewhere(j, redis, at)
	for _, h := range l.holders {
		for _, c := range h.carried {
			at.put(c.name, Carried, h.actor)
		}
		if h.job == j {
			h.locateHeld(at)
		}
	}
	return at
}

func (h *Holder) locateHeld(at locations) {
	at.putAll(h.inbox, Inbox, h.actor)
	for _, held := range h.hands {
		found := at[held.Name]
		through := h.Concurrent && (h.job.performed[held.Name] > 0 || found.lettered)
		found.inHand = true
		found.unfinished = found.unfinished || !held.Performed && !through
		at[held.Name] = found
	}
}

func (l *Ledger) locateInStream(j *job, key string, s *snapshot, at locations) {
	byID := l.Messages.queues[key].byID
	var positions []string
	for r := range j.groups {
		g, exists := s.groups[r.name]
		if r.stream != key || !exists {
			continue
		}
		positions = append(positions, g.lastDelivered)
		for _, row := range g.pending {
			if id := row.At(0).Str; s.has(id) {
				at.put(byID[id], Pending, key)
			} else {
				// The entry has been deleted, and only its ID is pending.
				found := at[byID[id]]
				found.unfinished = true
				at[byID[id]] = found
			}
		}
	}
	for r, id := range j.cursors {
		if r.stream == key {
			positions = append(positions, id)
		}
	}
	entries, place := s.entries, Unread
	if positions != nil {
		entries, place = s.after(slices.MinFunc(positions, compareIDs)), Ahead
	}
	l.snapshots.effort += len(entries)
	for _, entry := range entries {
		at.put(byID[entry.At(0).Str], place, key)
	}
}
