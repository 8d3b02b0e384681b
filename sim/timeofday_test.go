package sim_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
)

// newID adds an entry to a sandbox, and returns its ID.
func newID(t *testing.T, s *live.Playground) string {
	t.Helper()
	act(t, s, step{"do": "DEL now"})
	act(t, s, step{"do": "XADD now * a b"})
	for _, stream := range frame(t, s).Board.Streams {
		if stream.Key == "now" {
			return stream.Entries[0].ID
		}
	}
	t.Fatal("the board does not have the stream")
	return ""
}

func idAt(at time.Time) string { return fmt.Sprint(at.UnixMilli(), "-0") }

const polling = `title: t
programs: {p: "while True: sleep(60)"}
actors: {worker: {program: p}}
steps: [{do: PING}]
`

func TestAPlaygroundStartsAtTheTimeOfDayUnlessItsScenarioNamesTimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(1234567 * time.Microsecond)
		for name, c := range map[string]struct {
			sc   *sim.Scenario
			want string
		}{
			"blank":        {nil, idAt(time.Now())},
			"no times":     {parse(t, polling), idAt(time.Now())},
			"a fixed ID":   {builtIn(t, "killed-worker"), "1700000000000-0"},
			"clock_starts": {parse(t, polling+"clock_starts: 2026-03-01T09:30:00Z"), "1772357400000-0"},
		} {
			if got := newID(t, openSandbox(t, c.sc, nil)); got != c.want {
				t.Errorf("%s: the first ID is %s, want %s", name, got, c.want)
			}
			if c.sc != nil && c.sc.Spec.Epoch < 1700000000000 {
				t.Errorf("%s: the playground has changed its scenario", name)
			}
		}
	})
}

func TestTheTimeOfDayIsMadeUpAfterARest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opened := time.Now()
		blank, busy, fixed := openSandbox(t, nil, nil), openSandbox(t, parse(t, polling), nil), openSandbox(t, builtIn(t, "killed-worker"), nil)
		act(t, blank, step{"do": "XADD short * a b"})
		act(t, blank, step{"do": "EXPIRE short 36000"})
		act(t, busy, step{"start": "worker"})
		for range 2 {
			for _, s := range []*live.Playground{blank, busy, fixed} {
				s.Rest()
			}
			time.Sleep(20 * time.Hour)
			if got := newID(t, blank); got != idAt(time.Now()) || len(frame(t, blank).Board.Streams) != 1 {
				t.Errorf("at %s the ID is %s, beside %+v", idAt(time.Now()), got, frame(t, blank).Board.Streams)
			}
			if got := newID(t, busy); got != idAt(opened) {
				t.Errorf("a program was played through the rest, to %s", got)
			}
			if got := newID(t, fixed); got != "1700000000000-0" {
				t.Errorf("a scenario's own clock went on to %s", got)
			}
		}
	})
}

func TestASavedPlaygroundGivesTheSameIDs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(26*365*24*time.Hour + 7*time.Millisecond)
		s := openSandbox(t, nil, nil)
		time.Sleep(1500 * time.Millisecond)
		id := newID(t, s)
		time.Sleep(time.Minute)
		file, err := s.Save(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(file), "clock_starts: 2025-12-25T00:00:00.007Z\n") || !strings.Contains(string(file), "reply: "+id+"\n") {
			t.Errorf("the ID was %s, and the file is\n%s", id, file)
		}
		if failures, err := sim.Check(t.Context(), parse(t, string(file)), nil); failures != nil || err != nil {
			t.Errorf("the file has the failures %v, and the error %v", failures, err)
		}
	})
}
