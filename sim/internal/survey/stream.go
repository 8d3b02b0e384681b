package survey

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const (
	// MostConsumers is the most that are listed, since XINFO CONSUMERS has no pages.
	MostConsumers = 2000
	// Up to lagChecked, unread entries are counted, since Redis's own figure can be wrong. Past it
	// they are counted only if Redis has no figure, and no count goes past mostCounted.
	lagChecked  = 200
	mostCounted = 100_000
	// busyShare is how many entries for each consumer make a group Busy.
	busyShare = 10
)

// Look says how to read a stream.
type Look struct {
	Limits
	// Earlier is the same stream at an earlier look, from which to measure growth, or nil.
	Earlier *Stream
	// Paged is called with the size of each page of pending entries.
	Paged func(entries int)
}

// Read looks at one stream. It returns nil if the key is no longer a stream.
func (s *Server) Read(ctx context.Context, key string, look Look) (stream *Stream, err error) {
	for range 3 {
		r := &streamReader{entryReader{s, key, firstPage}, look, &Stream{Server: s, Key: key, Added: Unknown, Arrived: Unknown}}
		err = r.readStream(ctx)
		refusal, refused := errors.AsType[*Refusal](err)
		switch {
		case refused && refusal.has("ERR no such key", "WRONGTYPE"):
			return nil, nil
		case !refused || !refusal.has("NOGROUP"):
			return r.stream, err
		}
		// A group went while it was being read, so start again.
	}
	return nil, err
}

// streamReader is one look at one stream.
type streamReader struct {
	entryReader
	look   Look
	stream *Stream
}

func (r *streamReader) readStream(ctx context.Context) error {
	info, err := r.info(ctx)
	if err != nil {
		return err
	}
	replies, err := r.server.askAll(ctx, []string{"XLEN", r.key}, []string{"PTTL", r.key}, []string{"XINFO", "GROUPS", r.key})
	if err != nil {
		return err
	}
	s := r.stream
	s.At, s.Length, s.Expires = time.Now().Add(r.server.ahead).Truncate(time.Millisecond), replies[0].Int, replies[1].Int >= 0
	if s.HasIDs = !info.IsNil(); s.HasIDs {
		s.Length, s.Added = info.Field("length").Int, number(info.Field("entries-added"))
		s.First, s.Last = parseID(info.Field("first-entry").At(0).Str), parseID(info.Field("last-generated-id").Str)
		s.MaxDeleted = parseID(info.Field("max-deleted-entry-id").Str)
	}
	for _, row := range replies[2].Elems {
		g := &Group{
			Name: row.Field("name").Str, LastDelivered: parseID(row.Field("last-delivered-id").Str),
			EntriesRead: number(row.Field("entries-read")), Lag: number(row.Field("lag")), ConsumerCount: row.Field("consumers").Int,
		}
		if r.server.Replica && !r.server.AtLeast(7, 4) {
			// An older primary does not send its replicas the count that both figures rest on.
			g.EntriesRead, g.Lag = Unknown, Unknown
		}
		if err := r.readGroup(ctx, g, row.Field("pending").Int); err != nil {
			return err
		}
		s.Groups = append(s.Groups, g)
	}
	return r.readGrowth(ctx)
}

func number(v resp.Value) int64 {
	if v.Kind != resp.KindInt {
		return Unknown
	}
	return v.Int
}

func millis(v resp.Value) time.Duration { return time.Duration(v.Int) * time.Millisecond }

func (r *streamReader) readGroup(ctx context.Context, g *Group, pending int64) error {
	if err := r.readConsumers(ctx, g); err != nil {
		return err
	}
	if err := r.readPending(ctx, g, pending); err != nil {
		return err
	}
	return r.readLag(ctx, g)
}

func (r *streamReader) readLag(ctx context.Context, g *Group) error {
	s := r.stream
	if g.Lag > s.Length {
		g.Lag = s.Length // 7.0 counts unread entries that are gone
	}
	if !s.HasIDs {
		return nil
	}
	unreadAll, most := g.LastDelivered.Less(s.First), int64(lagChecked)
	switch {
	case unreadAll:
		g.Lag, g.NextUnread = s.Length, s.First
		return nil
	case g.Lag < lagChecked:
		most = mostCounted
	}
	counted, next, err := r.count(ctx, g.LastDelivered, s.Last, most)
	if g.NextUnread = next; counted < most || counted > g.Lag {
		g.Lag, g.LagIsMore = counted, counted == most
	}
	return err
}

func (r *streamReader) readConsumers(ctx context.Context, g *Group) error {
	if g.ConsumerCount == 0 || g.ConsumerCount > MostConsumers {
		return nil
	}
	rows, err := r.server.ask(ctx, "XINFO", "CONSUMERS", r.key, g.Name)
	if err != nil {
		return err
	}
	anyQuiet, anyServed := false, false
	for _, row := range rows.Elems {
		c := Consumer{strings.Clone(row.Field("name").Str), row.Field("pending").Int, millis(row.Field("idle")), millis(row.Field("idle"))}
		if inactive := row.Field("inactive"); !inactive.IsNil() {
			c.Inactive = millis(inactive)
		}
		anyQuiet, anyServed = anyQuiet || c.Idle >= r.look.Idle, anyServed || c.Inactive >= 0 && c.Inactive < r.look.Idle
		g.Consumers = append(g.Consumers, c)
	}
	if !anyQuiet || !anyServed || !r.stream.HasIDs || g.LastDelivered.Age(r.stream.At) == Unknown {
		return nil
	}
	since, enough := ID{Millis: uint64(max(0, r.stream.At.Add(-r.look.Idle).UnixMilli()))}, busyShare*g.ConsumerCount
	given, _, err := r.count(ctx, since, g.LastDelivered, enough)
	g.Busy = given == enough
	return err
}

// readGrowth measures what has changed since the earlier look. Where the server has no counters, it counts entries.
func (r *streamReader) readGrowth(ctx context.Context) (err error) {
	s, earlier := r.stream, r.look.Earlier
	if earlier == nil {
		return nil
	}
	between := func(after, last ID) (int64, error) {
		n, _, err := r.count(ctx, after, last, mostCounted)
		if n == mostCounted {
			n = Unknown
		}
		return n, err
	}
	if s.Added != Unknown && earlier.Added != Unknown {
		s.Arrived = s.Added - earlier.Added
	} else if s.HasIDs {
		if s.Arrived, err = between(earlier.Last, s.Last); err != nil {
			return err
		}
	}
	for _, g := range s.Groups {
		switch was := earlier.Group(g.Name); {
		case was == nil || was.Lag == Unknown || g.Lag == Unknown:
		case !was.LagIsMore && !g.LagIsMore:
			g.Growth = new(g.Lag - was.Lag)
		case s.Arrived != Unknown && (!was.LastDelivered.Less(s.First) || was.LastDelivered == g.LastDelivered):
			// What the group has read meanwhile is still there to be counted.
			taken, err := between(was.LastDelivered, g.LastDelivered)
			if err != nil {
				return err
			}
			if taken != Unknown {
				g.Growth = new(s.Arrived - taken)
			}
		}
	}
	return nil
}
