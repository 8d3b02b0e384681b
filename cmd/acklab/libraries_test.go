//go:build unix

package main

import (
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
)

var wholeTable = flag.Bool("whole-table", false, "grade each library of docs/libraries.md in full, and confirm each failure on a real Redis")

// queueLibrary is a row of the table in docs/libraries.md.
type queueLibrary struct {
	name, dir, env, produce, worker string
	fate                            string // "" for a pass
	// What makes it fail on a real Redis: so many kills at the work on order-1, or else one error there.
	kills int
}

var queueLibraries = []queueLibrary{
	{name: "BullMQ", dir: "bullmq", produce: "node produce.js", worker: "node worker.js", fate: "stuck"},
	{name: "BullMQ-attempts", dir: "bullmq", env: "ATTEMPTS=3", produce: "node produce.js", worker: "node worker.js", fate: "stuck", kills: 2},
	{name: "asynq", produce: "bin/asynq -produce", worker: "bin/asynq"},
	{name: "watermill", produce: "bin/watermill -produce", worker: "bin/watermill"},
	{name: "watermill-poison", produce: "bin/watermill -produce", worker: "bin/watermill -poison", fate: "dead"},
	{name: "Celery", dir: "python", produce: "python3 on_celery.py", worker: "celery -A on_celery worker", fate: "lost", kills: 1},
	{name: "Celery-acks-late", dir: "python", env: "ACKS_LATE=1", produce: "python3 on_celery.py", worker: "celery -A on_celery worker", fate: "stuck", kills: 1},
	{name: "rq", dir: "python", produce: "python3 on_rq.py --produce", worker: "python3 on_rq.py", fate: "stuck", kills: 1},
}

// prepared returns the library with the commands that run it from any folder.
func (l queueLibrary) prepared(t *testing.T, built func() string) queueLibrary {
	dir := absolute(filepath.Join(examples, "libraries", l.dir))
	switch l.dir {
	case "":
		dir = built()
	case "python":
		if exec.Command("python3", "-c", "import celery, rq").Run() != nil {
			testenv.Missing(t, "needs a python3 that can import celery and rq")
		}
	default:
		if exec.Command("node", "-e", "require.resolve('bullmq')").Run() != nil {
			testenv.Missing(t, `needs node and BullMQ: run "npm ci"`)
		}
	}
	prefix := fmt.Sprintf("cd %q && exec env PYTHONDONTWRITEBYTECODE=1 %s ", dir, l.env)
	l.produce, l.worker = prefix+l.produce, prefix+l.worker
	return l
}

// Without -whole-table each library makes only the run with no fault.
func TestLibraries(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	page, dir := readText(t, repository, "docs/libraries.md"), t.TempDir()
	built := sync.OnceValue(func() string {
		succeed(t, filepath.Join(examples, "libraries"), "go", "build", "-race=false", "-mod=readonly", "-o", dir+"/bin/", "./...")
		return dir
	})
	var all sync.WaitGroup
	for _, l := range queueLibraries {
		if command := strings.TrimSpace(fmt.Sprintf("%s acklab grade --produce %q -- %s", l.env, l.produce, l.worker)); !strings.Contains(page, command+"\n") {
			t.Errorf("the page lacks %s", command)
		}
		run := func() { t.Run(l.name, func(t *testing.T) { l.prepared(t, built).try(t) }) }
		if !*wholeTable {
			if slices.ContainsFunc(testenv.Sample(queueLibraries, 2), func(sampled queueLibrary) bool { return sampled.name == l.name }) {
				run()
			}
			continue
		}
		// They spend most of their time waiting, but their sweeps would slow each other.
		all.Go(run)
		time.Sleep(45 * time.Second)
	}
	all.Wait()
}

func (l queueLibrary) try(t *testing.T) {
	args, began := []string{"grade", "--json", "--produce", l.produce}, time.Now()
	if !*wholeTable {
		if v := judge(t, append(args, "--quick", "--only=none", "--", "sh", "-c", l.worker)...); !v.Passed {
			t.Errorf("with no fault: %+v", v.Failures)
		}
		return
	}
	var confirming sync.WaitGroup
	defer confirming.Wait()
	if l.fate != "" {
		confirming.Go(func() { t.Run("on a real Redis", l.confirm) })
	}
	v := judge(t, append(args, "--", "sh", "-c", l.worker)...)
	t.Logf("it took %s", time.Since(began).Round(time.Second))
	found := l.fate == "" && v.Passed
	for _, f := range v.Failures {
		t.Logf("%s: %s", f.Fate, f.Story)
		found = found || f.Fate == l.fate
	}
	if !found {
		t.Errorf("want the fate %q", l.fate)
	}
}

// confirm shows without acklab that order-1 is not performed within the patience, while an order that is added after the fault is.
func (l queueLibrary) confirm(t *testing.T) {
	var mu sync.Mutex
	var worker *exec.Cmd
	attempts, performed := 0, map[string]bool{}
	died := make(chan struct{}, l.kills)
	kill := func() { _ = syscall.Kill(-worker.Process.Pid, syscall.SIGKILL) } // fails if it has gone already
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		order, _ := io.ReadAll(request.Body)
		mu.Lock()
		defer mu.Unlock()
		if string(order) == "order-1" {
			if attempts++; attempts <= l.kills {
				killTree(worker.Process.Pid)
				died <- struct{}{}
			}
			if attempts <= max(l.kills, 1) {
				panic(http.ErrAbortHandler)
			}
		}
		performed[string(order)] = true
	}))
	defer receiver.Close()
	env := append(os.Environ(), "REDIS_URL="+ownRedis(t), "WORK_URL="+receiver.URL)
	produce := func(order string) {
		producer := exec.Command("sh", "-c", l.produce)
		producer.Env = append(slices.Clone(env), "MESSAGES="+order)
		if out, err := producer.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	produce("order-1")
	for life := 0; life <= l.kills; life++ {
		if life == l.kills {
			produce("order-2")
		}
		mu.Lock()
		worker = exec.Command("sh", "-c", l.worker)
		worker.Env, worker.SysProcAttr = env, &syscall.SysProcAttr{Setpgid: true}
		err := worker.Start()
		mu.Unlock()
		if err != nil {
			t.Fatal(err)
		}
		select {
		case <-died:
		case <-time.After(5 * time.Minute):
		}
		kill()
		_ = worker.Wait() // it was killed
	}
	mu.Lock()
	defer mu.Unlock()
	if attempts != max(l.kills, 1) || performed["order-1"] || !performed["order-2"] {
		t.Errorf("order-1 had %d attempts, and these were performed: %v", attempts, performed)
	}
}

// killTree kills a process with its children, even those in a group of their own, as rq's are.
func killTree(pid int) {
	_ = syscall.Kill(pid, syscall.SIGSTOP) // here and below, what fails has gone already
	children, _ := exec.Command("pgrep", "-P", fmt.Sprint(pid)).Output()
	for _, child := range regexp.MustCompile(`\d+`).FindAllString(string(children), -1) {
		var id int
		_, _ = fmt.Sscan(child, &id)
		killTree(id)
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
}

// ownRedis starts a server for one test, and returns its URL.
func ownRedis(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	server := exec.CommandContext(t.Context(), "redis-server", "--bind", "127.0.0.1", "--port", fmt.Sprint(address.Port), "--save", "", "--dir", t.TempDir())
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's end kills it
	if !eventually(func() bool { return exec.Command("redis-cli", "-p", fmt.Sprint(address.Port), "PING").Run() == nil }) {
		t.Fatal("redis-server did not start")
	}
	return "redis://" + address.String()
}
