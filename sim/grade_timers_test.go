package sim_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
)

// timerCase is a worker whose own timers decide its verdict, in the run that kills it at its work.
type timerCase struct {
	traits   string
	patience time.Duration
	produce  []string
	run      string
	fate     sim.Fate
	story    string // "" for a pass
}

// sideBySide runs all the cases at once, since they only wait.
func sideBySide(t *testing.T, cases []timerCase) {
	var all sync.WaitGroup
	for _, c := range cases {
		all.Go(func() {
			t.Run(c.traits, func(t *testing.T) {
				if c.run == "" {
					c.run = killedAtWork
				}
				report := grade(t, oneOrder(t, ""), fullWorker(c.traits, sim.GradeOptions{Only: c.run, Patience: c.patience, Produce: c.produce}))
				wantVerdict(t, report, c.fate, c.story)
			})
		})
	}
	all.Wait()
}

func TestTimersDecideAVerdict(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	const patience = 8 * time.Second
	sideBySide(t, []timerCase{
		// The sweep's jump lets its stream expire.
		{traits: "ticker every=3s limit=1s keeps-alive", patience: patience},
		{traits: "janitor=3s stale=30s limit=5m looks-first", patience: patience},
		{traits: "janitor=3s stale=90s", patience: patience},
		{traits: "exits-when-idle", patience: patience},
		{traits: "long-limit ticker", patience: patience},
		{traits: "janitor=3s stale=4m limit=5m", patience: patience, fate: sim.Lost, story: "DELCONSUMER"},
		// Its claim would come first, if the clock did not stand still.
		{traits: "janitor=5s stale=1s limit=4s", patience: patience, fate: sim.Lost, story: "DELCONSUMER"},
		{traits: "never-claims", patience: 2 * time.Second, fate: sim.Stuck, story: "still owed after the 2s that were allowed"},
	})
}

// These have the timers that the docs promise to be right about, and no flags. They take two minutes of waiting, and no processor.
func TestRealTimersDecideAVerdictWithNoFlags(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	sideBySide(t, []timerCase{
		{traits: ""},
		{traits: "ticker every=1m"},
		{traits: "janitor=90s stale=30s", fate: sim.Lost, story: "DELCONSUMER"},
		{traits: "janitor=1m stale=30s limit=5m", fate: sim.Lost, story: "DELCONSUMER"},
		{traits: "renamed ticker every=70s no-key", produce: producer, run: "kill-after:w1:L0:work:1", fate: sim.Duplicated, story: "2 times"},
	})
}

func TestAStuckRunIsShownBeforeItIsConfirmed(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	var told []string
	opts := fullWorker("never-claims", sim.GradeOptions{Patience: 3 * time.Second, Only: killedAtWork})
	opts.Doubted = func(trial sim.Trial) { told = append(told, "doubted "+string(trial.Fate)) }
	opts.Swept = func(r *sim.Report) {
		if len(r.Failures) == 0 && len(r.Undecided) == 1 && r.Undecided[0].Unconfirmed {
			told = append(told, "swept")
		}
	}
	opts.Waiting = func(what string, _ time.Duration) { told = append(told, what) }
	report := grade(t, oneOrder(t, ""), opts)
	const want = "doubted stuck; swept; Waiting in real time for 1 run to recover its message, up to 3s after each fault"
	if got := strings.Join(told, "; "); !strings.HasPrefix(got, want) || len(report.Failures) != 1 || !strings.Contains(report.Failures[0].Advice, "raise --patience") {
		t.Errorf("it told %q, and found %+v", got, report.Failures)
	}
}

func TestAPassSaysWhatWasNotTried(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	for want, opts := range map[string]sim.GradeOptions{
		"With --quick, the worker's own timers were not waited for": worker("", sim.GradeOptions{Budget: 3}),
		"No timer longer than 1s was waited for":                    fullWorker("", sim.GradeOptions{Budget: 3, Patience: time.Second}),
		"its Idempotency-Key was taken on trust":                    worker("", sim.GradeOptions{Only: "kill-after:w1:L0:work:1"}),
		"No run waited for the worker's own timers":                 fullWorker("", sim.GradeOptions{Budget: 1}),
	} {
		if report := grade(t, oneOrder(t, ""), opts); !report.Passed || !strings.Contains(report.Untested, want) {
			t.Errorf("want a pass with %q, got %s with %q", want, report.Verdict, report.Untested)
		}
	}
}
