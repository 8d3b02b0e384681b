package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// twoDone has a and b done by the worker, which is waiting for more.
const twoDone = `title: t
queue: q
jobs: {email: {}}
programs:
  p: |
    while True:
        for id, fields in r.xreadgroup("g", me, {"q": ">"}, block=0)[0][1]:
            work(fields["m"])
            r.xack("q", "g", id)
actors: {worker: {program: p, job: email}, spare: {program: p}}
steps:
  - do: XGROUP CREATE q g 0 MKSTREAM
  - do: XADD q * m a
  - do: XADD q * m b
  - start: worker
  - {wait: 1s, id: ready}
`

func exerciseWith(t *testing.T, keys string) *sim.Scenario {
	t.Helper()
	sc, err := sim.Parse("t.yaml", []byte(twoDone+"exercises: [{id: e, from: ready, task: t, "+keys+"}]"))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func gradeCommands(t *testing.T, sc *sim.Scenario, commands ...string) stage.Verdict {
	t.Helper()
	var actions []stage.Action
	for _, command := range commands {
		actions = append(actions, stage.Action{At: 1 << 30, Step: map[string]string{"do": command}})
	}
	verdict, err := stage.Grade(t.Context(), sc, stage.Options{Exercise: "e", Actions: actions})
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

func TestAConditionMayBeABound(t *testing.T) {
	for goal, want := range map[string]string{
		"done: {at_least: 1}":                          "[{done at least 1 2 (a, b) true}]",
		"done: {at_least: 3}":                          "[{done at least 3 2 (a, b) false}]",
		"done: {at_least: 2, at_most: 2}":              "[{done at least 2 2 (a, b) true} {done at most 2 2 (a, b) true}]",
		"done: {at_most: 1}":                           "[{done at most 1 2 (a, b) false}]",
		"done: {at_least: [b]}":                        "[{done at least b [a, b] true}]",
		"done: {at_least: [b, c]}":                     "[{done at least b, c [a, b] false}]",
		"lost: {at_least: [b]}":                        "[{lost at least b b is done false}]",
		"done: {at_least: [b, b]}":                     "[{done at least b, b [a, b] false}]",
		"done: {at_most: [c, b, a]}":                   "[{done at most c, b, a [a, b] true}]",
		"done: {at_most: [a], at_least: 1}":            "[{done at most a [a, b] false} {done at least 1 2 (a, b) true}]",
		"performed: {worker: {at_least: 1}}":           "[{performed by worker at least 1 2 true}]",
		"attempts: {a: {at_most: 0}}":                  "[{attempts at a at most 0 1 false}]",
		"replies: {XLEN q: {at_least: 3, at_most: 4}}": "[{XLEN q at least 3 and at most 4 2 false}]",
		"running: worker":                              "[{running [worker] [worker] true}]",
		"running: [worker, spare]":                     "[{running [worker, spare] [worker] false}]",
	} {
		if got := fmt.Sprint(gradeCommands(t, exerciseWith(t, "goal: {"+goal+"}")).Goal); got != want {
			t.Errorf("%s\nwant %s\ngot  %s", goal, want, got)
		}
	}
}

func TestTheWorldRunsOnOnceTheGoalHolds(t *testing.T) {
	sc := exerciseWith(t, `goal: {done: 2, replies: {GET k: 1}}, then: [
    {do: XADD q * m c}, {wait: 2m}, {expect: {done: 3}}, {kill: worker, say: It is *stopped*.}]`)
	const added, waited = `Redis is sent XADD q \* m c.`, " The clock moves on by 2m."
	for _, c := range []struct {
		commands []string
		passed   bool
		sequel   string
	}{
		{nil, false, "<nil>"},
		{[]string{"SET k 1"}, true, "&{" + added + waited + " It is *stopped*. []}"},
		{[]string{"SET k 1", "MULTI"}, true, "&{" + added + waited + " It is *stopped*. []}"},
		{[]string{"SET k 1", "XGROUP SETID q g 9999999999999"}, false, "&{" + added + waited + " [{done 3 2 (a, b) false}]}"},
		{[]string{"SET k 1", "XGROUP DESTROY q g"}, false, "&{" + added + waited + " worker has crashed: NOGROUP"},
		{[]string{"SET k 1", "XADD q 18446744073709551615-18446744073709551615 m z"}, false, "&{" + added + " [{XADD q * m c to be accepted (error) ERR"},
	} {
		verdict := gradeCommands(t, sc, c.commands...)
		if got := fmt.Sprint(verdict.Sequel); verdict.Passed() != c.passed || !strings.HasPrefix(got, c.sequel) {
			t.Errorf("%q passed: %t\nwant %s\ngot  %s", c.commands, verdict.Passed(), c.sequel, got)
		}
	}
}
