package stageui

import (
	"strings"
	"testing"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/sim"
)

func TestAVerdictThatTellsOneStoryCountsTheOtherFates(t *testing.T) {
	report := &sim.Report{Runs: 9, Failures: []sim.Trial{{Fate: sim.Stuck}, {Fate: sim.Lost}, {Fate: sim.Stuck}}}
	html, err := templ.ToGoHTML(t.Context(), Findings(report, FirstTold(report), recordingLink))
	if want := "3 of 9 runs failed: 1 lost, 2 stuck<"; err != nil || !strings.Contains(string(html), want) {
		t.Errorf("want %q in %s (%v)", want, html, err)
	}
}
