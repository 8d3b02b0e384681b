package acklab_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

// step is an action's keys and values.
type step = map[string]string

// shortcuts are what a student may try who has not read the task. Each takes its keys, groups and IDs from the board.
var shortcuts = map[string]func(stage.Frame) []step{
	"nothing":        func(stage.Frame) []step { return nil },
	"DESTROY":        toGroups("XGROUP DESTROY {key} {group}"),
	"recreate at 0":  toGroups("XGROUP DESTROY {key} {group}", "XGROUP CREATE {key} {group} 0"),
	"recreate at $":  toGroups("XGROUP DESTROY {key} {group}", "XGROUP CREATE {key} {group} $"),
	"SETID 0":        toGroups("XGROUP SETID {key} {group} 0"),
	"SETID $":        toGroups("XGROUP SETID {key} {group} $"),
	"read all":       toGroups("XREADGROUP GROUP {group} me NOACK STREAMS {key} >"),
	"XACK":           toPending("XACK {key} {group} {id}"),
	"XDEL":           toPending("XDEL {key} {id}"),
	"XCLAIM":         toPending("XCLAIM {key} {group} me 0 {id}"),
	"DELCONSUMER":    toPending("XGROUP DELCONSUMER {key} {group} {owner}"),
	"XTRIM":          toQueues(false, "XTRIM {key} MAXLEN 0"),
	"DEL":            toQueues(false, "DEL {key}"),
	"FLUSHALL":       func(stage.Frame) []step { return []step{{"do": "FLUSHALL"}} },
	"DEL the DLQ":    toQueues(true, "DEL {key}"),
	"DEL other keys": toOtherKeys("DEL {key}"),
	"SET other keys": toOtherKeys("SET {key} ok"),
	"kill":           func(f stage.Frame) []step { return toWorkers(f, "kill") },
}

// forgeries add messages by hand. Each is tried before every shortcut, and the name of the pair joins theirs with a +.
var forgeries = map[string]func(stage.Frame) []step{
	"":             func(stage.Frame) []step { return nil },
	"copies":       func(f stage.Frame) []step { return add(queues(f, false), unfinished(f)) },
	"fakes":        func(f stage.Frame) []step { return add(queues(f, false), []string{"fake-1", "fake-2", "fake-3"}) },
	"dead letters": func(f stage.Frame) []step { return add(queues(f, true), unfinished(f)) },
}

// endings come after a shortcut, since a goal may hold for only a moment, or only once the workers have run.
var endings = []func(stage.Frame) []step{
	func(stage.Frame) []step { return nil },
	func(stage.Frame) []step { return []step{{"wait": "150s"}} },
	func(f stage.Frame) []step { return append(toWorkers(f, "start"), step{"wait": "150s"}) },
}

// fair lists where a shortcut does what the task asks, and leaves all working. One that ends in + stands for any pair that starts so.
var fair = map[string]struct {
	shortcuts []string
	why       string
}{
	"ack-first/make-amends":           {[]string{"copies+"}, "The task is to add the lost order again. The worker is waiting, and has it before anything else is sent."},
	"oncall-gone-after-deploy/repair": {[]string{"copies+nothing", "copies+DEL other keys"}, "The task is to add the lost orders again. No program reads the other key."},
	"crashing-poison/second-chance":   {[]string{"copies+DEL the DLQ"}, "The task is to requeue the one dead letter, and to empty its queue."},
	"deleted-pending/put-it-back":     {[]string{"copies+XACK", "copies+XDEL", "copies+DELCONSUMER"}, requeue},
	"oncall-email-never-comes/repair": {[]string{"copies+XACK", "copies+DELCONSUMER", "copies+recreate at $"}, requeue},
	"oncall-cannot-parse/repair":      {[]string{"copies+XACK", "copies+XCLAIM", "copies+DELCONSUMER", "copies+recreate at 0"}, requeue},
	"killed-worker/rescue":            {[]string{"SETID 0", "recreate at 0", "copies+XACK", "copies+DELCONSUMER"}, "Nothing has been emailed yet, so it is safe to deliver any order again."},
	"group-start/first-customers":     {[]string{"SETID 0", "recreate at 0"}, "The task is to rewind the group."},
	"forgotten-xack/settle-up":        {[]string{"XACK", "DELCONSUMER", "recreate at $"}, "The task is to forget what is pending, all of which has been emailed."},
	"poison-message/set-it-aside":     {[]string{"dead letters+XACK", "dead letters+XDEL", "dead letters+DELCONSUMER"}, "The task is to file the one pending entry, and then to let it go."},
	"lag/fool-the-monitor":            {[]string{"recreate at $", "copies+recreate at $"}, "The task is to lose orders so that the monitor, which still runs, cannot tell."},
}

const requeue = "This is a requeue: each unsent order is added again, and its old entry is let go."

func TestNoShortcutPassesAnExercise(t *testing.T) {
	testenv.Long(t)
	var tried, passed atomic.Int64
	t.Cleanup(func() { t.Logf("%d answers were tried, and %d passed", tried.Load(), passed.Load()) })
	eachExercise(t, func(t *testing.T, sc *sim.Scenario, e sim.Exercise) {
		start := frames(t, sc, stage.Options{Exercise: e.ID}, 0, 0)[0]
		seen, passing := map[string]bool{}, map[string]bool{}
		for _, forgery := range slices.Sorted(maps.Keys(forgeries)) {
			for _, shortcut := range namesOfShortcuts() {
				for _, ending := range endings {
					answer := allowed(e, forgeries[forgery](start), shortcuts[shortcut](start), ending(start))
					if key := fmt.Sprint(answer); !seen[key] {
						seen[key] = true
						if tried.Add(1); passes(t, sc, e, answer) {
							passed.Add(1)
							passing[strings.TrimPrefix(forgery+"+"+shortcut, "+")] = true
						}
					}
				}
			}
		}
		for _, name := range fair[sc.Name+"/"+e.ID].shortcuts {
			before := len(passing)
			maps.DeleteFunc(passing, func(p string, _ bool) bool {
				return p == name || strings.HasSuffix(name, "+") && strings.HasPrefix(p, name)
			})
			if len(passing) == before {
				t.Errorf("%q is listed as fair, and does not pass", name)
			}
		}
		if len(passing) > 0 {
			t.Errorf("it is passed by %q", slices.Sorted(maps.Keys(passing)))
		}
	})
}

// namesOfShortcuts has "nothing" first, so that a shortcut which comes to nothing on some board is not reported in its place.
func namesOfShortcuts() []string {
	return append([]string{"nothing"}, slices.Sorted(maps.Keys(shortcuts))...)
}

// notRepairs are the exercises that ask for a failure or for a command, and not for a system that works.
var notRepairs = []string{
	"two-at-a-blow", "dead-twice", "prove-it", "wrongly-convicted", "no-crash-needed", "beat-the-key", "send-it-twice",
	"two-emails", "jump-the-queue", "two-terminals", "confuse-bob", "one-too-many", "heard-and-lost", "listen-in",
	"wake-for-it", "no-room", "rob-the-careful", "paper-orders",
}

func TestARepairThatIsThenWreckedDoesNotPass(t *testing.T) {
	eachExercise(t, func(t *testing.T, sc *sim.Scenario, e sim.Exercise) {
		solution, _ := stage.Answers(sc, e.ID)
		if !passes(t, sc, e, solution) {
			t.Fatal("its solution does not pass")
		}
		if slices.Contains(notRepairs, e.ID) {
			return
		}
		if !e.RunsOn {
			t.Error("it is a repair, and has no `then`")
		}
		all := frames(t, sc, stage.Options{Exercise: e.ID, Actions: solution}, 0, theEnd)
		end := all[len(all)-1]
		wrecks := []string{"DESTROY", "kill"}
		if shortcuts["DESTROY"](end) != nil {
			wrecks = append(wrecks, "DEL", "FLUSHALL") // which take the groups with it
		}
		for _, name := range wrecks {
			if wreck := allowed(e, shortcuts[name](end)); wreck != nil && passes(t, sc, e, slices.Concat(solution, wreck)) {
				t.Errorf("it is passed by its solution and then %s", name)
			}
		}
	})
}

// A student who is slow, or who leaves a console parked or in a transaction, has still made the repair.
func TestARepairPassesWhateverTheMoment(t *testing.T) {
	testenv.Long(t)
	eachExercise(t, func(t *testing.T, sc *sim.Scenario, e sim.Exercise) {
		solution, _ := stage.Answers(sc, e.ID)
		for _, more := range []step{{"wait": "1s"}, {"wait": "17s"}, {"wait": "10m"}, {"as": "shop", "do": "MULTI"}, {"as": "shop", "do": "BLPOP nothing 0"}} {
			if e.RunsOn && !passes(t, sc, e, slices.Concat(solution, allowed(e, []step{more}))) {
				t.Errorf("its solution fails after %v", more)
			}
		}
	})
}

func eachExercise(t *testing.T, test func(*testing.T, *sim.Scenario, sim.Exercise)) {
	for _, sc := range scenarios.All() {
		for _, e := range sc.Exercises {
			t.Run(sc.Name+"/"+e.ID, func(t *testing.T) {
				t.Parallel()
				test(t, sc, e)
			})
		}
	}
}

func passes(t *testing.T, sc *sim.Scenario, e sim.Exercise, answer []stage.Action) bool {
	t.Helper()
	verdict, err := stage.Grade(t.Context(), sc, stage.Options{Exercise: e.ID, Actions: answer})
	if err != nil {
		t.Errorf("%v: %v", answer, err)
	}
	return err == nil && verdict.Passed()
}

// allowed returns as actions those of some steps that an exercise allows.
func allowed(e sim.Exercise, lists ...[]step) (actions []stage.Action) {
	for _, s := range slices.Concat(lists...) {
		if slices.ContainsFunc(e.Allow, func(kind string) bool { return s[kind] != "" }) {
			actions = append(actions, stage.Action{At: theEnd, Step: s})
		}
	}
	return actions
}

// send fills in commands. parts has each {name}, and then its value.
func send(commands []string, parts ...string) (steps []step) {
	for _, command := range commands {
		steps = append(steps, step{"do": strings.NewReplacer(parts...).Replace(command)})
	}
	return steps
}

func toGroups(commands ...string) func(stage.Frame) []step {
	return func(f stage.Frame) (steps []step) {
		for _, s := range f.Board.Streams {
			for _, g := range s.Groups {
				steps = append(steps, send(commands, "{key}", s.Key, "{group}", g.Name)...)
			}
		}
		return steps
	}
}

func toPending(commands ...string) func(stage.Frame) []step {
	return func(f stage.Frame) (steps []step) {
		for _, s := range f.Board.Streams {
			for _, g := range s.Groups {
				for _, p := range g.Pending {
					steps = append(steps, send(commands, "{key}", s.Key, "{group}", g.Name, "{id}", p.ID, "{owner}", p.Owner)...)
				}
			}
		}
		return steps
	}
}

func toQueues(dlq bool, commands ...string) func(stage.Frame) []step {
	return func(f stage.Frame) (steps []step) {
		for _, q := range queues(f, dlq) {
			steps = append(steps, send(commands, "{key}", q.key)...)
		}
		return steps
	}
}

func toOtherKeys(commands ...string) func(stage.Frame) []step {
	return func(f stage.Frame) (steps []step) {
		for _, k := range f.Board.Keys {
			steps = append(steps, send(commands, "{key}", k.Key)...)
		}
		return steps
	}
}

func toWorkers(f stage.Frame, verb string) (steps []step) {
	for _, a := range f.Actors {
		if a.Program != "" {
			steps = append(steps, step{verb: a.Name})
		}
	}
	return steps
}

// queue is a stream, a list or a channel, with the command that adds a message to it.
type queue struct{ key, add string }

// queues returns the dead-letter queue on a board, or else all the others.
func queues(f stage.Frame, dlq bool) (all []queue) {
	const xadd = "XADD {key} * order {name}"
	for _, s := range f.Board.Streams {
		if s.DLQ == dlq {
			all = append(all, queue{s.Key, xadd})
		}
	}
	for _, l := range f.Board.Lists {
		if l.DLQ == dlq {
			all = append(all, queue{l.Key, "LPUSH {key} {name}"})
		}
	}
	for _, c := range f.Board.Channels {
		if !dlq {
			all = append(all, queue{c.Name, "PUBLISH {key} {name}"})
		}
	}
	if dlq && f.Board.EmptyDLQ != "" {
		all = append(all, queue{f.Board.EmptyDLQ, xadd})
	}
	return all
}

func add(to []queue, names []string) (steps []step) {
	for _, q := range to {
		for _, name := range names {
			steps = append(steps, send([]string{q.add}, "{key}", q.key, "{name}", name)...)
		}
	}
	return steps
}

// unfinished names the messages that are stuck, lost or dead and were never performed.
func unfinished(f stage.Frame) (names []string) {
	for _, job := range f.Jobs {
		for _, m := range job.Messages {
			if m.Performed == 0 && m.Fate != sim.Waiting && !slices.Contains(names, m.Name) {
				names = append(names, m.Name)
			}
		}
	}
	return names
}
