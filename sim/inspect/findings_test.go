package inspect_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/inspect"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/words"
)

const (
	group   = "XGROUP CREATE K g 0 MKSTREAM; "
	readAll = "XREADGROUP GROUP g a STREAMS K >"
	readTwo = "XREADGROUP GROUP g a COUNT 2 STREAMS K >; XACK K g 1 2"
	same    = "as on a newer server"
)

// states has streams with what is found in them, on 7.0 or later and on 6.2.
var states = map[string]struct{ build, want, old string }{
	"empty":                {"XGROUP CREATE K g $ MKSTREAM", "", same},
	"empty, no group":      {"XADD K MAXLEN 0 5 f v", "", same},
	"no group":             {"ADD 5", "", same},
	"at work":              {group + "ADD 5; " + readAll + "; XCLAIM K g b 0 1 IDLE 590000 RETRYCOUNT 9", "", same},
	"at $ after a trim":    {"ADD 9; XTRIM K MAXLEN 2; XGROUP CREATE K g $; XADD K * f v", "", same},
	"at $, trimmed to it":  {"ADD 9; XGROUP CREATE K g $; XADD K * f v; XTRIM K MAXLEN 1", "", same},
	"trimmed when done":    {group + "ADD 5; " + readTwo + "; XTRIM K MINID 3", "", same},
	"deleted when done":    {group + "ADD 5; " + readTwo + "; XDEL K 1 2", "", same},
	"hole behind":          {group + "ADD 5; " + readAll + "; XACK K g 3; XDEL K 3", "", same},
	"emptied when done":    {group + "ADD 2; " + readTwo + "; XTRIM K MAXLEN 0", "", same},
	"new entry, no reader": {group + "XADD K * f v", "", same},
	"highest ID":           {group + "ADD 2; XADD K 18446744073709551615-18446744073709551615 f v; " + readAll, "", same},
	"long, and unread":     {group + "ADD 900; " + readTwo, "", same},
	"long, slow group":     {"ADD 900; XGROUP CREATE K fast $; " + group + readTwo, "", same},
	"long, with no group":  {"ADD 900", "", same},

	"abandoned":         {group + "ADD 5; " + readAll + "; XCLAIM K g b 0 2 4 IDLE 600000 JUSTID", "abandoned 2", same},
	"on the third page": {group + "ADD 1200; " + readAll + "; XCLAIM K g b 0 1100 IDLE 600000 JUSTID; XDEL K 1150", "pending-deleted 1, abandoned 1", same},
	"many abandoned":    {group + "ADD 14; " + readAll + "; XCLAIM K g b 0 1 2 3 4 5 6 7 8 9 10 11 12 IDLE 600000", "abandoned 12", same},
	"many trimmed":      {group + "ADD 19; " + readAll + "; XTRIM K MAXLEN 4", "pending-deleted 15", same},
	"poison":            {group + "ADD 5; " + readAll + "; XCLAIM K g b 0 2 RETRYCOUNT 10 JUSTID", "poison 1", same},
	"pending, trimmed":  {group + "ADD 5; " + readAll + "; XCLAIM K g b 0 1 IDLE 600000 RETRYCOUNT 50; XTRIM K MAXLEN 3", "pending-deleted 2", same},
	"pending, deleted":  {group + "ADD 5; " + readAll + "; XDEL K 2 5", "pending-deleted 2", same},
	"pending, emptied":  {group + "ADD 3; " + readAll + "; XTRIM K MAXLEN 0", "pending-deleted 3", same},
	"unread, trimmed":   {group + "ADD 9; " + readTwo + "; XTRIM K MAXLEN 3", "unread-trimmed 4", ""},
	"unread, emptied":   {group + "ADD 9; " + readTwo + "; XTRIM K MAXLEN 0", "unread-trimmed 7", "unread-trimmed"},
	"at $, emptied":     {"ADD 2; XGROUP CREATE K g $; XADD K MAXLEN 0 3 f v", "unread-trimmed", same},
	"hole ahead":        {group + "ADD 5; " + readTwo + "; XDEL K 4", "unread-trimmed", ""},
	"never read":        {group + "ADD 9; XTRIM K MAXLEN 3", "unread-trimmed 6, no-reader 3", "no-reader 3"},
	"no reader":         {group + "XADD K 1700000000000 f v; XADD K * f v", "no-reader 2", same},
	"no reader, no lag": {"ADD 300; XGROUP CREATE K g 295", "no-reader 5", same},
	"unbounded":         {"ADD 900; XGROUP CREATE K g 800; XGROUP CREATE K h $; XREADGROUP GROUP g a COUNT 10 STREAMS K >", "unbounded 800", same},
	"capped":            {"ADD 900; XTRIM K MAXLEN 800; XGROUP CREATE K g $", "", "unbounded 800"},
}

// buildStates returns options under which the longer of the states are long.
func buildStates(s server) inspect.Options {
	for key, state := range states {
		s.do(key, state.build)
	}
	opts := s.options()
	opts.Length = 500
	return opts
}

func checkStates(s server, report *inspect.Report, old bool) {
	s.t.Helper()
	for key, state := range states {
		want := state.want
		if old && state.old != same {
			want = state.old
		}
		if got := kinds(report, s.prefix+key); got != want {
			s.t.Errorf("%s: want %q, got %q", key, want, got)
		}
	}
}

func repair(s server, report *inspect.Report) {
	for _, f := range report.Findings {
		for _, step := range f.Repair {
			for _, command := range step.Commands {
				if f.Key != nil {
					s.send(split(s.t, command)...)
				}
			}
		}
	}
}

func TestEachStateGetsItsFindingsAndNoneAfterTheSuggestedRepair(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, each redistest.Server) {
		t.Parallel()
		s := shared(t, each)
		opts := buildStates(s)
		opts.Payloads = true
		checkStates(s, s.inspect(opts), s.isOld())
		opts.Payloads = false
		report := s.inspect(opts)
		checkStates(s, report, s.isOld())
		if hasNote(report, "Redis 6.2") != s.isOld() || hasNote(report, "trimmed to it") == s.isOld() {
			t.Errorf("the notes are %q", report.Notes)
		}

		repair(s, report)
		// What two of the repairs say in words.
		if s.do("hole ahead", readAll); s.isOld() {
			repair(s, s.inspect(opts))
		}
		if held := s.XPending(t.Context(), s.prefix+"many trimmed", "g").Val(); held.Count != 4 || held.Consumers["a"] != 4 {
			t.Errorf("of the 4 entries that still exist, these are pending: %v", held)
		}
		for _, f := range s.inspect(opts).Findings {
			if f.Key != nil {
				t.Errorf("after its repair, %s is %s", f.Subject, f.Kind)
			}
		}
		letter := s.XRange(t.Context(), s.prefix+"poison:dlq", "-", "+").Val()
		if len(letter) != 1 || letter[0].Values["card"] != "SECRET-2" || letter[0].Values["original-id"] != "2-0" {
			t.Errorf("the dead letters are %v", letter)
		}
		if left := s.XLen(t.Context(), s.prefix+"unbounded").Val(); left != 100 {
			t.Errorf("the trim left %d of the 100 unfinished entries", left)
		}
	})
}

func TestAnEntryThatWasReleasedIsAbandonedOnlyIfNobodyReads(t *testing.T) {
	t.Parallel()
	s := shared(t, redistest.Redis88(t))
	s.do("s", group+"XADD K 1700000000000 f v; "+readAll+"; XNACK K g FAIL IDS 1 1700000000000")
	if report := s.inspect(s.options()); report.Troubled() || !hasNote(report, "XNACK") {
		t.Errorf("with a consumer at work: %+v", report)
	}
	s.do("s", "XGROUP DELCONSUMER K g a")
	opts := s.options()
	opts.Copy = true
	report := s.inspect(opts)
	if got := kinds(report, s.prefix+"s"); got != "abandoned 1" {
		t.Errorf("with no consumer: %q", got)
	}
	if got := rebuild(t, report, "XPENDING "+s.prefix+"s g - + 9")[0]; got != `[[1700000000000-0, "", -1, 1]]` {
		t.Errorf("it is rebuilt as %s", got)
	}
}

// during has f called once, as the watch begins.
func during(opts inspect.Options, f func()) inspect.Options {
	opts.Watch, opts.Progress = 10*time.Millisecond, func(status string) {
		if status == words.Watching {
			f()
		}
	}
	return opts
}

func TestAWatchSeesALagGrow(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, each redistest.Server) {
		t.Parallel()
		s := shared(t, each)
		// Each has 100 added during the watch, and then this many read.
		reads := map[string]string{"behind": "10", "with a hole": "10", "steady": "100", "nearly steady": "98", "catching up": "150"}
		for key := range reads {
			s.do(key, group+"ADD 300; "+readTwo)
		}
		s.do("with a hole", "XDEL K 200")
		report := s.inspect(during(s.options(), func() {
			for key, count := range reads {
				s.do(key, strings.Repeat("XADD K * f v; ", 100)+"XREADGROUP GROUP g a COUNT "+count+" STREAMS K >")
			}
		}))
		for key, count := range reads {
			got := strings.TrimPrefix(kinds(report, s.prefix+key), "unread-trimmed, ")
			if want := map[string]string{"10": "falling-behind 90"}[count]; got != want {
				t.Errorf("%s: want %q, got %q", key, want, got)
			}
		}
	})
}

func TestConsumersAreStaleOnlyIfTheyCannotBeWaiting(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	s.do("pool", "XGROUP CREATE K g $ MKSTREAM")
	pool := redis.NewClient(&redis.Options{Addr: s.addr(), PoolSize: 20})
	var waiting sync.WaitGroup
	for i := range 12 {
		s.do("pool", fmt.Sprint("XGROUP CREATECONSUMER K g worker-", i))
		waiting.Go(func() {
			pool.XReadGroup(t.Context(), &redis.XReadGroupArgs{Group: "g", Consumer: fmt.Sprint("worker-", i), Streams: []string{"pool", ">"}})
		})
	}
	defer waiting.Wait()
	defer pool.Close()
	eventually(t, func() bool { return strings.Contains(s.Info(t.Context(), "clients").Val(), "\nblocked_clients:12") })
	for key, count := range map[string]string{"pods": "40", "crowd": "3000"} {
		s.do(key, group+`EVAL "for i = 1, ARGV[1] + 0 do redis.call('XGROUP', 'CREATECONSUMER', KEYS[1], 'g', i) end" 1 K `+count)
	}
	s.do("pods", "XADD K * f v; XREADGROUP GROUP g 1 STREAMS K >")
	time.Sleep(30 * time.Millisecond)
	opts := s.options()
	opts.Idle = 20 * time.Millisecond
	report := s.inspect(opts)
	if got := kinds(report, "pods"); got != "abandoned 1, stale-consumers 39" {
		t.Errorf("pods: %q", got)
	}
	if got := kinds(report, "crowd"); !strings.HasPrefix(got, "stale-consumers 29") || !hasNote(report, "crowd has too many") {
		t.Errorf("crowd: %q, with %q", got, report.Notes)
	}
	if got := kinds(report, "pool"); got != "" || !hasNote(report, "pool look idle") {
		t.Errorf("pool: %q, with %q", got, report.Notes)
	}
}

func TestSettingsAreFoundOnlyWhereTheyCanLoseAStream(t *testing.T) {
	t.Parallel()
	s := start(t, "appendonly yes")
	s.do("kept", "ADD 1")
	s.do("expiring", "ADD 1; EXPIRE K 3600")
	for _, c := range []struct{ set, want string }{
		{"appendfsync everysec", ""},
		{"maxmemory-policy allkeys-lru", ""},
		{"maxmemory 1gb", "eviction 2"},
		{"maxmemory-policy volatile-ttl", "eviction 1"},
		{"maxmemory-policy noeviction", ""},
		{"appendfsync no", "durability 2"},
		{"appendfsync always", ""},
		{"appendonly no", "durability 2"},
	} {
		s.do("", "CONFIG SET "+c.set)
		if report := s.inspect(s.options()); kinds(report, "") != c.want || report.Troubled() {
			t.Errorf("after %s: want %q, got %q", c.set, c.want, kinds(report, ""))
		}
	}
	// Either of INFO and CONFIG GET is enough.
	s.do("", "CONFIG SET maxmemory-policy allkeys-lfu")
	for _, denied := range []string{"-info", "-config"} {
		s.do("", "ACL SETUSER u reset on >pw ~* +@all "+denied)
		if got := kinds(s.as("u:pw").inspect(s.options()), ""); got != "eviction 2, durability 2" {
			t.Errorf("with %s: %q", denied, got)
		}
	}
}

// Each queue tidies up in another way, and passes through states that would be findings if they lasted.
func TestABusyHealthyQueueHasNoFindingIn100Looks(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, each redistest.Server) {
		t.Parallel()
		s := shared(t, each)
		ctx, stop := context.WithCancel(t.Context())
		var work sync.WaitGroup
		defer work.Wait()
		defer stop()
		var finished atomic.Int64
		for name, finish := range map[string]func(key, id string){
			"keeps":           func(key, id string) { s.XAck(ctx, key, "g", id) },
			"acks, deletes":   func(key, id string) { s.XAck(ctx, key, "g", id); s.XDel(ctx, key, id) },
			"deletes, acks":   func(key, id string) { s.XDel(ctx, key, id); s.XAck(ctx, key, "g", id) },
			"acks, and trims": func(key, id string) { s.XAck(ctx, key, "g", id); s.XTrimMinID(ctx, key, id) },
		} {
			key := s.prefix + name
			s.do(name, "XGROUP CREATE K g $ MKSTREAM")
			work.Go(func() {
				for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
					for range 4 {
						s.XAdd(ctx, &redis.XAddArgs{Stream: key, Values: []string{"f", "v"}})
					}
					for _, read := range s.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "g", Consumer: "a", Streams: []string{key, ">"}, Block: -1}).Val() {
						for _, m := range read.Messages {
							finish(key, m.ID)
							finished.Add(1)
						}
					}
				}
			})
		}
		work.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
				s.XGroupCreateMkStream(ctx, s.prefix+"comes and goes", "g", "$")
				s.XGroupCreateConsumer(ctx, s.prefix+"comes and goes", "g", "a")
				s.Del(ctx, s.prefix+"comes and goes")
			}
		})
		eventually(t, func() bool { return finished.Load() > 20 })
		opts := s.options()
		opts.Length = 1_000_000 // on a slow machine, the one that keeps all would be long by the end
		var looks sync.WaitGroup
		for range 10 {
			looks.Go(func() {
				for range 10 {
					if report, err := inspect.Run(ctx, s.url, opts); err != nil || report.Troubled() || report.Streams < 4 {
						t.Errorf("%v: %+v", err, report)
					}
				}
			})
		}
		looks.Wait()
		t.Logf("%d entries were finished meanwhile", finished.Load())
	})
}
