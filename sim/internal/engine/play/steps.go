package play

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
	"github.com/acklab/acklab/sim/yamlfile"
)

// repeatsShown is the most repetitions of a command that get a frame each.
const repeatsShown = 12

// TakeAll takes a script's steps, with their captions.
func (p *Player) TakeAll(steps []scenario.Step) {
	for i := range steps {
		step := &steps[i]
		if p.World.Err() != nil {
			return
		}
		if step.Kind == scenario.Reset {
			p.reset(step)
		}
		if i == 0 || step.Kind == scenario.Reset {
			Cast(p.World, p.Scenario.Steps[i:])
		}
		p.frames.stepBegins(step)
		if step.Say != "" {
			p.record(Said, step.Say)
		}
		differences := len(p.Differences)
		p.Take(step)
		p.Config.Observer.Settled()
		p.frames.stepEnds(step, len(p.Differences) > differences)
	}
}

// onlyWords reports whether a kind of step changes nothing.
func onlyWords(kind scenario.Kind) bool {
	return kind == scenario.Say || kind == scenario.Ask || kind == scenario.Expect
}

// Cast brings on the actors that a script uses before its next reset, so that the stage
// does not shift as each first moves. Each shows the program that it is going to run.
func Cast(w *world.World, steps []scenario.Step) { bringOn(w, steps, true) }

func bringOn(w *world.World, steps []scenario.Step, showPrograms bool) {
	for i, step := range steps {
		if step.Kind == scenario.Reset && i > 0 {
			return
		}
		if step.Actor != "" && step.Actor != scenario.You {
			if a := w.Actors.Get(step.Actor); step.Kind == scenario.Start && showPrograms {
				a.Prepare(step.Program)
			}
		}
	}
}

// Take takes one step. What it expects and does not get goes in Failures.
func (p *Player) Take(step *scenario.Step) {
	w := p.World
	switch step.Kind {
	case scenario.Do:
		p.do(step)
	case scenario.Work:
		if err := w.Actors.Peek(step.Actor).Ready(); err != nil {
			p.fail(step.Pos, "work "+step.Name, reason.ToBeFree.Say("actor", step.Actor), err.Error())
		} else {
			w.Actors.Get(step.Actor).Work(step.Name, step.Key)
		}
	case scenario.Start:
		w.Actors.Get(step.Actor).Start(step.Program)
	case scenario.Run:
		if err := w.Clock.Run(w.Actors.Get(step.Actor), step.Until); err != nil {
			want := reason.OneMoreRequest.Say()
			if step.Until != "" {
				want = reason.ToReach.Say("request", step.Until)
			}
			p.fail(step.Pos, "run "+step.Actor, want, err.Error())
		}
	case scenario.Wait:
		p.record(Waited, scenario.Duration(step.Millis))
		w.Clock.Wait(step.Millis)
	case scenario.Kill:
		w.Actors.Get(step.Actor).Kill()
	case scenario.Stall:
		w.Actors.Get(step.Actor).Stall(step.Millis)
	case scenario.Drop:
		w.Actors.Get(step.Actor).Drop(step.What)
	case scenario.Heal:
		w.Heal(step.Job)
	case scenario.Redis:
		if err := w.Redis.CanFail(step.Failure); err != nil {
			p.fail(step.Pos, "redis "+string(step.Failure), reason.ToBePossible.Say(), err.Error())
		} else {
			w.Redis.Fail(step.ServerFault())
		}
	case scenario.Expect:
		p.expect(step.Conditions)
	case scenario.Ask:
		if !p.Forked {
			p.record(Asked, step.Question.Text)
		}
	}
}

func (p *Player) do(step *scenario.Step) {
	for n := 1; n <= max(step.Times, 1) && p.World.Err() == nil; n++ {
		if n > 1 && step.Times <= repeatsShown {
			p.Config.Observer.Settled()
			p.frames.stepRepeats()
		}
		fill := func(text string) string { return step.Numbered(text, n) }
		args := make([]string, len(step.Args))
		for i, arg := range step.Args {
			args[i] = fill(arg)
		}
		if err := p.World.Actors.Peek(step.Actor).Ready(); err != nil {
			p.fail(step.Pos, resp.Join(args), reason.ToBeFreeToSend.Say("actor", step.Actor), err.Error())
			return
		}
		failures := len(p.Failures)
		p.World.Actors.Get(step.Actor).Send(args, step.IsAction(), func(reply resp.Value, arrived bool) {
			if want, got, ok := compare(step, fill, reply, arrived); !ok {
				p.fail(step.Pos, resp.Join(args), want, got)
			}
		})
		if len(p.Failures) > failures && !p.Forked {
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
		want, ok = reason.NoError.Say(), !reply.IsError()
	}
	if ok {
		return "", "", true
	}
	if !arrived {
		return want, reason.NoReply.Say(), false
	}
	return want, reply.String(), false
}

func (p *Player) expect(conditions []scenario.Condition) {
	verdicts := p.World.Verdicts()
	p.Differences = nil
	var held []string
	for _, c := range conditions {
		p.judgedFates = p.judgedFates || isAboutFates(c)
		if j := Judge(p.World, c, verdicts); j.Holds {
			held = append(held, j.Subject+" "+j.Want)
		} else {
			p.fail(c.Pos, j.Subject, j.Want, j.Got)
			p.Differences = append(p.Differences, j)
		}
	}
	if held != nil {
		p.record(Expected, strings.Join(held, ", "))
	}
}

func isAboutFates(c scenario.Condition) bool {
	return slices.Contains([]fate.Fate{fate.Waiting, fate.Stuck, fate.Done, fate.Duplicated, fate.Lost, fate.Dead}, fate.Fate(c.What))
}

// Judge checks one condition of an `expect` or a goal.
func Judge(w *world.World, c scenario.Condition, verdicts []fate.Verdict) fate.Judgement {
	switch c.What {
	case scenario.Replies:
		return judgeReply(w, c)
	case scenario.Running:
		alive := slices.DeleteFunc(slices.Clone(c.Names), func(name string) bool { return !w.Actors.Peek(name).Alive() })
		return fate.Judgement{Subject: c.What, Want: resp.Bulks(c.Names...).String(), Got: resp.Bulks(alive...).String(), Holds: len(alive) == len(c.Names)}
	}
	return w.Ledger.Judge(c, verdicts)
}

func judgeReply(w *world.World, c scenario.Condition) fate.Judgement {
	asWritten := func(text string) string { return text }
	reply := w.Sandbox.Peek(c.Args...)
	return fate.Judgement{
		Subject: resp.Join(c.Args), Want: c.Reply.Format(asWritten), Got: reply.Abridged(40, 200).String(),
		Holds: !reply.IsError() && c.Reply.Matches(reply, asWritten),
	}
}

// reset ends one part and starts the next, on an empty Redis.
func (p *Player) reset(step *scenario.Step) {
	p.World.Abandon()
	before := p.World.Verdicts()
	old := p.World
	if old.Err() != nil {
		return
	}
	if err := p.openWorld(p.Scenario.SettingsAfter(step)); err != nil {
		old.Abort(err)
		return
	}
	if err := old.Close(); err != nil {
		p.World.Abort(err)
	}
	p.Forked, p.Differences = p.Config.Edit != nil, nil
	p.frames.partBegins(step.Title, before)
	p.record(PartBegan, step.Title)
}

// fail notes an expectation that did not hold. After an action that is no
// mistake: the run has left its script.
func (p *Player) fail(pos yamlfile.Pos, subject, want, got string) {
	if p.World.Err() != nil {
		return
	}
	f := Failure{File: pos.File, Line: pos.Line, Column: pos.Col, Subject: subject, Want: want, Got: got}
	p.Failures = append(p.Failures, f)
	if p.improvised {
		p.Forked = true
	} else {
		p.record(Unexpected, f.String())
	}
}

func (p *Player) record(kind world.Kind, text string) {
	watcher{p}.Event(world.Event{Time: p.World.Now(), Kind: kind, Text: text})
}
