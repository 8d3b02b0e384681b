package mutants

import (
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/testenv"
)

// mutant is the text of a scenario file, and how it differs from its design.
type mutant struct{ change, text string }

const unchanged = "unchanged"

// mutantsOf returns a design itself, and then each distinct mutant of it.
func mutantsOf(t *testing.T, file string) []mutant {
	design, err := sim.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	text := string(design.Spec.Data)
	inFile := func(source string) string { return strings.ReplaceAll(strings.TrimSpace(source), "\n", "\n    ") }
	all := []mutant{{unchanged, text}}
	for _, p := range design.Spec.Programs {
		for _, v := range variants(p.Texts[0].Source) {
			m := mutant{p.Name + " " + v.change, strings.Replace(text, inFile(p.Texts[0].Source), inFile(v.source), 1)}
			if !slices.ContainsFunc(all, func(other mutant) bool { return other.text == m.text }) {
				all = append(all, m)
			}
		}
	}
	return all
}

// tally has the counts that the test logs.
type tally struct {
	sync.Mutex
	counts map[string]int
}

func (c *tally) add(what string, n int) {
	c.Lock()
	defer c.Unlock()
	c.counts[what] += n
}

func TestTheJudgeAgreesWithAnOracleOnEveryMutant(t *testing.T) {
	testenv.Long(t)
	// The runs keep next to nothing, so the collector would otherwise take half of the time.
	usual := debug.SetGCPercent(800)
	t.Cleanup(func() { debug.SetGCPercent(usual) })
	files, _ := filepath.Glob("testdata/*.yaml")
	total := &tally{counts: map[string]int{}}
	for _, file := range files {
		for _, m := range testenv.Sample(mutantsOf(t, file), 3) {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+m.change, func(t *testing.T) {
				t.Parallel()
				compare(t, m, total)
			})
		}
	}
	t.Cleanup(func() {
		for _, what := range []string{
			"designs", "mutants that are mistakes in the text", "mutants judged", "passed by the judge", "passed by the oracle",
			"failed by the judge", "failed by the oracle", "failed only by a pair of faults",
			"runs of the judge", "runs of the oracle", "failing runs", "failing runs with advice", "failing mutants with advice",
		} {
			t.Logf("%7d %s", total.counts[what], what)
		}
		// With -run, only some of them are judged.
		if total.counts["designs"] == len(files) && (len(files) < 8 || total.counts["mutants judged"] < 100) {
			t.Error("want at least 8 designs and 100 mutants")
		}
	})
}

// compare has the judge and the oracle each give a verdict on one mutant.
func compare(t *testing.T, m mutant, total *tally) {
	sc, err := sim.Parse("mutant.yaml", []byte(m.text))
	var report *sim.Report
	if err == nil {
		report, err = sim.Explore(t.Context(), sc, sim.ExploreOptions{Workers: sim.Workers{SameName: restarts(sc.Spec)}})
	}
	if err != nil && m.change == unchanged {
		t.Fatal(err)
	} else if err != nil {
		t.Log(err)
		total.add("mutants that are mistakes in the text", 1)
		return
	}
	o := oracle{sc: sc.Spec, patience: patienceFor(sc.Spec)}
	wrong := o.judge(t.Context())
	verdict := "passed"
	if wrong != "" {
		verdict = "failed"
	}
	if report.Verdict != verdict || m.change == unchanged && !report.Passed {
		t.Errorf("the judge says %s: %+v\nthe oracle says %s: %s\n%s", report.Verdict, report.Told(), verdict, wrong, m.text)
	}
	total.add("runs of the judge", report.Runs)
	total.add("runs of the oracle", o.runs)
	if m.change == unchanged {
		total.add("designs", 1)
		return
	}
	total.add("mutants judged", 1)
	total.add(report.Verdict+" by the judge", 1)
	total.add(verdict+" by the oracle", 1)
	// The oracle tries the shorter plans first.
	total.add("failed only by a pair of faults", o.faults/2)
	checkAdvice(t, sc.Spec, report, total)
}

var number = regexp.MustCompile(`\b\d+\b`)

// patienceFor is long enough for the programs' longest limit to pass, and for a poll to notice. It takes
// each number in them for a time: in milliseconds from 1000 up, and else in seconds.
func patienceFor(sc *scenario.Scenario) (millis int64) {
	times := []int64{0, 0}
	for _, p := range sc.Programs {
		for _, digits := range number.FindAllString(p.Texts[0].Source, -1) {
			n, _ := strconv.ParseInt(digits, 10, 64)
			if n < second {
				n *= second
			}
			times = append(times, n)
		}
	}
	slices.Sort(times)
	const forWork = 3 * second
	return times[len(times)-1] + times[len(times)-2] + forWork
}

// commandsFor matches the commands for each type of key.
var commandsFor = map[string]*regexp.Regexp{
	"stream":     regexp.MustCompile(`\bX[A-Z]{3,}\b|\bNOACK\b|consumer group`),
	"list":       regexp.MustCompile(`\bB?[LR](PUSH|POP|MOVE|REM|RANGE|TRIM|INDEX|LEN)`),
	"sorted set": regexp.MustCompile(`\bB?Z[A-Z]{3,}\b`),
	"string":     regexp.MustCompile(`\b(GET|SET|SETNX)\b`),
}

// checkAdvice requires that advice names only commands for the type of key that its story is about.
// That is the type of a command in the story's result, or if there is none, of the queue.
func checkAdvice(t *testing.T, sc *scenario.Scenario, report *sim.Report, total *tally) {
	advised := 0
	for _, failure := range report.Failures {
		about := strings.TrimPrefix(failure.Story, failure.Fault)
		if typesIn(about) == nil {
			about = sc.Steps[0].Args[0]
		}
		for _, keyType := range typesIn(failure.Advice) {
			if !slices.Contains(typesIn(about), keyType) {
				t.Errorf("advice for a %s: %s\n%s", keyType, failure.Story, failure.Advice)
			}
		}
		if failure.Advice != "" {
			advised++
		}
	}
	total.add("failing runs", len(report.Failures))
	total.add("failing runs with advice", advised)
	total.add("failing mutants with advice", min(advised, 1))
	for _, told := range report.Told() {
		t.Log(told.Story, "\n", told.Advice)
	}
}

func typesIn(text string) (types []string) {
	for keyType, commands := range commandsFor {
		if commands.MatchString(text) {
			types = append(types, keyType)
		}
	}
	return types
}
