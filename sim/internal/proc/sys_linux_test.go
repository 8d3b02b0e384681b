package proc

import (
	"io"
	"testing"
	"time"
)

func TestComputedCountsADescendantsWorkAndNotItsSleep(t *testing.T) {
	if !SeesThreads {
		t.Skip("needs /proc/PID/task/TID/children")
	}
	keeper := NewKeeper()
	defer keeper.Close()
	start := func(script string) *Process {
		p, err := keeper.Start([]string{"sh", "-c", "(" + script + ") & wait"}, nil, "", io.Discard, nil)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	const enough = 200 * time.Millisecond
	sleeper, spinner := start("sleep 600"), start("while :; do :; done")
	defer sleeper.Kill()
	defer spinner.Kill()
	began := time.Now()
	for spinner.Computed() < enough {
		if time.Sleep(10 * time.Millisecond); time.Since(began) > time.Minute {
			t.Fatalf("a loop has used only %s", spinner.Computed())
		}
	}
	if !spinner.Busy() || sleeper.Computed() >= enough/2 {
		t.Errorf("the loop is busy: %t; the sleeper has used %s", spinner.Busy(), sleeper.Computed())
	}
}
