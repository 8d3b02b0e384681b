package acklab_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// A program has done nothing at the frame in which it starts, so that step's caption may only say what it will do.
func TestNoCaptionSaysThatAProgramWhichHasJustStartedHasActed(t *testing.T) {
	started := regexp.MustCompile(`^\S+ starts \S+$`)
	acts := regexp.MustCompile(`\b(reads|gets|pops|emails|charges|claims|acknowledges|subscribes|finds|tries|adds|blocks|catches up|goes on|goes out|go through)\b`)
	for _, sc := range slices.Concat(scenarios.All(), scenarios.Tasks()) {
		run, err := stage.Start(t.Context(), sc, stage.Options{Workers: sim.Workers{Language: stage.Python}})
		if err != nil {
			t.Fatal(err)
		}
		for more := true; more; more, _ = run.Next() {
			f, err := run.Frame()
			if err != nil {
				t.Fatal(err)
			}
			if f.Settled && started.MatchString(f.Narration) && acts.MatchString(f.Caption) {
				t.Errorf("%s?at=%d: %q, when only %s", sc.Name, f.Index, f.Caption, f.Narration)
			}
		}
		run.Close()
	}
}
