package grader

import (
	"testing"
	"time"
)

const minute = 60_000

func TestTheClockJumpsNoFurtherThanAClaimNeeds(t *testing.T) {
	for _, c := range []struct {
		name string
		lull lull
		want int64
	}{
		{"just past the idle limit", lull{idle: 1000}, minute - 999},
		{"the limit itself is not enough", lull{idle: minute}, 1},
		{"to the end of a BLOCK, so that the worker can claim", lull{idle: minute + 1, hasTimeout: true, timeout: 5000}, 5000},
		{"hardly at all for a worker that sleeps", lull{idle: minute + 1}, 1},
		{"twice as far each time, in search of an unknown limit", lull{idle: 4 * minute, searching: true, jumps: 3}, 4 * minute},
		{"but not past a day", lull{idle: horizon, searching: true, jumps: 3}, 1},
		{"on to the timeout, if nobody has asked since the limit", lull{idle: 9 * minute, hasTimeout: true, timeout: 5000}, 5000},
		{"slowly, once they have had their chance", lull{idle: 9 * minute, hasTimeout: true, timeout: 5000, heard: true}, 601},
	} {
		c.lull.idleLimit, c.lull.patience = minute, 15*time.Second
		if got := c.lull.toClaim(); got != c.want {
			t.Errorf("%s: want %d, got %d", c.name, c.want, got)
		}
	}
}

func TestAStallEndsOnlyWhenThePatienceIsSpent(t *testing.T) {
	l := lull{idleLimit: minute, thaw: 2 * minute, timeout: 5000, hasTimeout: true, patienceLeft: 15 * time.Second, pause: slowRound}
	if got := l.inStall(); got != minute+1 {
		t.Errorf("the first jump is %d", got)
	}
	for ; l.thaw > 0; l.patienceLeft -= l.pause {
		jump := l.inStall()
		l.thaw, l.idle, l.jumps = l.thaw-jump, l.idle+jump, l.jumps+1
	}
	if l.thaw != 0 || l.patienceLeft != 0 {
		t.Errorf("it ended %d ms late, with %s of patience left", -l.thaw, l.patienceLeft)
	}
}
