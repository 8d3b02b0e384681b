package sandboxes

import (
	"errors"
	"reflect"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
)

func add(t *testing.T, r *Registry, owner string) (*Entry, error) {
	sandbox, err := live.Open(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	b := &Entry{Sandbox: sandbox, Owner: owner}
	return b, r.Add(b)
}

// work is add for a sandbox in which something is then done.
func work(t *testing.T, r *Registry, owner string) (*Entry, error) {
	e, err := add(t, r, owner)
	if err == nil {
		err = r.Find(e.ID).Sandbox.Act(map[string]string{"do": "PING"})
	}
	return e, err
}

func TestUnusedSandboxesMakeRoomBeforeAnyOther(t *testing.T) {
	for name, owner := range map[string]func(int) string{"no cookie": func(int) string { return "" }, "made-up cookies": strconv.Itoa} {
		synctest.Test(t, func(t *testing.T) {
			var r Registry
			defer r.Sweep(0)
			resting, _ := work(t, &r, "ann")
			time.Sleep(restAfter)
			watched, _ := add(t, &r, "bob")
			r.Find(watched.ID)
			for n := range maxSandboxes + 10 {
				if _, err := add(t, &r, owner(n)); err != nil {
					t.Fatalf("%s, sandbox %d: %v", name, n, err)
				}
			}
			if _, err := add(t, &r, "cy"); err != nil {
				t.Errorf("%s: a student gets %v", name, err)
			}
			if r.Find(resting.ID) == nil || r.Find(watched.ID) == nil || len(r.Entries()) != maxSandboxes {
				t.Errorf("%s: a student's sandbox is gone, or there are %d", name, len(r.Entries()))
			}
		})
	}
}

func TestAFullRegistrySaysSoAndTheIdlestSandboxMakesRoom(t *testing.T) {
	for owner, limit := range map[string]struct {
		most int
		idle time.Duration
	}{"": {maxSandboxes, restAfter}, "one visitor": {maxEach, justLeft}} {
		synctest.Test(t, func(t *testing.T) {
			var r Registry
			defer r.Sweep(0)
			used, _ := work(t, &r, owner)
			idle, _ := work(t, &r, owner)
			time.Sleep(time.Second)
			for range limit.most - 2 {
				if _, err := work(t, &r, owner); err != nil {
					t.Fatal(err)
				}
			}
			if _, err := add(t, &r, owner); !errors.Is(err, ErrFull) {
				t.Errorf("one too many: got %v", err)
			}
			time.Sleep(limit.idle)
			if _, err := used.Sandbox.Frame(); err != nil {
				t.Fatal(err)
			}
			if _, err := add(t, &r, owner); err != nil {
				t.Error(err)
			}
			if _, err := idle.Sandbox.Frame(); err == nil || r.Find(idle.ID) != nil || r.WithPassword(idle.Password) != nil {
				t.Error("the idle sandbox is still there")
			}
			if r.Find(used.ID) != used || r.WithPassword(used.Password) != used.Sandbox || r.WithPassword(used.ID) != nil {
				t.Error("the sandbox in use is not found by its own ID and password alone")
			}
		})
	}
}

func TestWhoGetsIntoARegistryThatIsAllInUse(t *testing.T) {
	for name, c := range map[string]struct {
		owner   func(int) string
		student error
	}{"no cookie": {func(int) string { return "" }, nil}, "each their own": {strconv.Itoa, ErrFull}} {
		synctest.Test(t, func(t *testing.T) {
			var r Registry
			defer r.Sweep(0)
			for n := range maxSandboxes {
				if _, err := work(t, &r, c.owner(n)); err != nil {
					t.Fatal(err)
				}
			}
			if _, err := work(t, &r, "student"); !errors.Is(err, c.student) {
				t.Errorf("%s: a student gets %v", name, err)
			}
			sandbox, _ := live.Open(t.Context(), nil, nil)
			if err := r.Add(&Entry{Sandbox: sandbox, Owner: "instructor", Privileged: true}); err != nil {
				t.Errorf("%s: the instructor gets %v", name, err)
			}
		})
	}
}

func TestAnIdleSandboxIsDroppedAndComesBackByReplay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r Registry
		sc, err := sim.Parse("t.yaml", []byte("{title: t, clock_starts: 1700000000000, steps: [{say: Its own clock.}]}"))
		if err != nil {
			t.Fatal(err)
		}
		b := &Entry{}
		if b.Sandbox, err = live.Open(t.Context(), sc, nil); err != nil {
			t.Fatal(err)
		}
		if err := r.Add(b); err != nil {
			t.Fatal(err)
		}
		for _, command := range []string{"XGROUP CREATE s g 0 MKSTREAM", "XADD s * a 1", "XREADGROUP GROUP g me STREAMS s >"} {
			if err := b.Sandbox.Act(map[string]string{"do": command}); err != nil {
				t.Fatal(err)
			}
		}
		before, _ := b.Sandbox.Frame()
		time.Sleep(restAfter)
		r.Sweep(MaxIdle)
		time.Sleep(time.Hour)
		// Its clock has stood still, which shows that it was dropped.
		after, err := b.Sandbox.Frame()
		if err != nil || after.Clock != 0 || !reflect.DeepEqual(before.Board, after.Board) || len(after.Log) != 3 {
			t.Errorf("it was %+v\nand is %+v, %v", before, after, err)
		}
		time.Sleep(MaxIdle)
		if r.Sweep(MaxIdle); r.Find(b.ID) != nil {
			t.Error("it is kept for ever")
		}
	})
}
