package journal

import (
	"reflect"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
)

type trace []world.Event

func (t *trace) Event(e world.Event) { *t = append(*t, e) }

func (*trace) Pause(bool) {}

func newWorld(t *testing.T) (*world.World, *trace) {
	t.Helper()
	sc, err := scenario.Parse("t.yaml", []byte("{title: t, queue: q, jobs: {email: {takes: 1s}}, actors: {worker: {job: email}}, steps: [{say: hi}]}"))
	if err != nil {
		t.Fatal(err)
	}
	events := &trace{}
	w := world.New(t.Context(), sc, embedded.New(), events, world.AsWritten)
	t.Cleanup(func() { w.Close() })
	worker := w.Actors.Get("worker")
	worker.RunOn(world.Nobody{})
	worker.Start(nil)
	return w, events
}

func TestTheSameEntriesGiveTheSameEvents(t *testing.T) {
	entries := []Entry{
		{Kind: Connect},
		{Kind: Wait, Millis: 250},
		{Kind: Command, Actor: "client-1", Args: []string{"XADD", "q", "*", "order", "m"}},
		{Kind: Disconnect, Actor: "client-1"},
		{Kind: Connect, Actor: "worker", Conn: 3},
		{Kind: Command, Actor: "worker", Conn: 3, Args: []string{"XREAD", "STREAMS", "q", "0"}},
		{Kind: Work, Actor: "worker", Args: []string{"m", ""}},
		{Kind: Exit, Actor: "worker", Args: []string{"exit status 1"}},
	}
	var traces [2]*trace
	for i := range traces {
		var w *world.World
		w, traces[i] = newWorld(t)
		for _, e := range entries {
			e.Apply(w, world.Nobody{}, nil)
		}
		if verdicts := w.Verdicts(); len(verdicts) != 1 || verdicts[0].Fate != fate.Done || w.Now() != 1250 {
			t.Fatalf("at %d ms: %+v", w.Now(), verdicts)
		}
	}
	if !reflect.DeepEqual(traces[0], traces[1]) {
		t.Errorf("first %+v\nthen  %+v", traces[0], traces[1])
	}
}

func TestAProcessThatWasKilledInAReplayDoesNoMore(t *testing.T) {
	w, events := newWorld(t)
	w.Actors.Get("worker").Kill()
	before := len(*events)
	_, interruption := Entry{Kind: Work, Actor: "worker", Args: []string{"m", ""}}.Apply(w, nil, nil)
	if interruption != world.ByKill || len(*events) != before {
		t.Errorf("got %v, and then %+v", interruption, (*events)[before:])
	}
}
