package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/testenv"
)

func TestTheMemoryFlagSetsTheCollectorsLimit(t *testing.T) {
	testenv.Long(t)
	t.Setenv("GOMEMLIMIT", "")
	for flag, want := range map[string]string{"--log-level=warn": "8.05306368e+08", "--memory=256MiB": "2.01326592e+08"} {
		if got := match(t, `(?m)^go_gc_gomemlimit_bytes (\S+)$`, page(t, 'a', startServer(t, flag)+"/metrics")); got != want {
			t.Errorf("with %s the limit is %s, want %s", flag, got, want)
		}
	}
	for _, size := range []string{"512", "plenty", "-1GiB"} {
		if out, err := exec.Command("acklab", "serve", "--memory="+size).CombinedOutput(); err == nil || !strings.Contains(string(out), "at least 128MiB") {
			t.Errorf("--memory=%s: got %q, %v", size, out, err)
		}
	}
}

func TestOnlyALargeHeapWithRoomIsCollectedEarly(t *testing.T) {
	for _, c := range []struct {
		why             string
		live, now, goal uint64 // in MiB
		want            bool
	}{
		{"a full room, with much garbage", 250, 420, 510, true},
		{"the same, just collected", 250, 300, 510, false},
		{"a small heap", 20, 90, 100, false},
		{"a heap that is nearly full", 500, 660, 700, false},
		{"stacks have taken the room", 300, 320, 310, false},
		{"a goal below what is live", 300, 320, 290, false},
	} {
		if got := memorySize(1 << 30).isDue(heapSize{c.live << 20, c.now << 20, c.goal << 20}); got != c.want {
			t.Errorf("%s: got %t", c.why, got)
		}
	}
}
