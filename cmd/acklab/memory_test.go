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
