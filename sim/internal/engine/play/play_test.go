package play

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/words/reason"
)

func parse(t *testing.T, text string) *scenario.Scenario {
	t.Helper()
	sc, err := scenario.Parse("t.yaml", []byte("title: t\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func TestCheckFindsWhatIsWrongWithAScriptOrAnExercise(t *testing.T) {
	const exercise = "steps: [{do: PING}]\nexercises: [{id: e, task: t, goal: {replies: {GET k: 1}}, "
	for text, want := range map[string]string{
		"steps: [{do: INCR k, reply: 1}]":                                                                    "",
		"steps: [{do: INCR k, reply: 2}]":                                                                    "INCR k: want 2, got 1",
		"steps: [{do: BLPOP k 0, reply: null}]":                                                              "BLPOP k 0: want null, got no reply",
		"steps: [{do: INCR k}, {reset: again}, {do: GET k, reply: 1}]":                                       "GET k: want 1, got null",
		exercise + "solution: [{do: INCR k}], wrong: [{do: DECR k}]}]":                                       "",
		exercise + "then: [{do: INCR k, reply: 2}], solution: [{do: INCR k}], wrong: [{do: SET k 2}]}]":      "",
		exercise + "then: [{do: INCR j, reply: 1}], solution: [{do: INCR k}], wrong: [{do: MSET k 1 j x}]}]": "",
		exercise + "then: [{do: INCR k, reply: 3}], solution: [{do: INCR k}]}]":                              "exercise e: solution: then: INCR k: want 3, got 2",
		exercise + "then: [{do: BLPOP j 0, reply: _}], solution: [{do: INCR k}]}]":                           "exercise e: solution: then: BLPOP j 0: want _, got no reply",
		exercise + "then: [{do: INCR k, reply: 2}], wrong: [{do: SET k 1}]}]":                                "exercise e: wrong answer: goal: want it to be missed, got it is reached, and `then` holds",
		exercise + "solution: [{do: DECR k}]}]":                                                              "exercise e: solution: GET k: want 1, got -1",
		exercise + "solution: [{do: INCR k}], wrong: [{do: SET k 1}]}]":                                      "exercise e: wrong answer: goal: want it to be missed",
	} {
		failures, err := Check(t.Context(), parse(t, text), nil)
		var found []string
		for _, f := range failures {
			found = append(found, f.Subject+": want "+f.Want+", got "+f.Got)
		}
		got := strings.Join(found, "\n")
		if err != nil || !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s\nwant %q, got %q, %v", text, want, got, err)
		}
	}
}

// captions plays a script with some actions, and returns each frame's caption, or "forked".
func captions(t *testing.T, sc *scenario.Scenario, actions ...Action) (all []string) {
	t.Helper()
	p, err := New(t.Context(), sc, Config{})
	if err != nil {
		t.Fatal(err)
	}
	cutter, err := Cut(p, nil, actions)
	if err == nil {
		err = EachFrame(cutter, func() {
			if all = append(all, cutter.Scene.Caption); p.Forked {
				all[len(all)-1] = "forked"
			}
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return slices.Compact(all)
}

func TestOnlyAnActionThatChangesSomethingForksARunAndOnlyItsPart(t *testing.T) {
	sc := parse(t, "summary: start\nsteps: [{do: SET k 1, say: one}, {do: GET k, say: two}, {reset: again, say: three}]")
	for command, want := range map[string]string{"GET k": "start one two three", "DEL k": "start one forked three"} {
		if got := strings.Join(captions(t, sc, Action{At: 1, Step: map[string]string{"do": command}}), " "); got != want {
			t.Errorf("after %s: want %s, got %s", command, want, got)
		}
	}
}

func TestAnExerciseAdmitsOnlyTheStepsThatItAllows(t *testing.T) {
	sc := parse(t, "steps: [{do: PING}]\nexercises: [{id: e, task: t, allow: [do], goal: {replies: {GET k: 1}}}]")
	p, err := New(t.Context(), sc, Config{Exercise: "e"})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if _, err := p.Admit(map[string]string{"do": "PING"}); err != nil {
		t.Error(err)
	}
	if _, err := p.Admit(map[string]string{"wait": "1s"}); !errors.Is(err, reason.NotAllowed) {
		t.Errorf("got %v", err)
	}
}

func TestAMistakeInAProgramEndsAScriptButNotAnImprovisedRun(t *testing.T) {
	sc := parse(t, "programs: {p: \"r.ping()\\nfail('oops')\"}\nactors: {a: {program: p}}\nsteps: [{start: a}, {wait: 1s}]")
	for _, improvised := range []bool{false, true} {
		p, err := New(t.Context(), sc, Config{})
		if err != nil {
			t.Fatal(err)
		}
		if improvised {
			p.LeaveScript()
		}
		p.TakeAll(sc.Steps)
		if err := p.Finish(); (err == nil) != improvised || err != nil && !strings.Contains(err.Error(), "line 2: ") {
			t.Errorf("improvised is %v: got %v", improvised, err)
		}
	}
}

func TestACaptionWaitsUntilItsStepIsDone(t *testing.T) {
	sc := parse(t, "summary: start\nsteps: [{do: INCR k, times: 3, say: three}, {do: GET k}, {do: INCR k, say: four}]")
	if got, want := captions(t, sc), []string{"start", "", "three", "four"}; !slices.Equal(got, want) {
		t.Errorf("want %q, got %q", want, got)
	}
}
