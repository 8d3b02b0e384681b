package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
)

func TestGradeRefusesWhatItCannotRun(t *testing.T) {
	testenv.Long(t)
	for want, args := range map[string][]string{
		"name the worker to grade after --":             {},
		`cannot be started: exec: "no-such-worker"`:     {"--", "no-such-worker", "--json"},
		"--patience is a time such as 5m":               {"--patience=0s", "--", "acklab"},
		"--budget is a number of runs":                  {"--budget=0", "--", "acklab"},
		"nothing is not a file, a folder or a built-in": {"--task=nothing", "--", "acklab"},
		"both the stream and the dead-letter queue":     {"--dlq=orders", "--", "acklab"},
		"worker-1 | acklab: unknown flag --no-such":     {"--", "acklab", "list", "--no-such"},
	} {
		cmd := exec.Command("acklab", append([]string{"grade", "--json"}, args...)...)
		out, _ := cmd.Output()
		var result struct{ Error string }
		if json.Unmarshal(out, &result) != nil || cmd.ProcessState.ExitCode() != exitCannotRun || !strings.Contains(result.Error, want) {
			t.Errorf("%q: want exit status 2 and %q, got %s and %s", args, want, cmd.ProcessState, out)
		}
	}
}

// family starts a child, an orphan, a child in another session and an orphan in
// another session, and writes the five IDs to the file $0.
const family = `
echo $$ >>"$0"
sleep 600 & echo $! >>"$0"
(sleep 600 & echo $! >>"$0")
setsid sh -c 'echo $$ >>"$0"; exec sleep 600' "$0" &
(setsid sh -c 'echo $$ >>"$0"; exec sleep 600' "$0" &)
wait`

// eventually gives what is under way far longer than it needs.
func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func TestGradeLeavesNoProcessBehind(t *testing.T) {
	testenv.Long(t)
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	if _, err := exec.LookPath("setsid"); err != nil {
		testenv.Missing(t, "needs setsid")
	}
	for name, signal := range map[string]os.Signal{"gives up": nil, "Ctrl-C": os.Interrupt, "SIGTERM": syscall.SIGTERM, "SIGKILL": os.Kill} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, patience := t.TempDir(), "--patience=1m"
			if signal == nil {
				patience = "--patience=1s"
			}
			cmd := exec.Command("acklab", "grade", patience, "--", "sh", "-c", family, filepath.Join(dir, "ids"))
			cmd.Env = append(os.Environ(), "TMPDIR="+dir)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			var ids []string
			started := eventually(func() bool {
				written, _ := os.ReadFile(filepath.Join(dir, "ids"))
				ids = strings.Fields(string(written))
				return len(ids) == 5
			})
			if signal != nil {
				_ = cmd.Process.Signal(signal) // if it has ended, its exit code tells
			}
			if err := cmd.Wait(); !started || signal != os.Kill && cmd.ProcessState.ExitCode() != exitCannotRun {
				t.Errorf("it started %q, and ended with %v", ids, err)
			}
			for _, id := range ids {
				// A process that is dead and not yet reaped has no command line.
				if !eventually(func() bool {
					line, _ := os.ReadFile(fmt.Sprintf("/proc/%s/cmdline", id))
					return !bytes.Contains(line, []byte("600"))
				}) {
					t.Errorf("process %s is still running", id)
				}
			}
		})
	}
}
