package lab

import (
	"errors"
	"reflect"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acklab/acklab/sim/live"
)

func add(t *testing.T, l *Lab, owner string) (*Entry, error) {
	sandbox, err := live.Open(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	b := &Entry{Sandbox: sandbox, Owner: owner}
	return b, l.Add(b)
}

// work is add for a sandbox in which something is then done.
func work(t *testing.T, l *Lab, owner string) (*Entry, error) {
	e, err := add(t, l, owner)
	if err == nil {
		err = l.Find(e.ID).Sandbox.Act(map[string]string{"do": "PING"})
	}
	return e, err
}

func TestUnusedSandboxesMakeRoomBeforeAnyOther(t *testing.T) {
	for name, owner := range map[string]func(int) string{"no cookie": func(int) string { return "" }, "made-up cookies": strconv.Itoa} {
		synctest.Test(t, func(t *testing.T) {
			var l Lab
			defer l.Sweep(0)
			resting, _ := work(t, &l, "ann")
			time.Sleep(restAfter)
			watched, _ := add(t, &l, "bob")
			l.Find(watched.ID)
			for n := range maxSandboxes + 10 {
				if _, err := add(t, &l, owner(n)); err != nil {
					t.Fatalf("%s, sandbox %d: %v", name, n, err)
				}
			}
			if _, err := add(t, &l, "cy"); err != nil {
				t.Errorf("%s: a student gets %v", name, err)
			}
			if l.Find(resting.ID) == nil || l.Find(watched.ID) == nil || len(l.Entries()) != maxSandboxes {
				t.Errorf("%s: a student's sandbox is gone, or there are %d", name, len(l.Entries()))
			}
		})
	}
}

func TestAFullLabSaysSoAndTheIdlestSandboxMakesRoom(t *testing.T) {
	for owner, limit := range map[string]struct {
		most int
		idle time.Duration
	}{"": {maxSandboxes, restAfter}, "one visitor": {maxEach, justLeft}} {
		synctest.Test(t, func(t *testing.T) {
			var l Lab
			defer l.Sweep(0)
			used, _ := work(t, &l, owner)
			idle, _ := work(t, &l, owner)
			time.Sleep(time.Second)
			for range limit.most - 2 {
				if _, err := work(t, &l, owner); err != nil {
					t.Fatal(err)
				}
			}
			if _, err := add(t, &l, owner); !errors.Is(err, ErrFull) {
				t.Errorf("one too many: got %v", err)
			}
			time.Sleep(limit.idle)
			if _, err := used.Sandbox.Frame(); err != nil {
				t.Fatal(err)
			}
			if _, err := add(t, &l, owner); err != nil {
				t.Error(err)
			}
			if _, err := idle.Sandbox.Frame(); err == nil || l.Find(idle.ID) != nil || l.Unlock(idle.Password) != nil {
				t.Error("the idle sandbox is still there")
			}
			if l.Find(used.ID) != used || l.Unlock(used.Password) != used.Sandbox || l.Unlock(used.ID) != nil {
				t.Error("the sandbox in use is not found by its own ID and password alone")
			}
		})
	}
}

func TestWhoGetsIntoALabThatIsAllInUse(t *testing.T) {
	for name, c := range map[string]struct {
		owner   func(int) string
		student error
	}{"no cookie": {func(int) string { return "" }, nil}, "each their own": {strconv.Itoa, ErrFull}} {
		synctest.Test(t, func(t *testing.T) {
			var l Lab
			defer l.Sweep(0)
			for n := range maxSandboxes {
				if _, err := work(t, &l, c.owner(n)); err != nil {
					t.Fatal(err)
				}
			}
			if _, err := work(t, &l, "student"); !errors.Is(err, c.student) {
				t.Errorf("%s: a student gets %v", name, err)
			}
			sandbox, _ := live.Open(t.Context(), nil, nil)
			if err := l.Add(&Entry{Sandbox: sandbox, Owner: "instructor", Privileged: true}); err != nil {
				t.Errorf("%s: the instructor gets %v", name, err)
			}
		})
	}
}

func TestAnIdleSandboxIsDroppedAndComesBackByReplay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l Lab
		b, _ := add(t, &l, "")
		for _, command := range []string{"XGROUP CREATE s g 0 MKSTREAM", "XADD s * a 1", "XREADGROUP GROUP g me STREAMS s >"} {
			if err := b.Sandbox.Act(map[string]string{"do": command}); err != nil {
				t.Fatal(err)
			}
		}
		before, _ := b.Sandbox.Frame()
		time.Sleep(restAfter)
		l.Sweep(MaxIdle)
		time.Sleep(time.Hour)
		// Its clock has stood still, which shows that it was dropped.
		after, err := b.Sandbox.Frame()
		if err != nil || after.Clock != 0 || !reflect.DeepEqual(before.Board, after.Board) || len(after.Log) != 3 {
			t.Errorf("it was %+v\nand is %+v, %v", before, after, err)
		}
		time.Sleep(MaxIdle)
		if l.Sweep(MaxIdle); l.Find(b.ID) != nil {
			t.Error("it is kept for ever")
		}
	})
}
