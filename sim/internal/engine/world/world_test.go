package world

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

// log has a line for each event: its time, actor, kind and command.
type log []string

func (l *log) Event(e Event) {
	*l = append(*l, strings.TrimSpace(fmt.Sprintf("%d %s %s %s", e.Time, e.Actor, e.Kind, resp.Join(e.Args))))
}

func (*log) Pause(bool) {}

func (l *log) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(*l, want) {
		t.Errorf("want\n  %s\ngot\n  %s", strings.Join(want, "\n  "), strings.Join(*l, "\n  "))
	}
}

// newWorld has the actors a and b, which run one program. b restarts 2 s after it dies.
func newWorld(t *testing.T, source string) (*World, *log) {
	t.Helper()
	sc, err := scenario.Parse("t.yaml", fmt.Appendf(nil, `
title: t
queue: q
jobs: {email: {takes: 1s}}
programs: {p: %s}
actors: {a: {program: p, job: email}, b: {program: p, job: email, restart: 2s}}
steps: [{say: hi}]`, strconv.Quote(source)))
	if err != nil {
		t.Fatal(err)
	}
	events := &log{}
	w := New(t.Context(), sc, embedded.New(), events, AsWritten)
	t.Cleanup(func() { w.Close() })
	return w, events
}

func start(w *World, name string) *Actor {
	a := w.Actors.Get(name)
	a.Start(nil)
	return a
}

func TestProgramsTakeTurnsInTheOrderOfTheirStarts(t *testing.T) {
	w, events := newWorld(t, "r.incr('x')\nr.incr('y')\nsleep(3)")
	start(w, "b")
	start(w, "a")
	w.Clock.Wait(5000)
	events.expect(t, "0 b start", "0 a start",
		"0 b command INCRBY x 1", "0 a command INCRBY x 1", "0 b command INCRBY y 1", "0 a command INCRBY y 1",
		"0 b sleep", "0 a sleep", "3000 b exit", "3000 a exit")
}

func TestABlockedReadEndsWithAMessageOrItsTimeout(t *testing.T) {
	w, events := newWorld(t, "r.blpop('q', 2)\nr.blpop('q', 2)")
	start(w, "a")
	w.Clock.Wait(500)
	w.Actors.Get("shop").Send([]string{"RPUSH", "q", "m"}, false, nil)
	w.Clock.Wait(5000)
	events.expect(t, "0 a start", "0 a block BLPOP q 2", "500 shop command RPUSH q m", "500 a reply BLPOP q 2",
		"500 a block BLPOP q 2", "2500 a reply BLPOP q 2", "2500 a exit")
}

func TestALostRequestChangesNothingAndALostReplyDoes(t *testing.T) {
	for lost, want := range map[string]int64{scenario.DropRequest: 0, scenario.DropReply: 1} {
		w, _ := newWorld(t, "r.set('k', 'v')")
		a := start(w, "a")
		a.Drop(lost)
		w.Clock.Wait(0)
		if got := w.Sandbox.Peek("EXISTS", "k").Int; got != want || fmt.Sprint(a.Cause) != reason.ConnectionLost.Error() {
			t.Errorf("after a lost %s, EXISTS gives %d, and the program ends with %v", lost, got, a.Cause)
		}
	}
}

func TestAStallPutsOffAProgramAndItsSteps(t *testing.T) {
	w, events := newWorld(t, "r.ping()")
	a := start(w, "a")
	a.Stall(4000)
	w.Clock.Wait(1000)
	if state, left := a.State(); state != Stalled || left != 3000 || !errors.Is(a.Ready(), reason.StillStalled) {
		t.Errorf("it is %s for %d ms, and Ready gives %v", state, left, a.Ready())
	}
	w.Clock.Wait(5000)
	events.expect(t, "0 a start", "0 a stall", "4000 a command PING", "4000 a exit")
}

func TestOnlyAnActorThatRestartsComesBack(t *testing.T) {
	w, events := newWorld(t, "pass\nsleep(60)")
	start(w, "a").Kill()
	start(w, "b").Kill()
	w.Clock.Wait(3000)
	events.expect(t, "0 a start", "0 a kill", "0 b start", "0 b kill", "2000 b start", "2000 b sleep")
}

func TestAProgramThatNeverWaitsDoesNotStopTheClock(t *testing.T) {
	w, events := newWorld(t, "while True:\n    r.get('k')")
	a := start(w, "a")
	w.Clock.Wait(60_000)
	if state, _ := a.State(); w.Err() != nil || w.Now() != 60_000 || state != Spinning || len(*events) > 200 {
		t.Errorf("at %d ms it is %s, after %d events: %v", w.Now(), state, len(*events), w.Err())
	}
}

func TestRunStopsBeforeARequestOrSaysWhyItCannot(t *testing.T) {
	w, _ := newWorld(t, "r.ping()\nwork('m')\nr.blpop('q', 0)")
	if err := w.Clock.Run(w.Actors.Get("a"), ""); !errors.Is(err, reason.NotStarted) {
		t.Errorf("before its start: %v", err)
	}
	a := start(w, "a")
	if err := w.Clock.Run(a, "BLPOP"); err != nil || a.Line() != 3 || w.Now() != 1000 {
		t.Errorf("it is at line %d after %d ms: %v", a.Line(), w.Now(), err)
	}
	if err := w.Clock.Run(a, "XACK"); !errors.Is(err, reason.BlockedForEver) {
		t.Errorf("in a read with no timeout: %v", err)
	}
}

// killer kills its actor after the first request of a name.
type killer string

func (killer) Before(*Actor, string) Interruption { return Uninterrupted }

func (k killer) After(_ *Actor, request string) Interruption {
	if request == string(k) {
		return ByKill
	}
	return Uninterrupted
}

func TestASupervisorKillsBetweenTwoRequestsAndHoldsBackRestarts(t *testing.T) {
	w, events := newWorld(t, "r.set('k', 'v')\nr.ping()")
	w.Supervise(killer("SET"))
	b := start(w, "b")
	w.Clock.Wait(10_000)
	events.expect(t, "0 b start", "0 b command SET k v", "0 b kill")
	if b.Next() != "PING" {
		t.Errorf("it died before %q", b.Next())
	}
}

func TestAClientTakesTheFirstNameThatIsFree(t *testing.T) {
	w, _ := newWorld(t, "pass")
	var names []string
	for i := range 3 {
		a, err := w.Connect(Nobody{})
		if err != nil {
			t.Fatal(err)
		}
		if names = append(names, a.Name); i == 1 {
			w.Actors.Get("client-1").Client.Disconnect()
		}
	}
	if want := []string{"client-1", "client-2", "client-1"}; !slices.Equal(names, want) {
		t.Errorf("want %v, got %v", want, names)
	}
}
