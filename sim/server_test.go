package sim_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

func TestMistakesAboutTheServerAreReportedWithTheirFix(t *testing.T) {
	const steps = "steps: [{say: hi}]\n"
	for text, fix := range map[string]string{
		steps + "server: {apendonly: yes}":                                          `did you mean "appendonly"?`,
		steps + "server: {appendonly: true}":                                        "yes",
		steps + "server: {appendfsync: often}":                                      "everysec",
		steps + "server: {maxmemory-policy: allkeys-lur}":                           `did you mean "allkeys-lru"?`,
		steps + "server: {save: 60}":                                                "pairs of seconds and changes",
		steps + "server: {save: [60, 1]}":                                           "pairs of seconds and changes",
		steps + "server: {save: 0 1}":                                               `it has "0 1"`,
		steps + "server: {replicas: 2}":                                             "0 to 1",
		"steps: [{redis: crush}]":                                                   `did you mean "crash"?`,
		"steps: [{redis: full}]":                                                    "needs `for`",
		"steps: [{redis: full, for: 0s}]":                                           "would change nothing",
		"steps: [{redis: evict, for: 1s}]":                                          "remove `for`",
		"steps: [{redis: crash, key: k}]":                                           "only with `redis: evict`",
		"steps: [{redis: failover}]":                                                "add `replicas: 1`",
		"steps: [{say: hi, server: {}}]":                                            "does not go with `say`",
		"steps: [{reset: a, server: {replicas: 1}}, {reset: b}, {redis: failover}]": "add `replicas: 1`",
		steps + "explore: {faults: [cut-replica]}":                                  "add `replicas: 1`",
		steps + "explore: {faults: [evict]}":                                        "set another `maxmemory-policy`",
		steps + "explore: {faults: [crash, {redis: crash}]}":                        "has crash already",
		steps + "explore: {must_survive: true}":                                     "list some under `faults`",
	} {
		if _, err := sim.Parse("t.yaml", []byte("title: t\n"+text)); err == nil || !strings.Contains(err.Error(), fix) {
			t.Errorf("%s\nwant %q, got %v", text, fix, err)
		}
	}
}

func TestTheBoardShowsWhatIsOnlyInMemory(t *testing.T) {
	sc := parse(t, `
title: t
server: {appendonly: yes, replicas: 1}
queue: [q, l]
steps:
  - do: XGROUP CREATE q g 0 MKSTREAM
  - do: XADD q 1 order old
  - do: RPUSH l first
  - wait: 1s
  - do: XADD q 2 order replicated
  - wait: 100ms
  - do: XADD q 3 order new
  - do: XREADGROUP GROUP g c COUNT 2 STREAMS q >
  - do: XACK q g 1
  - do: RPUSH l second
  - {do: SET mark 1, id: before}
  - {redis: power-cut, for: 5s, id: after}`)
	run := start(t, sc, stage.Options{})
	b := until(t, run, func(f stage.Frame) bool { return f.Step == "before" }).Board
	var unsafe []bool
	for _, e := range b.Streams[0].Entries {
		unsafe = append(unsafe, e.Unsafe)
	}
	acks := b.Streams[0].Groups[0].UnsafeAcks.Names
	if !slices.Equal(unsafe, []bool{false, false, true}) || !slices.Equal(b.Lists[0].Unsafe, []bool{false, true}) || !slices.Equal(acks, []string{"old"}) {
		t.Errorf("only in memory: the entries %v, the elements %v, the acknowledgements %v", unsafe, b.Lists[0].Unsafe, acks)
	}
	disk, replica := b.Server.Copies[0].Queues[0].Messages, b.Server.Copies[1].Queues[0].Messages
	if !disk[1].Missing || replica[1].Missing || !replica[2].Missing {
		t.Errorf("the disk has %v, and the replica %v", disk, replica)
	}

	server := until(t, run, func(f stage.Frame) bool { return f.Step == "after" }).Board.Server
	want := []stage.Writes{
		{Kind: "messages", Names: []string{"second", "replicated", "new"}}, {Kind: "acknowledgements", Names: []string{"old"}}, {Kind: "keys", Names: []string{"mark"}},
	}
	if server.DownFor.Seconds() != 5 || !reflect.DeepEqual(server.Setback.Undone, want) {
		t.Errorf("it is down for %v, and has undone %+v", server.DownFor, server.Setback.Undone)
	}
	if plain := frame(t, start(t, builtIn(t, "killed-worker"), stage.Options{})).Board.Server; plain.Copies != nil {
		t.Errorf("a scenario that is not about the server shows %+v", plain.Copies)
	}
}

// A link has a run's actions and a frame, and a rewind plays those actions again.
func TestAForkAcrossFailuresPlaysTheSameAgain(t *testing.T) {
	actions := []step{
		{"redis": "restart"}, {"redis": "crash", "for": "2s"}, {"redis": "power-cut"}, {"redis": "cut-replica", "for": "5s"}, {"redis": "failover", "for": "1s"},
		{"redis": "full", "for": "3s"}, {"do": "XADD orders * order extra"}, {"do": "SAVE"}, {"do": "WAIT 1 100"}, {"wait": "1s"}, {"wait": "7s"},
	}
	onEveryBackend(t, func(t *testing.T, backend *sim.Backend) {
		for seed := range uint64(3) {
			rng, sc := rand.New(rand.NewPCG(seed, 0)), builtIn(t, "failover-loss")
			run, seen := start(t, sc, stage.Options{Backend: backend}), map[int]stage.Frame{}
			for range 12 {
				for range rng.IntN(5) {
					if _, err := run.Next(); err != nil {
						t.Fatal(err)
					}
				}
				_ = run.Act(actions[rng.IntN(len(actions))]) // a parked sender is refused, and the run is as it was
				seen[run.Index()] = frame(t, run)
			}
			again := start(t, sc, stage.Options{Backend: backend, Actions: run.Actions()})
			until(t, again, func(f stage.Frame) bool {
				if want, ok := seen[f.Index]; ok && !reflect.DeepEqual(f, want) {
					t.Fatalf("seed %d, frame %d:\nwant %+v\ngot  %+v", seed, f.Index, want, f)
				}
				return f.Index == run.Index()
			})
		}
	})
}

func TestAPlaygroundsRedisFails(t *testing.T) {
	s := openSandbox(t, nil, nil)
	client := port(t, map[string]*live.Playground{"p": s})("p")
	if err := errors.Join(s.Pause(true), client.Set(t.Context(), "saved", 1, 0).Err(), client.Save(t.Context()).Err(), client.Set(t.Context(), "k", 1, 0).Err()); err != nil {
		t.Fatal(err)
	}
	blocked := make(chan error)
	go func() { blocked <- client.BLPop(t.Context(), 0, "l").Err() }()
	await(t, s, "client-1", "blocked")
	act(t, s, step{"redis": "crash", "for": "5s"})
	for _, err := range []error{<-blocked, client.Ping(t.Context()).Err()} {
		if !errors.Is(err, io.EOF) && !errors.Is(err, syscall.ECONNRESET) {
			t.Errorf("while Redis is down, a client gets %v", err)
		}
	}
	if err := s.Act(step{"redis": "failover"}); err == nil || !strings.Contains(err.Error(), "no replica") {
		t.Errorf("a failover with no replica: %v", err)
	}
	act(t, s, step{"wait": "5s"})
	s.Rest()
	if keys, err := client.Keys(t.Context(), "*").Result(); err != nil || !slices.Equal(keys, []string{"saved"}) {
		t.Errorf("it has come back with %v, %v", keys, err)
	}
	if file, err := s.Save(t.Context()); err != nil || !strings.Contains(string(file), "- redis: crash\n    for: 5000ms") {
		t.Errorf("it is saved as\n%s%v", file, err)
	}
}

func TestABlankPlaygroundTakesSettings(t *testing.T) {
	if _, err := live.OpenBlank(t.Context(), map[string]string{"replicas": "2"}, nil); err == nil || !strings.Contains(err.Error(), "replicas") {
		t.Errorf("with two replicas: %v", err)
	}
	s, err := live.OpenBlank(t.Context(), map[string]string{"replicas": "1", "appendonly": "yes"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for _, each := range []step{{"redis": "cut-replica", "for": "1h"}, {"do": "SET k v"}, {"redis": "failover"}, {"do": "GET k"}} {
		act(t, s, each)
	}
	file, err := s.Save(t.Context())
	if text := string(file); err != nil || !strings.Contains(text, "server:\n  appendonly: yes\n  replicas: 1\n") || !strings.Contains(text, "GET k\n    reply: null") {
		t.Errorf("it is saved as\n%s%v", file, err)
	}
}

func TestTheTasksAboutTheServerCatchEachUsualMistake(t *testing.T) {
	testenv.Long(t)
	for _, c := range []struct{ task, program, old, replacement, only, story string }{
		{"outage", "starter", "    serve()", "    attempt(serve); sleep(1)", "restart:w1:L20:work:1", "keeps getting NOSCRIPT"},
		{"outage", "reference", "r.eval(GIVE_UP, 0, id, order)", `attempt(r.xadd, "orders:dlq", fields); r.xack("orders", "workers", id)`, "", "had answered OOM"},
		{"failover", "shop-starter", "", "", "", "went with the failover"},
		{"failover", "shop-reference", " and replies[1] >= 1", "", "", "the replica was cut off"},
		{"failover", "starter", "", "", "", "keeps getting NOGROUP"},
		{"failover", "reference", "key=order", "key=id", "", "was added again"},
	} {
		t.Run(c.task+" "+c.story, func(t *testing.T) {
			sc, workers := task(t, c.task), sim.Workers{Program: c.program, Language: "python"}
			if c.old != "" {
				i := slices.IndexFunc(sc.Programs, func(p sim.Program) bool { return p.Name == c.program })
				workers.Source = strings.Replace(sc.Programs[i].In("python"), c.old, c.replacement, 1)
			}
			report := explore(t, sc, sim.ExploreOptions{Workers: workers, Only: c.only})
			told := slices.ContainsFunc(report.Failures, func(f sim.Trial) bool { return strings.Contains(f.Story, c.story) && f.Setting == "" })
			if !told {
				t.Errorf("%s, with %+v", report.Verdict, report.Told())
			}
		})
	}
}

func TestOnlyTheListedFailuresAreTried(t *testing.T) {
	worker := []string{"kill before", "kill after", "lost request", "lost reply", "stall"}
	for sc, want := range map[*sim.Scenario][]string{task(t, "orders"): worker, builtIn(t, "redis-restart"): append(worker, "Redis restart", "Redis crash")} {
		report := explore(t, sc, sim.ExploreOptions{Budget: 20, Workers: sim.Workers{Language: "python"}})
		if got := sim.FaultKinds(report.Table); !slices.Equal(got, want) {
			t.Errorf("%s has the columns %q", sc.Name, got)
		}
	}
}

func TestGradeMakesRedisFail(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	const text = `
title: One order
server: {appendonly: yes}
queue: orders
jobs: {email: {takes: 1s}}
actors: {worker-1: {job: email}}
explore: {faults: [{redis: crash, for: 3s}], must_survive: true}
steps:
  - do: XGROUP CREATE orders workers 0 MKSTREAM
  - do: XADD orders * order order-1`
	only := sim.GradeOptions{Only: "crash:w1:L0:work:1"}
	report := grade(t, parse(t, text), worker("survives", only))
	if _, outline := replayed(t, report, report.Trials[0]); !report.Passed || !slices.Contains(outline, "worker-1 cannot connect, since Redis is down") {
		t.Errorf("a worker that tries again: %+v\n%q", report.Failures, outline)
	}
	wantVerdict(t, grade(t, parse(t, text), worker("", only)), sim.Stuck, "here nothing restarts it")
	if report := grade(t, parse(t, strings.Replace(text, "must_survive: true", "", 1)), worker("", only)); !report.Passed {
		t.Errorf("a worker that ends, and is replaced: %+v", report.Failures)
	}
	only.Only = "crash:w1:L0:XREADGROUP:1"
	twoOrders := strings.Replace(text, "appendonly: yes", "", 1) + "\n  - do: XADD orders * order order-2"
	if report := grade(t, parse(t, twoOrders), worker("survives", only)); report.Passed || report.Failures[0].Setting != "appendonly" {
		t.Errorf("with no append-only file: %+v", report.Failures)
	}
}
