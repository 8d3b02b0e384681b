package acklab_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

func eachWithTasks(t *testing.T, test func(t *testing.T, sc *sim.Scenario)) {
	for _, sc := range slices.Concat(scenarios.All(), scenarios.Tasks()) {
		t.Run(sc.Name, func(t *testing.T) {
			t.Parallel()
			test(t, sc)
		})
	}
}

// widest is the most columns of a line of Go, with a tab as two: that of run's own first line. The stage has little more room.
const widest = 67

func TestEveryProgramIsInBothLanguages(t *testing.T) {
	eachWithTasks(t, func(t *testing.T, sc *sim.Scenario) {
		for _, p := range sc.Programs {
			if !strings.HasPrefix(p.In("go"), "package main\n") || strings.HasPrefix(p.In("python"), "package main\n") {
				t.Errorf("%s is in only one language", p.Name)
			}
			for line := range strings.SplitSeq(p.In("go"), "\n") {
				if len(line)+strings.Count(line, "\t") > widest {
					t.Errorf("%s has a line too wide for the stage: %s", p.Name, line)
				}
			}
		}
	})
}

// story plays a script, which must meet its expectations. It returns the events, less what only the client's spelling decides.
func story(t *testing.T, sc *sim.Scenario, language string) string {
	t.Helper()
	result, err := stage.PlayIn(t.Context(), sc, nil, language)
	if err != nil || result.Failures != nil {
		t.Fatalf("in %s: failures %v, error %v", language, result.Failures, err)
	}
	var events strings.Builder
	for _, e := range result.Trace {
		if e.Kind == "refused" { // go-redis tries each command four times while Redis is down
			continue
		}
		fmt.Fprintln(&events, e.Millis, e.Kind, e.Actor, strings.ToUpper(e.Command), e.Reply, e.Outcome)
	}
	return defaults.Replace(blockFirst.ReplaceAllString(events.String(), "XREAD $2 $1"))
}

var (
	blockFirst = regexp.MustCompile(`XREAD (BLOCK \d+) (COUNT \d+)`)
	defaults   = strings.NewReplacer("MAXLEN = ", "MAXLEN ", "MINID = ", "MINID ", " KEEPREF", "")
)

func TestBothLanguagesTellTheSameStory(t *testing.T) {
	eachWithTasks(t, func(t *testing.T, sc *sim.Scenario) {
		inGo, inPython := story(t, sc, "go"), story(t, sc, "python")
		// There a lost connection ends the Python, and go-redis is about to send its command again when the script restarts the worker.
		if sc.Name == "lost-ack" {
			if inGo == inPython {
				t.Error("it is listed as an exception, and is none")
			}
			return
		}
		if inGo != inPython {
			t.Error(firstDifference(inPython, inGo))
		}
	})
}

func TestBothLanguagesGetTheSameVerdict(t *testing.T) {
	testenv.Long(t)
	eachWithTasks(t, func(t *testing.T, sc *sim.Scenario) {
		if !testenv.All() && !slices.Contains([]string{"orders", "poison", "outbox", "lost-ack", "atomic-dlq"}, sc.Name) {
			t.Skip("it needs ACKLAB_TEST_ALL=true")
		}
		for _, p := range sc.Programs {
			verdict := func(language string) string {
				report, err := sim.Explore(t.Context(), sc, sim.ExploreOptions{Workers: sim.Workers{Program: p.Name, Language: language}})
				if err != nil {
					return err.Error() // some scenarios give the explorer no message
				}
				return report.Verdict
			}
			if inGo, inPython := verdict("go"), verdict("python"); inGo != inPython {
				t.Errorf("%s: in Go %q, and in Python %q", p.Name, inGo, inPython)
			}
		}
	})
}
