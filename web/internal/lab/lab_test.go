package lab

import (
	"errors"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acklab/acklab/sim"
)

func add(t *testing.T, l *Lab, owner string) (*Entry, error) {
	sandbox, err := sim.Open(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	b := &Entry{Sandbox: sandbox, Owner: owner}
	return b, l.Add(b)
}

func TestAFullLabSaysSoAndTheIdlestSandboxMakesRoom(t *testing.T) {
	for owner, limit := range map[string]struct {
		most int
		idle time.Duration
	}{"": {maxSandboxes, restAfter}, "one visitor": {maxEach, justLeft}} {
		synctest.Test(t, func(t *testing.T) {
			var l Lab
			defer l.Sweep(0)
			used, _ := add(t, &l, owner)
			idle, _ := add(t, &l, owner)
			time.Sleep(time.Second)
			for range limit.most - 2 {
				if _, err := add(t, &l, owner); err != nil {
					t.Fatal(err)
				}
			}
			if _, err := add(t, &l, owner); !errors.Is(err, ErrFull) {
				t.Errorf("one too many: got %v", err)
			}
			if _, err := add(t, &l, "another"); (err == nil) != (owner != "") {
				t.Errorf("with those of %q, another visitor gets %v", owner, err)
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
