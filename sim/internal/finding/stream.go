package finding

import (
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/survey"
)

const (
	// manyConsumers is the fewest that are called stale, and the most that a finding names.
	manyConsumers = 10
	// A lag has grown if it has by leastGrowth entries, and by one in growthShare of those that arrived.
	leastGrowth = 5
	growthShare = 20
	// A stream is taken to have a cap if it has lost one entry for every cappedShare that it holds.
	cappedShare = 100
)

// judge gathers the verdict on one stream.
type judge struct {
	Verdict
	limits survey.Limits
	s      *survey.Stream
}

// OfStream judges one look at a stream. On a busy one, its findings may be of a passing moment: see [Finding.MayPass].
// start is the look with which a watch began, or nil.
func OfStream(start, s *survey.Stream, limits survey.Limits) Verdict {
	j := &judge{limits: limits, s: s}
	if !s.HasIDs {
		j.Notes = append(j.Notes, Note{Gap: NoScripts, Server: s.Server})
	}
	if s.Groups == nil && s.Length > 0 {
		j.note(NoGroups)
	}
	for _, g := range s.Groups {
		j.unreadTrimmed(g)
		j.pending(g)
		j.noReader(g)
		j.staleConsumers(g)
		if start != nil && start.Group(g.Name) != nil {
			j.fallingBehind(g, s.At.Sub(start.At))
		}
	}
	j.unbounded()
	return j.Verdict
}

func (j *judge) find(kind Kind, g *survey.Group, count int64) *Finding {
	j.Findings = append(j.Findings, Finding{Kind: kind, Server: j.s.Server, Stream: j.s, Group: g, Count: count, Span: j.limits.Idle})
	return &j.Findings[len(j.Findings)-1]
}

func (j *judge) note(gap Gap) {
	if !slices.ContainsFunc(j.Notes, func(n Note) bool { return n.Gap == gap }) {
		j.Notes = append(j.Notes, Note{Gap: gap, Server: j.s.Server, Key: &j.s.Key})
	}
}

func (j *judge) unreadTrimmed(g *survey.Group) {
	s := j.s
	if !g.LastDelivered.Less(s.Last) || s.Removed() == 0 {
		return
	}
	// If all that the group has read is gone, whatever else is gone was unread.
	readIsGone := s.Length == 0 || g.LastDelivered.Less(s.First)
	read := g.EntriesRead
	if g.LastDelivered.IsZero() {
		read = 0
	}
	counted := readIsGone && read != survey.Unknown && s.Removed() != survey.Unknown
	switch {
	case counted && s.Removed() > read:
		j.find(UnreadTrimmed, g, s.Removed()-read)
	case counted:
	case s.Length == 0, g.LastDelivered.Less(s.MaxDeleted):
		j.find(UnreadTrimmed, g, survey.Unknown)
	case readIsGone && s.Removed() != survey.Unknown:
		j.note(MaybeTrimmed)
	}
}

func (j *judge) pending(g *survey.Group) {
	idle := g.Idle
	if g.Released.Count > 0 {
		// Nobody knows when they were released. But nobody claims them if nobody is given anything.
		if j.servedLately(g) || g.Released.Entries[0].ID.Age(j.s.At) < j.limits.Idle {
			j.note(Released)
		} else {
			idle = survey.Sample{Count: idle.Count + g.Released.Count, Entries: slices.Concat(idle.Entries, g.Released.Entries)}
		}
	}
	for _, of := range []struct {
		kind   Kind
		sample survey.Sample
	}{{PendingDeleted, g.Deleted}, {Abandoned, idle}, {Poison, g.Repeated}} {
		if of.sample.Count > 0 {
			j.find(of.kind, g, of.sample.Count).Entries = of.sample.Entries
		}
	}
}

// servedLately reports whether any consumer has been given entries within the limit, or may have been.
func (j *judge) servedLately(g *survey.Group) bool {
	return g.ConsumerCount > survey.MostConsumers ||
		slices.ContainsFunc(g.Consumers, func(c survey.Consumer) bool { return c.Inactive >= 0 && c.Inactive < j.limits.Idle })
}

func (j *judge) noReader(g *survey.Group) {
	if g.Lag == survey.Unknown {
		j.note(LagUnknown)
	}
	if g.Lag <= 0 || j.servedLately(g) {
		return
	}
	// After a quiet night nobody has been given anything either, so the next entry must have waited too.
	waited := g.NextUnread.Age(j.s.At)
	nobodyAsks := !slices.ContainsFunc(g.Consumers, func(c survey.Consumer) bool { return c.Idle < j.limits.Idle })
	switch {
	case !j.s.HasIDs && g.ConsumerCount == 0:
		// The group may be a moment old, and nothing shows it.
	case waited >= j.limits.Idle, waited == survey.Unknown && nobodyAsks:
		j.find(NoReader, g, g.Lag)
	}
}

func (j *judge) fallingBehind(g *survey.Group, watched time.Duration) {
	switch {
	case g.Growth == nil:
		j.note(LagUnknown)
	case *g.Growth >= max(leastGrowth, j.s.Arrived/growthShare):
		j.find(FallingBehind, g, *g.Growth).Span = watched
	}
}

func (j *judge) staleConsumers(g *survey.Group) {
	quiet := slices.DeleteFunc(slices.Clone(g.Consumers), func(c survey.Consumer) bool { return c.Pending > 0 || c.Idle < j.limits.Idle })
	count, alive := int64(len(quiet)), j.mayBeWaiting(g)
	if g.ConsumerCount > survey.MostConsumers {
		j.note(ManyConsumers)
		// Each that holds something has a pending entry, and each that reads has a connection.
		if connections := j.s.Server.Number("connected_clients"); connections != survey.Unknown && !j.s.Server.Replica {
			count, alive = g.ConsumerCount-g.Pending.Count-connections, 0
		}
	}
	switch {
	case count < manyConsumers:
	case alive == survey.Unknown || 2*alive >= count:
		j.note(MaybeWaiting)
	default:
		slices.SortStableFunc(quiet, func(a, b survey.Consumer) int { return int((b.Idle - a.Idle).Milliseconds()) })
		j.find(StaleConsumers, g, count).Consumers = quiet[:min(len(quiet), manyConsumers)]
	}
}

// mayBeWaiting is how many of a group's consumers could be alive and look idle, as one does that waits on a quiet stream.
func (j *judge) mayBeWaiting(g *survey.Group) int64 {
	switch server := j.s.Server; {
	case g.Busy:
		return 0
	case server.Replica:
		return survey.Unknown
	case server.AtLeast(7, 2):
		return server.Number("blocked_clients")
	default:
		return server.Number("connected_clients")
	}
}

func (j *judge) unbounded() {
	s := j.s
	if s.Length < j.limits.Length || s.Groups == nil {
		return
	}
	// The unread entries of all groups are among those of the slowest.
	var pending, unread int64
	needed, uncounted := s.Groups[0].LastDelivered, false
	for _, g := range s.Groups {
		pending, unread = pending+g.Pending.Count-g.Deleted.Count, max(unread, g.Lag)
		uncounted = uncounted || g.LagIsMore || g.Lag == survey.Unknown
		ids := []survey.ID{needed, g.LastDelivered}
		for _, p := range g.Pending.Entries {
			ids = append(ids, p.ID)
		}
		needed = slices.MinFunc(ids, survey.ID.Compare)
	}
	switch finished := s.Length - pending - unread; {
	case 2*finished <= s.Length:
	case uncounted:
		j.note(LagUnknown)
	case s.Removed()*cappedShare >= s.Length:
		j.note(MaybeCapped)
	default:
		j.find(Unbounded, nil, finished).ID = needed
	}
}
