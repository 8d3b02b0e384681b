package sim

import (
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

func TestFailuresThatDifferOnlyInTheHintOnTimersAreToldOnce(t *testing.T) {
	report := newReport(nil, Workers{}, play.Findings{Outcomes: []trial.Outcome{
		{Message: "patient", Fate: Lost, Cause: cause.Cause{Kind: cause.Popped}, Waited: time.Second},
		{Message: "prompt", Fate: Lost, Cause: cause.Cause{Kind: cause.Popped}},
		{Message: "other", Fate: Lost, Cause: cause.Cause{Kind: cause.AckedEarly}},
	}})
	told := report.Told()
	if len(told) != 2 || told[0].Message != "patient" || told[1].Message != "other" {
		t.Fatalf("told %+v", told)
	}
	if !strings.HasSuffix(told[0].Advice, "longer than 1s to recover, raise --patience.") {
		t.Errorf("the advice lacks its hint: %s", told[0].Advice)
	}
}
