package finding

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/internal/survey"
)

// These are the cases that are hard to stage on a real server. Package inspect tests the rest on real ones.

var (
	limits = survey.Limits{Idle: time.Minute, Deliveries: 10, Length: 1000}
	now    = time.UnixMilli(1_700_000_000_000)
)

func ago(d time.Duration) survey.ID { return survey.ID{Millis: uint64(now.Add(-d).UnixMilli())} }

// stream has one group, which is up to date until change has had its way.
func stream(change func(*survey.Stream, *survey.Group)) *survey.Stream {
	g := &survey.Group{Name: "g", LastDelivered: ago(0), EntriesRead: 100, ConsumerCount: 1, Consumers: []survey.Consumer{{Name: "a"}}}
	s := &survey.Stream{Server: &survey.Server{}, At: now, HasIDs: true, Length: 100, Added: 100, First: ago(time.Hour), Last: ago(0), Groups: []*survey.Group{g}}
	change(s, g)
	return s
}

func found(v Verdict) (all []string) {
	for _, f := range v.Findings {
		all = append(all, fmt.Sprint(f.Kind, " ", f.Count))
	}
	return all
}

func TestNoReaderNeedsBothASilentGroupAndAnEntryThatHasWaited(t *testing.T) {
	for name, c := range map[string]struct {
		next           survey.ID
		idle, inactive time.Duration
		want           bool
	}{
		"all have gone":                   {ago(time.Hour), time.Hour, time.Hour, true},
		"one only claims, and gets none":  {ago(time.Hour), 0, time.Hour, true},
		"one has never been given any":    {ago(time.Hour), 0, -time.Millisecond, true},
		"the first entry after a night":   {ago(time.Second), time.Hour, time.Hour, false},
		"working through an old backlog":  {ago(time.Hour), 0, 0, false},
		"the producer's IDs, none asks":   {survey.ID{Millis: 7}, time.Hour, time.Hour, true},
		"the producer's IDs, one polls":   {survey.ID{Millis: 7}, 0, time.Hour, false},
		"IDs from the future, none asks":  {survey.ID{Millis: 1 << 63}, time.Hour, time.Hour, true},
		"a clock that is a little behind": {ago(-time.Minute), time.Hour, time.Hour, false},
	} {
		s := stream(func(_ *survey.Stream, g *survey.Group) {
			g.Lag, g.NextUnread, g.Consumers[0].Idle, g.Consumers[0].Inactive = 3, c.next, c.idle, c.inactive
		})
		if got := found(OfStream(nil, s, limits)); (got != nil) != c.want {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestAFindingMustLast(t *testing.T) {
	two := []survey.Pending{{ID: ago(2)}, {ID: ago(time.Second)}}
	deleted := stream(func(_ *survey.Stream, g *survey.Group) { g.Deleted = survey.Sample{Count: 2, Entries: two} })
	behind := stream(func(s *survey.Stream, g *survey.Group) {
		s.Arrived, g.LastDelivered, g.Lag, g.Growth = 100, ago(9*time.Second), 50, new(int64(50))
	})
	silent := stream(func(_ *survey.Stream, g *survey.Group) {
		g.LastDelivered, g.NextUnread, g.Lag, g.Consumers = ago(9*time.Minute), ago(9*time.Minute), 9, nil
	})
	for name, c := range map[string]struct {
		look  *survey.Stream
		later survey.Recheck
		want  int64
	}{
		"both were acknowledged":   {deleted, survey.Recheck{}, 0},
		"one was acknowledged":     {deleted, survey.Recheck{Deleted: two[:1]}, 1},
		"a burst":                  {behind, survey.Recheck{LastDelivered: ago(0)}, 0},
		"still behind":             {behind, survey.Recheck{LastDelivered: ago(8 * time.Second)}, 50},
		"NOACK, seen on a replica": {silent, survey.Recheck{LastDelivered: ago(8 * time.Minute)}, 0},
		"standing still":           {silent, survey.Recheck{LastDelivered: ago(9 * time.Minute)}, 9},
	} {
		first := OfStream(c.look, c.look, limits).Findings[0]
		if f, lasted := first.Lasted(c.later); !first.MayPass() || lasted != (c.want > 0) || lasted && f.Count != c.want {
			t.Errorf("%s: %s lasted: %t, with a count of %d", name, f.Kind, lasted, f.Count)
		}
	}
}

func TestALagThatWasNotCountedGivesANoteAndNoFinding(t *testing.T) {
	v := OfStream(nil, stream(func(s *survey.Stream, g *survey.Group) {
		s.Length, s.Added, g.Lag, g.LagIsMore = 1_000_000, 1_000_000, 100_000, true
	}), limits)
	if v.Findings != nil || len(v.Notes) != 1 || v.Notes[0].Gap != LagUnknown {
		t.Errorf("%+v", v)
	}
}

func TestTrafficThatPassesConsumersByShowsThemStaleOnACrowdedServer(t *testing.T) {
	for busy, want := range map[bool][]string{false: nil, true: {"stale-consumers 30"}} {
		s := stream(func(s *survey.Stream, g *survey.Group) {
			s.Server.Settings = map[string]string{"connected_clients": "500"}
			g.Consumers, g.Busy = append(g.Consumers, slices.Repeat([]survey.Consumer{{Idle: time.Hour}}, 30)...), busy
		})
		if got := found(OfStream(nil, s, limits)); !slices.Equal(got, want) {
			t.Errorf("busy %t: %q", busy, got)
		}
	}
}

func TestNoGroupErrorsAreNotPutDownToOneOfTwoStreams(t *testing.T) {
	bare := func() *survey.Stream { return stream(func(s *survey.Stream, _ *survey.Group) { s.Groups = nil }) }
	one, two := []*survey.Stream{bare(), stream(func(*survey.Stream, *survey.Group) {})}, []*survey.Stream{bare(), bare()}
	if found(OfMissingGroup(one, 3, time.Second)) == nil || found(OfMissingGroup(one, 0, time.Second)) != nil || found(OfMissingGroup(two, 3, time.Second)) != nil {
		t.Error("only errors, with just one stream that has no group, are a finding")
	}
}
