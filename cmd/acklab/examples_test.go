package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
)

var languages = []string{"go", "python", "node"}

// workerCommand returns what runs the starter or reference in dir.
func workerCommand(t testing.TB, language, dir string) []string {
	t.Helper()
	switch language {
	case "go":
		binary := filepath.Join(t.TempDir(), "worker.exe")
		succeed(t, dir, "go", "build", "-race=false", "-o", binary, ".")
		return []string{binary}
	case "python":
		return []string{pythonWithRedis(t), filepath.Join(dir, "worker.py")}
	}
	if exec.Command("node", "-e", "require.resolve('redis')").Run() != nil {
		testenv.Missing(t, `needs node and node-redis: run "npm ci"`)
	}
	return []string{"node", filepath.Join(dir, "worker.js")}
}

func pythonWithRedis(t testing.TB) string {
	t.Helper()
	if exec.Command("python3", "-c", "import redis").Run() != nil {
		testenv.Missing(t, "needs a python3 that can import redis")
	}
	return "python3"
}

// The tasks have no odd entries and only ever kill a worker, so the rest of what
// the references promise is tried here.
func TestReferencesSurviveOddEntriesAndStopCleanly(t *testing.T) {
	testenv.Long(t)
	if runtime.GOOS == "windows" {
		t.Skip("needs SIGTERM")
	}
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			command := workerCommand(t, language, filepath.Join(examples, language))
			t.Run("embedded", func(t *testing.T) { tryOddEntries(t, command, startServer(t)) })
			t.Run("real", func(t *testing.T) {
				for _, server := range realServers(t) {
					t.Run(server.version, func(t *testing.T) { tryOddEntries(t, command, startServer(t, "--redis", server.url)) })
				}
			})
		})
	}
}

func tryOddEntries(t *testing.T, command []string, address string) {
	redisURL := newSandbox(t, address)
	r := connect(t, redisURL)
	for _, line := range []string{
		"XGROUP CREATE orders workers 0 MKSTREAM",
		"XADD orders 1-0 order deleted",
		"XADD orders 2-0 order worn-out",
		"XADD orders 3-0 order abandoned",
		"XREADGROUP GROUP workers dead STREAMS orders >",
		"XCLAIM orders workers dead 0 1-0 3-0 IDLE 61000",
		"XCLAIM orders workers dead 0 2-0 IDLE 61000 RETRYCOUNT 50",
		"XDEL orders 1-0",
		"XADD orders 4-0 nameless \xff",
		"XADD orders 5-0 order refused",
		"XADD orders 6-0 order naïve",
		"XADD orders 7-0 order last",
	} {
		do(t, r, line)
	}

	// The limit only ends a test that would otherwise hang.
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	worker := exec.CommandContext(ctx, command[0], command[1:]...)
	var mu sync.Mutex
	var asked []string
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		order, _ := io.ReadAll(request.Body)
		mu.Lock()
		defer mu.Unlock()
		switch asked = append(asked, string(order)); string(order) {
		case "refused":
			w.WriteHeader(http.StatusInternalServerError)
		case "last":
			_ = worker.Process.Signal(syscall.SIGTERM) // a failure shows as a worker that never ends
			time.Sleep(50 * time.Millisecond)          // so that a worker that drops everything is likely to be seen
		}
	}))
	defer receiver.Close()
	worker.Env = append(os.Environ(), "REDIS_URL="+redisURL, "WORK_URL="+receiver.URL, "CONSUMER=me")
	worker.Stderr = t.Output()
	mu.Lock()
	err := worker.Start()
	mu.Unlock()
	if err == nil {
		err = worker.Wait()
	}
	if err != nil {
		t.Fatalf("the worker did not stop cleanly: %v", err)
	}

	var pending, dead []string
	for _, row := range do(t, r, "XPENDING orders workers - + 10").([]any) {
		pending = append(pending, row.([]any)[0].(string))
	}
	for _, letter := range r.XRange(ctx, "orders:dlq", "-", "+").Val() {
		dead = append(dead, letter.Values["original_id"].(string))
	}
	mu.Lock()
	defer mu.Unlock()
	expect := func(what string, got []string, want ...string) {
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	expect("attempted", asked, "abandoned", "last", "naïve", "refused")
	expect("pending", pending, "5-0")
	expect("dead", dead, "2-0", "4-0")
}
