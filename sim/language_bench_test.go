package sim_test

import (
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// BenchmarkStepping reads every frame of every built-in scenario, as a page does. Python is the baseline of Go.
func BenchmarkStepping(b *testing.B) {
	for _, language := range []string{stage.Go, stage.Python} {
		b.Run(language, func(b *testing.B) {
			stepAll := func() (frames int) {
				for _, sc := range scenarios.All() {
					frames += stepThrough(b, sc, language)
				}
				return frames
			}
			frames := stepAll() // which compiles the programs
			for b.Loop() {
				stepAll()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*frames), "µs/frame")
		})
	}
}

func stepThrough(b *testing.B, sc *sim.Scenario, language string) (frames int) {
	run, err := stage.Start(b.Context(), sc, stage.Options{Workers: sim.Workers{Language: language}})
	if err != nil {
		b.Fatal(err)
	}
	defer run.Close()
	for more := true; more; frames++ {
		if _, err = run.Frame(); err == nil {
			more, err = run.Next()
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return frames
}
