package lessons_test

import (
	"bytes"
	"context"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/testenv"
)

var update = flag.Bool("update", false, "record what the samples print")

// emptyRedis returns the URL of a new sandbox.
func emptyRedis(t *testing.T) string {
	t.Helper()
	sandbox, err := live.Open(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- live.ServeRESP(t.Context(), l, func(string) *live.Playground { return sandbox }) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
		sandbox.Close()
	})
	return "redis://default:sample@" + l.Addr().String()
}

// runners give the command for a sample's program, and one that fails if it cannot be run here.
var runners = map[string]struct{ run, probe []string }{
	"main.go": {[]string{"go", "run", "-race=false", "-ldflags=-s -w", "."}, []string{"go", "version"}},
	"main.py": {[]string{"python3", "main.py"}, []string{"python3", "-c", "import redis"}},
	"main.js": {[]string{"node", "main.js"}, []string{"node", "-e", "require.resolve('redis')"}},
}

func TestSamplesPrintWhatTheLessonsShow(t *testing.T) {
	testenv.Long(t)
	folders, _ := filepath.Glob("en/samples/*")
	if len(folders) == 0 {
		t.Fatal("there are no samples")
	}
	for _, folder := range folders {
		for name, runner := range runners {
			if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
				continue
			}
			t.Run(filepath.Base(folder)+"/"+name, func(t *testing.T) {
				t.Parallel()
				if err := exec.Command(runner.probe[0], runner.probe[1:]...).Run(); err != nil {
					testenv.Missing(t, "needs "+runner.probe[0]+" with its Redis client: "+err.Error())
				}
				compareOutput(t, folder, runner.run, filepath.Join(folder, name+".out"))
			})
		}
	}
}

func compareOutput(t *testing.T, folder string, command []string, recorded string) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.Env, cmd.WaitDelay = folder, &complaints, append(os.Environ(), "REDIS_URL="+emptyRedis(t)), time.Second
	got, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, got, &complaints)
	}
	if *update {
		if err := os.WriteFile(recorded, got, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(recorded); err != nil || !bytes.Equal(got, want) || len(got) == 0 {
		t.Errorf("it printed:\n%s\nand the lesson shows:\n%s\n(%v; -update records it)", got, want, err)
	}
}
