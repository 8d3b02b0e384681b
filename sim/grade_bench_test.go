package sim_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// referenceIdleLimit is that of docs/examples/go.
const referenceIdleLimit = time.Minute

// BenchmarkGrade compares a quick grading of the Go reference with waiting out its idle limits in real time.
//
//	idle-s/op    the whole idle limits that passed in its runs, added up; reruns do not count
//	speed-up     that, over the time that the grading took
//	vs-longest   the same for the longest run alone, as if all could have waited at once at no cost
func BenchmarkGrade(b *testing.B) {
	reference := filepath.Join(b.TempDir(), "reference.exe")
	if out, err := exec.Command("go", "build", "-C", "../docs/examples/go", "-o", reference).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{"orders", "poison", "busy"} {
		b.Run(name, func(b *testing.B) {
			var all, longest time.Duration
			for b.Loop() {
				report := grade(b, gradedTask(b, name), sim.GradeOptions{Command: []string{reference}, Quick: true})
				b.StopTimer()
				if !report.Passed {
					b.Fatal(report.Failures)
				}
				waits := idleWaits(b, report)
				for _, wait := range waits {
					all += wait
				}
				longest += slices.Max(waits)
				b.StartTimer()
			}
			b.ReportMetric(all.Seconds()/float64(b.N), "idle-s/op")
			b.ReportMetric(all.Seconds()/b.Elapsed().Seconds(), "speed-up")
			b.ReportMetric(longest.Seconds()/b.Elapsed().Seconds(), "vs-longest")
		})
	}
}

// idleWaits returns the length of each run on its own clock, rounded down to whole idle limits.
func idleWaits(b *testing.B, report *sim.Report) (waits []time.Duration) {
	for _, trial := range report.Trials {
		sc, opts := stage.ReplayOf(report, trial)
		waits = append(waits, until(b, start(b, sc, opts), toTheEnd).Clock.Truncate(referenceIdleLimit))
	}
	return waits
}
