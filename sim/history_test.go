package sim_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/stage"
)

const historyScenario = `
title: History
queue: orders
dlq: dead
jobs: {email: {takes: 1s}}
programs:
  mailer: |
    while True:
        for _, entries in r.xreadgroup("g", me, {"orders": ">"}, count=2, block=1000) or []:
            for id, fields in entries:
                work(fields["order"])
                r.xack("orders", "g", id)
actors: {w: {program: mailer, job: email}}
steps:
  - {as: shop, do: XGROUP CREATE orders g 0 MKSTREAM}
`

// lastHistory plays some steps after those of historyScenario.
func lastHistory(t *testing.T, opts stage.Options, steps ...string) (stage.History, stage.Frame) {
	t.Helper()
	sc, err := sim.Parse("history.yaml", []byte(historyScenario+"  - "+strings.Join(steps, "\n  - ")))
	if err != nil {
		t.Fatal(err)
	}
	run, err := stage.Start(t.Context(), sc, opts)
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	for more := true; more; {
		more, _ = run.Next() // History has the error
	}
	history, err := run.History()
	if err != nil {
		t.Fatal(err)
	}
	frame, _ := run.Frame()
	return history, frame
}

// changes lists the values of each series, without repeats.
func changes(h stage.History) string {
	var all []string
	for _, s := range h.Series {
		all = append(all, fmt.Sprint(s.Measure, " ", s.Key, slices.Compact(slices.Clone(s.Values))))
	}
	return strings.Join(all, ", ")
}

func TestAHistoryFoldsIdlePollsAndReadsRedisBack(t *testing.T) {
	steps := []string{
		`{as: shop, do: "XADD orders * order o{n}", times: 2}`, "start: w", "wait: 60s",
		"{drop: w, what: reply}", "{as: shop, do: XADD orders * order o3}", "wait: 1s",
		"{as: shop, do: XADD dead * order o3}", "{as: w, work: o1}",
	}
	history, frame := lastHistory(t, stage.Options{History: true}, steps...)
	var got []string
	for _, p := range history.Spans {
		command, _, _ := strings.Cut(p.Command, " ")
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(p.Millis/1000, p.Kind, command, p.Count, p.Messages, p.Lasts, p.Again, p.States["w"])), " "))
	}
	want := []string{
		"0 command XGROUP 1 [] 0s false idle",
		"0 command XADD 2 [o1 o2] 0s false idle",
		"0 start 0 [] 0s false running",
		"0 command XREADGROUP 1 [o1 o2] 0s false running",
		"0 work 0 [o1] 0s false working",
		"1 command XACK 1 [o1] 0s false running",
		"1 work 0 [o2] 0s false working",
		"2 command XACK 1 [o2] 0s false running",
		"2 block XREADGROUP 1 [] 0s false blocked",
		"2 idle 57 [] 58s false blocked",
		"60 reply XREADGROUP 0 [] 0s false running",
		"60 block XREADGROUP 1 [] 0s false blocked",
		"60 drop 0 [] 0s false blocked",
		"60 command XADD 1 [o3] 0s false running",
		"60 reply XREADGROUP 0 [o3] 0s false running",
		"60 work 0 [o3] 0s false working",
		"61 lost-reply XACK 1 [o3] 0s false crashed",
		"61 crash 0 [] 0s false crashed",
		"61 command XADD 1 [o3] 0s false crashed",
		"61 work 0 [o1] 0s true crashed",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the spans are\n%s", strings.Join(got, "\n"))
	}
	if got, want := changes(history), "length orders[0 1 2 3], lag orders[-1 0 1 2 0], pending orders[-1 0 2 1 0 1 0], dlq dead[0 1]"; sortedParts(got) != sortedParts(want) {
		t.Errorf("want %s\ngot  %s", want, got)
	}

	none, same := lastHistory(t, stage.Options{}, steps...)
	if !reflect.DeepEqual(none, stage.History{}) || !reflect.DeepEqual(frame, same) {
		t.Errorf("without the option, the history is %v and the last frame\n%v\nin place of\n%v", none, same, frame)
	}
}

func sortedParts(list string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(list, ", ")), ", ")
}

func TestAHistoryIsBoundedAndEndsWithItsPart(t *testing.T) {
	steps := []string{`{as: shop, do: "XADD orders * order o{n}", times: 900}`, "start: w", "wait: 1000s"}
	history, _ := lastHistory(t, stage.Options{History: true}, steps...)
	if len(history.Spans) > 120 || history.Earlier < 2000 || len(history.Times) > 300 || len(history.Times) < 100 || !slices.IsSorted(history.Times) {
		t.Errorf("it has %d spans after %d, and readings at %v", len(history.Spans), history.Earlier, history.Times)
	}
	for _, s := range history.Series {
		if last := s.Values[len(history.Times)-1]; last != map[string]int{"length": 900}[s.Measure] {
			t.Errorf("%s ends at %d", s.Measure, last)
		}
	}
	history, _ = lastHistory(t, stage.Options{History: true}, "start: w", "reset: Again", "do: RPUSH orders a b")
	if len(history.Spans) != 1 || sortedParts(changes(history)) != "dlq dead[0], length orders[0 2]" {
		t.Errorf("after a reset it has %d spans, and %s", len(history.Spans), changes(history))
	}
}

func TestALiveSandboxHasAHistoryThatNobodyWatched(t *testing.T) {
	sandbox, err := live.Open(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	for _, step := range []map[string]string{{"do": "RPUSH q a"}, {"wait": "10s"}, {"do": "RPUSH q b"}, {"wait": "10s"}, {"do": "LPOP q"}} {
		if err := sandbox.Act(step); err != nil {
			t.Fatal(err)
		}
	}
	history, err := sandbox.History()
	if err != nil || len(history.Spans) != 3 || history.Times[len(history.Times)-1] < 20*time.Second || changes(history) != "length q[0 1 2 1]" {
		t.Errorf("it has %d spans, and %s at %v (%v)", len(history.Spans), changes(history), history.Times, err)
	}
}
