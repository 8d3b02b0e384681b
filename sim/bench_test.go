package sim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// The baseline of both is the wall clock: what the same runs would take in real time.

func BenchmarkTenVirtualMinutes(b *testing.B) {
	// The fix of killed-worker, whose survivor polls for the whole ten minutes.
	text := source(b, "killed-worker")
	head, _, _ := strings.Cut(text, "steps:\n")
	fix := text[strings.Index(text, "  - reset:"):strings.Index(text, "exercises:")]
	sc := parse(b, head+"steps:\n"+fix+"  - wait: 536s\n")
	for b.Loop() {
		result, err := stage.Play(b.Context(), sc, nil)
		if err != nil || result.Failures != nil || result.Trace[len(result.Trace)-1].Millis != 600_000 {
			b.Fatalf("failures %v, error %v, last event %+v", result.Failures, err, result.Trace[len(result.Trace)-1])
		}
	}
	b.ReportMetric(float64(b.N)*(10*time.Minute).Seconds()/b.Elapsed().Seconds(), "×real-time")
}

func BenchmarkCheckTheFive(b *testing.B) {
	var texts []string
	var virtual time.Duration
	for _, sc := range scenarios.All()[:5] {
		texts = append(texts, source(b, sc.Name))
		result, err := stage.Play(b.Context(), sc, nil)
		if err != nil {
			b.Fatal(err)
		}
		for i, e := range result.Trace[1:] {
			virtual += time.Duration(max(0, e.Millis-result.Trace[i].Millis)) * time.Millisecond
		}
	}
	for b.Loop() {
		for _, text := range texts {
			if failures, err := sim.Check(b.Context(), parse(b, text), nil); err != nil || failures != nil {
				b.Fatal(failures, err)
			}
		}
	}
	b.ReportMetric(float64(b.N)*virtual.Seconds()/b.Elapsed().Seconds(), "×real-time")
}
