package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/fate"
	"github.com/acklab/acklab/sim/internal/resp"
	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/internal/world"
	"github.com/acklab/acklab/sim/yamlfile"
)

// repeatsShown is the most repetitions of a command that get a frame each.
const repeatsShown = 12

// script takes a scenario's own steps.
func (r *Run) script(steps []scenario.Step) {
	for i := range steps {
		step := &steps[i]
		if r.world.Err() != nil {
			return
		}
		if step.Kind == scenario.Reset {
			r.reset(step.Title)
		}
		if i == 0 || step.Kind == scenario.Reset {
			r.cast(r.sc.Steps[i:], true)
		}
		if step.Say != "" {
			r.scene.caption = step.Say
			r.record(kindSay, step.Say)
		}
		notes := len(r.scene.notes)
		r.take(step)
		unseen := step.Kind == scenario.Expect && step.Say == "" && step.ID == "" || r.scene.forked && slices.Contains(wordsOnly, step.Kind)
		if !unseen || len(r.scene.notes) > notes {
			r.scene.next.step = step.ID
			r.cut(step.Say != "")
		}
	}
}

// wordsOnly are the steps that change nothing.
var wordsOnly = []scenario.Kind{scenario.Say, scenario.Ask, scenario.Expect}

// cast brings on the actors that steps use before their next reset, so that
// the stage does not shift as each first moves. Unless the steps are an
// exercise's answers, each actor shows the program that it is going to run.
func (r *Run) cast(steps []scenario.Step, scripted bool) {
	for i, step := range steps {
		if step.Kind == scenario.Reset && i > 0 {
			return
		}
		if step.Actor != "" && step.Actor != scenario.You {
			if a := r.world.Actor(step.Actor); step.Kind == scenario.Start && scripted {
				a.Prepare(step.Program)
			}
		}
	}
}

// obstacle says why a step cannot be taken now, if it cannot.
func (r *Run) obstacle(step *scenario.Step) error {
	switch step.Kind {
	case scenario.Do, scenario.Work:
		return r.world.Ready(step.Actor)
	case scenario.Run:
		if step.Until != scenario.UntilBlocked {
			return r.world.CanRun(step.Actor)
		}
	case scenario.Start, scenario.Stall:
		if r.world.IsOutside(step.Actor) {
			return fmt.Errorf("%s is a process outside acklab, which can only kill its connection or drop from it", step.Actor)
		}
	}
	return nil
}

func (r *Run) take(step *scenario.Step) {
	w := r.world
	switch step.Kind {
	case scenario.Do:
		r.do(step)
	case scenario.Work:
		if err := w.Ready(step.Actor); err != nil {
			r.fail(step.Pos, "work "+step.Name, step.Actor+" to be free", err.Error())
		} else {
			w.Work(w.Actor(step.Actor), step.Name, step.Key)
		}
	case scenario.Start:
		w.Start(w.Actor(step.Actor), step.Program)
	case scenario.Run:
		if err := w.Run(w.Actor(step.Actor), step.Until); err != nil {
			want := "one more request"
			if step.Until != "" {
				want = "it to reach " + step.Until
			}
			r.fail(step.Pos, "run "+step.Actor, want, err.Error())
		}
	case scenario.Wait:
		r.record(kindWait, world.Duration(step.Millis))
		w.Wait(step.Millis)
	case scenario.Kill:
		w.Kill(w.Actor(step.Actor))
	case scenario.Stall:
		w.Stall(w.Actor(step.Actor), step.Millis)
	case scenario.Drop:
		w.Drop(w.Actor(step.Actor), step.What)
	case scenario.Heal:
		w.Heal(step.Job)
	case scenario.Expect:
		r.expect(step.Conditions)
	case scenario.Ask:
		if !r.scene.forked {
			r.scene.next.question, r.scene.caption = step.Question, ""
			r.record(kindAsk, step.Question.Text)
		}
	}
}

func (r *Run) do(step *scenario.Step) {
	for n := 1; n <= max(step.Times, 1) && r.world.Err() == nil; n++ {
		if n > 1 && step.Times <= repeatsShown {
			r.cut(false)
		}
		fill := func(text string) string { return step.Numbered(text, n) }
		args := make([]string, len(step.Args))
		for i, arg := range step.Args {
			args[i] = fill(arg)
		}
		if err := r.world.Ready(step.Actor); err != nil {
			r.fail(step.Pos, resp.Join(args), step.Actor+" to be free to send it", err.Error())
			return
		}
		failures := len(r.failures)
		r.world.Send(r.world.Actor(step.Actor), args, step.IsAction(), func(reply resp.Value, arrived bool) {
			if want, got, ok := compare(step, fill, reply, arrived); !ok {
				r.fail(step.Pos, resp.Join(args), want, got)
			}
		})
		if len(r.failures) > failures && !r.scene.forked {
			return
		}
	}
}

// compare checks a command's reply against its step. An action expects nothing.
func compare(step *scenario.Step, fill func(string) string, reply resp.Value, arrived bool) (want, got string, ok bool) {
	switch {
	case step.IsAction():
		return "", "", true
	case step.Error != nil:
		start := fill(*step.Error)
		want, ok = "(error) "+start, reply.IsError() && strings.HasPrefix(reply.Str, start)
	case step.Reply != nil:
		want, ok = step.Reply.Format(fill), arrived && !reply.IsError() && step.Reply.Matches(reply, fill)
	default:
		want, ok = "no error (to expect one, add `error`)", !reply.IsError()
	}
	if ok {
		return "", "", true
	}
	if !arrived {
		return want, "no reply: the sender was still blocked, or lost its connection", false
	}
	return want, reply.String(), false
}

func (r *Run) expect(conditions []scenario.Condition) {
	verdicts := r.world.Verdicts()
	r.scene.notes = nil
	var held []string
	for _, c := range conditions {
		if j := r.judge(c, verdicts); j.Holds {
			held = append(held, j.Subject+" "+j.Want)
		} else {
			r.fail(c.Pos, j.Subject, j.Want, j.Got)
			r.scene.notes = append(r.scene.notes, fmt.Sprintf("%s: %s, where the script has %s", j.Subject, j.Got, j.Want))
		}
	}
	if held != nil {
		r.record(kindExpect, strings.Join(held, ", "))
	}
}

// judge checks one condition of an `expect` or a goal.
func (r *Run) judge(c scenario.Condition, verdicts []fate.Verdict) fate.Judgement {
	if c.What != scenario.Replies {
		return r.world.Ledger.Judge(c, verdicts)
	}
	asWritten := func(text string) string { return text }
	reply := r.world.Sandbox.Peek(c.Args...)
	return fate.Judgement{
		Subject: resp.Join(c.Args), Want: c.Reply.Format(asWritten), Got: reply.Abridged(40, 200).String(),
		Holds: !reply.IsError() && c.Reply.Matches(reply, asWritten),
	}
}

// reset ends one part and starts the next, on an empty Redis.
func (r *Run) reset(title string) {
	r.world.Abandon()
	before := r.tallies()
	old := r.world
	if old.Err() != nil {
		return
	}
	if err := r.openWorld(); err != nil {
		old.Abort(err)
		return
	}
	if err := old.Close(); err != nil {
		r.world.Abort(err)
	}
	r.scene = scene{index: r.scene.index, hidden: r.scene.hidden, part: title, before: before, forked: r.opts.edit != nil}
	r.record(kindReset, title)
}

// fail notes an expectation that did not hold. After an action that is no
// mistake: the run has left its script.
func (r *Run) fail(pos yamlfile.Pos, subject, want, got string) {
	if r.world.Err() != nil {
		return
	}
	f := Failure{File: pos.File, Line: pos.Line, Column: pos.Col, Subject: subject, Want: want, Got: got}
	r.failures = append(r.failures, f)
	if r.improvised {
		r.scene.forked = true
	} else {
		r.record(kindFailure, f.String())
	}
}

func (r *Run) record(kind world.Kind, text string) {
	watcher{r}.Event(world.Event{Time: r.world.Now(), Kind: kind, Text: text})
}
