package stage_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// crowded is a scenario whose worker dies half way through that many messages.
func crowded(t testing.TB, messages int) *sim.Scenario {
	sc, err := sim.Parse("crowded.yaml", fmt.Appendf(nil, `
title: Crowded
queue: orders
jobs: {email: {takes: 1s}}
programs:
  mailer: |
    while True:
        for id, fields in r.xreadgroup("g", me, {"orders": ">"}, count=1, block=0)[0][1]:
            work(fields["order"])
            r.xack("orders", "g", id)
actors: {a: {program: mailer, job: email}, b: {program: mailer, job: email}}
steps:
  - do: XGROUP CREATE orders g 0 MKSTREAM
  - {do: "XADD orders * order order-{n}", times: %d}
  - start: a
  - wait: %d500ms
  - kill: a
  - start: b
  - wait: %[1]ds`, messages, messages/2))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func TestTheOutlineMarksWhereAMessageGetsStuck(t *testing.T) {
	for messages, late := range map[int]int{30: 0, 600: 20} {
		outline, err := stage.Outline(t.Context(), crowded(t, messages), stage.Options{})
		fault := slices.IndexFunc(outline, func(f stage.FrameSummary) bool { return f.Mark == "fault" })
		stuck := slices.IndexFunc(outline, func(f stage.FrameSummary) bool { return f.Fate == sim.Stuck })
		if err != nil || fault < 0 || stuck < fault || stuck > fault+late {
			t.Errorf("with %d messages the kill is at frame %d, and the mark at %d: %v", messages, fault, stuck, err)
		}
	}
}

// BenchmarkOpening is what a page costs that opens at the end of a run. The small scenario is the baseline of the large.
func BenchmarkOpening(b *testing.B) {
	for _, messages := range []int{300, 3000} {
		b.Run(fmt.Sprint(messages), func(b *testing.B) {
			sc := crowded(b, messages)
			for b.Loop() {
				if _, err := stage.Outline(b.Context(), sc, stage.Options{}); err != nil {
					b.Fatal(err)
				}
				run, err := stage.Start(b.Context(), sc, stage.Options{})
				for more := err == nil; more; {
					more, err = run.Next()
				}
				if err == nil {
					_, err = run.Frame()
				}
				if err != nil {
					b.Fatal(err)
				}
				run.Close()
			}
		})
	}
}
