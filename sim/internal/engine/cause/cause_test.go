package cause_test

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/words"
)

// example is a small worker with one thing wrong. Its queue is q, and its job email.
type example struct {
	kind   cause.Kind
	setup  string // commands, with semicolons between; "" for inGroup
	job    string // more keys of the job
	worker string
	// Each of these programs, unless it is "", has an actor of that name. The biller does a second job, and the helper none.
	second, biller, helper, traffic string

	server, explore string // keys under those two

	only     string // the one run to make, or "" for a search
	sameName bool
	produced bool // the set-up stands for the user's own producer, so no key is known to be a queue

	story, advice string // a part of each; "" for no advice at all
}

// first returns the first run of the search that fails.
func (e example) first(t *testing.T) trial.Outcome {
	t.Helper()
	var programs, actors, steps strings.Builder
	for _, a := range []struct{ name, source, job string }{
		{"worker", e.worker, ", job: email"}, {"second", e.second, ", job: email"}, {"biller", e.biller, ", job: bill"}, {"helper", e.helper, ""}, {"traffic", e.traffic, ""},
	} {
		if a.source != "" {
			fmt.Fprintf(&programs, "%s: %q, ", a.name, a.source)
			fmt.Fprintf(&actors, "%s: {program: %[1]s%s}, ", a.name, a.job)
		}
	}
	for command := range strings.SplitSeq(cmp.Or(e.setup, inGroup), "; ") {
		fmt.Fprintf(&steps, "{do: %q}, ", command)
	}
	jobs, more := "email: {takes: 1s, "+e.job+"}", ""
	if e.biller != "" {
		jobs += ", bill: {}"
	}
	if e.traffic != "" {
		more = "explore: {traffic: [traffic]}"
	}
	if e.explore != "" {
		more = "server: {" + e.server + "}\nexplore: {" + e.explore + "}"
	}
	sc, err := scenario.Parse("t.yaml", fmt.Appendf(nil, "title: t\nqueue: q\ndlq: dlq\njobs: {%s}\nprograms: {%s}\nactors: {%s}\nsteps: [%s]\n%s", jobs, &programs, &actors, &steps, more))
	if err != nil {
		t.Fatal(err)
	}
	if e.produced {
		sc.Produced, sc.Queues, sc.Jobs[0].Queues = []string{"order-1"}, nil, nil
	}
	found, err := play.Explore(t.Context(), sc, play.Config{Workers: play.Workers{SameName: e.sameName}}, play.Search{Budget: 12, Only: e.only})
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(found.Outcomes, trial.Outcome.Failed)
	if i < 0 {
		t.Fatal("no run fails")
	}
	return found.Outcomes[i]
}

func TestEachCauseIsRecognisedAndTold(t *testing.T) {
	for _, e := range examples {
		t.Run(string(e.kind), func(t *testing.T) {
			t.Parallel()
			o := e.first(t)
			story, advice := words.Story(&o), words.Advice(&o)
			if o.Cause.Kind != e.kind || !strings.Contains(story, e.story) || !strings.Contains(advice, e.advice) || e.advice == "" && advice != "" {
				t.Errorf("want %q and %q, got the cause %q:\n%s\n%s", e.story, e.advice, o.Cause.Kind, story, advice)
			}
			if blamed := o.Cause.Setting != ""; blamed != strings.HasPrefix(advice, "The setting is to blame") {
				t.Errorf("the setting %q is to blame, and the advice is: %s", o.Cause.Setting, advice)
			}
			if atZero := !strings.Contains(e.setup+e.worker+e.helper, "$"); atZero && e.kind != cause.NoGroup && strings.Contains(advice, "at 0") {
				t.Errorf("it starts at 0 already, and is told: %s", advice)
			}
		})
	}
}

func TestEveryKindHasAnExampleAndATelling(t *testing.T) {
	source, err := os.ReadFile("cause.go")
	if err != nil {
		t.Fatal(err)
	}
	declared := regexp.MustCompile(`Kind = "(.+?)"`).FindAllStringSubmatch(string(source), -1)
	if len(declared) < 40 {
		t.Fatalf("only %d kinds were found", len(declared))
	}
	for _, match := range declared {
		c := cause.Cause{Kind: cause.Kind(match[1]), Message: "order-1"}
		// Only a real process has a verifier, so the tests of Grade have that example.
		if c.Kind != cause.DoneAgain && !slices.ContainsFunc(examples, func(e example) bool { return e.kind == c.Kind }) {
			t.Errorf("%s has no example", c.Kind)
		}
		// Both panic if their sentence has a part that does not exist.
		if story, _ := words.Cause(c), words.Remedy(c); !strings.Contains(story, c.Message) {
			t.Errorf("the story of %s does not name its message: %q", c.Kind, story)
		}
	}
}
