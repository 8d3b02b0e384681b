package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/web"
)

const (
	hostileTime = 15 * time.Second
	stepEvery   = 20 * time.Millisecond
	gradeEvery  = 500 * time.Millisecond
)

// worker passes the exercise kinds-fix.
const worker = `attempt(r.xgroup_create, "orders", "workers", "0")
while True:
    read = r.xreadgroup("workers", me, {"orders": ">"}, count=1, block=5000)
    stale = r.xautoclaim("orders", "workers", me, 60000)[1]
    for id, fields in (read[0][1] if read else []) + stale:
        work(fields["order"], key=id)
        r.xack("orders", "workers", id)
`

// answer returns a right answer to kinds-fix that no other n has.
func answer(n int) map[string][]string {
	return map[string][]string{"parts": {fmt.Sprint(worker, "# ", n)}}
}

// hostile is a visitor who takes all that they can until ctx ends, and ignores refusals.
type hostile struct {
	ctx              context.Context
	address, cookies string
	served, refused  atomic.Int64
}

func (h *hostile) count(ok bool) {
	if ok {
		h.served.Add(1)
	} else if h.ctx.Err() == nil {
		h.refused.Add(1)
	}
}

func (h *hostile) post(path, contentType, body string) (text []byte) {
	req, _ := http.NewRequestWithContext(h.ctx, "POST", h.address+path, strings.NewReader(body))
	req.Header = http.Header{"Cookie": {h.cookies}, "Content-Type": {contentType}}
	response, err := http.DefaultTransport.RoundTrip(req)
	if err == nil {
		defer response.Body.Close()
		text, err = io.ReadAll(response.Body)
	}
	h.count(err == nil && response.StatusCode < http.StatusBadRequest)
	return text
}

// write opens a sandbox, and adds entries of 100 KB to its stream, each different.
func (h *hostile) write(sandbox string, maxLen int64) {
	var opened struct {
		URL string `json:"redis_url"`
	}
	_ = json.Unmarshal(h.post("/api/sandboxes", "application/json", sandbox), &opened) // a refusal has no URL
	options, err := redis.ParseURL(opened.URL)
	if err != nil {
		return
	}
	c := redis.NewClient(options)
	defer c.Close()
	filler := strings.Repeat("x", 100_000)
	for n := 0; h.ctx.Err() == nil; n++ {
		err := c.XAdd(h.ctx, &redis.XAddArgs{Stream: "orders", MaxLen: maxLen, Values: []string{"order", strconv.Itoa(n) + filler}}).Err()
		// One who fills a sandbox stops once it is full, and keeps it.
		if h.count(err == nil); err != nil && maxLen == 0 {
			<-h.ctx.Done()
		}
	}
}

func (h *hostile) trimStream() { h.write(`{"scenario": "killed-worker"}`, 10) }

func (h *hostile) fillSandboxes() { atOnce(10, func(int) { h.write("{}", 0) }) }

func (h *hostile) openSandboxes() {
	h.cookies = ""
	for n := 0; n < 2000 && h.ctx.Err() == nil; n++ {
		h.post("/api/sandboxes", "application/json", "{}")
	}
}

func (h *hostile) runPython() {
	h.runPrograms("s = 'x'\nwhile True:\n    s += s", "while True:\n    for i in range(100000):\n        pass\n    r.incr('n')")
}

func (h *hostile) runGo() {
	const start = `package main; import ("context"; "github.com/redis/go-redis/v9"); func run(ctx context.Context, rdb *redis.Client, me string) error `
	h.runPrograms(start+`{ for s := "x"; ; s += s {} }`, start+`{ for { for range 100000 {}; rdb.Incr(ctx, "n") } }`)
}

// runPrograms keeps four under way: one that takes memory, and three that compute for as long as they may.
func (h *hostile) runPrograms(greedy, slow string) {
	atOnce(4, func(n int) {
		source := slow
		if n == 0 {
			source = greedy
		}
		for h.ctx.Err() == nil {
			h.post("/scenarios/orders/explore", "application/x-www-form-urlencoded", url.Values{"source": {source}}.Encode())
		}
	})
}

func (h *hostile) importAnswers() {
	attempts := make([]map[string]any, 10_000)
	for n := range attempts {
		const at = "2026-01-01T00:00:00Z"
		attempts[n] = map[string]any{"exercise": "kinds-fix", "answer": answer(-1 - n), "passed": true, "first_at": at, "last_at": at}
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// None of these writes to a buffer can fail.
	file, _ := form.CreateFormFile("file", "progress.json")
	_ = json.NewEncoder(file).Encode(map[string]any{"format": "acklab-progress", "version": 1, "attempts": attempts})
	_ = form.Close()
	for h.ctx.Err() == nil && h.refused.Load() == 0 {
		h.post("/progress/import", form.FormDataContentType(), body.String())
	}
}

func atOnce(count int, do func(n int)) {
	var all sync.WaitGroup
	for n := range count {
		all.Go(func() { do(n) })
	}
	all.Wait()
}

// every calls do at an interval until ctx ends. Each call is timed from when it was due.
func every(ctx context.Context, interval time.Duration, do func(n int) error) *timings {
	var t timings
	for n, start := 0, time.Now(); ctx.Err() == nil; n++ {
		due := start.Add(time.Duration(n) * interval)
		if time.Sleep(time.Until(due)); do(n) != nil {
			t.errors.Add(1)
		}
		t.add(due)
	}
	return &t
}

// memoryOf returns a figure of a process's status on Linux, in MiB, or 0 if it has ended.
func memoryOf(pid, name string) float64 {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), name+":")
	var kib float64
	_, _ = fmt.Sscan(rest, &kib)
	return kib / 1024
}

// childMemory returns the memory that a process's descendants do not share with it, in MiB.
func childMemory(pid string) (total float64) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list) // its thread may have ended
		for child := range strings.FieldsSeq(string(children)) {
			total += memoryOf(child, "RssAnon") + childMemory(child)
		}
	}
	return total
}

// BenchmarkHostile has a student step through a scenario and answer an exercise, beside one hostile
// visitor of each kind in turn, and beside none. It fails if any of her requests does, or if memory passes its bound.
func BenchmarkHostile(b *testing.B) {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		b.Skip("needs Linux's /proc, to measure memory")
	}
	const budget = web.DefaultMemory >> 20
	for _, kind := range []struct {
		name    string
		attack  func(*hostile)
		mostMiB float64
	}{
		{"none", func(*hostile) {}, budget},
		{"trimmed-stream", (*hostile).trimStream, 600},
		{"ten-full-sandboxes", (*hostile).fillSandboxes, budget},
		{"2000-sandboxes", (*hostile).openSandboxes, budget},
		{"greedy-python", (*hostile).runPython, budget},
		{"greedy-go", (*hostile).runGo, budget},
		{"import", (*hostile).importAnswers, budget},
	} {
		b.Run(kind.name, func(b *testing.B) {
			if peak := benchmarkBeside(b, kind.attack); peak > kind.mostMiB {
				b.Errorf("the server took %.0f MiB, and may take %.0f", peak, kind.mostMiB)
			}
		})
	}
}

func benchmarkBeside(b *testing.B, attack func(*hostile)) (peakMiB float64) {
	server := launch(b, "acklab", everyKind)
	address, pid := server.address, strconv.Itoa(server.Process.Pid)
	instructor, student := newInstructor(b, server.nextAddress(b)), strings.Repeat("s", 26)
	stage := person{b, "acklab=" + student}.dial(address + "/scenarios/killed-worker")
	await(b, stage, "place")

	ctx, stop := context.WithTimeout(b.Context(), hostileTime)
	defer stop()
	// The attack outlasts the timing, so that the new sandboxes are asked for in the middle of it.
	attacking, endAttack := context.WithCancel(b.Context())
	h := &hostile{ctx: attacking, address: address, cookies: newPerson(b).cookies}
	var attacker, timed sync.WaitGroup
	defer attacker.Wait()
	defer endAttack()
	attacker.Go(func() { attack(h) })

	var steps, grades *timings
	timed.Go(func() {
		var reply bytes.Buffer
		steps = every(ctx, stepEvery, func(n int) error {
			_ = stage.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"op":"seek","frame":%d}`, (n+1)%40)) // a failure shows in the read
			if err := readInto(&reply, stage); err != nil || !bytes.HasPrefix(reply.Bytes(), []byte(`{"op":"seek","regions"`)) {
				return fmt.Errorf("%w: %.200s", err, &reply)
			}
			return nil
		})
	})
	timed.Go(func() {
		grades = every(ctx, gradeEvery, func(n int) error {
			body, _ := json.Marshal(answer(n)) // text always marshals
			status, text, err := request('s', "POST", address+"/exercises/kinds-fix/attempts", string(body))
			if status != http.StatusOK || !strings.Contains(text, `"passed":true`) {
				return fmt.Errorf("%w: %d %.200s", err, status, text)
			}
			return nil
		})
	})
	every(ctx, 50*time.Millisecond, func(int) error {
		peakMiB = max(peakMiB, memoryOf(pid, "VmHWM"), memoryOf(pid, "VmRSS")+childMemory(pid))
		return nil
	})
	timed.Wait()
	for _, p := range []person{{b, "acklab=" + student}, instructor} {
		mustHaveASandbox(b, p, address)
	}

	steps.report(b, "step-")
	if grades.errors.Load() > 0 {
		b.Errorf("%d answers were not graded", grades.errors.Load())
	}
	b.ReportMetric(slices.Max(grades.took).Seconds()*1000, "slowest-grade-ms")
	b.ReportMetric(peakMiB, "peak-MiB")
	b.ReportMetric(float64(h.served.Load()), "hostile-served")
	b.ReportMetric(float64(h.refused.Load()), "hostile-refused")
	b.ReportMetric(0, "ns/op")
	return peakMiB
}

// mustHaveASandbox opens one, and writes a mebibyte to it.
func mustHaveASandbox(b *testing.B, p person, address string) {
	_, text := p.send("POST", address+"/api/sandboxes", "{}")
	options, err := redis.ParseURL(match(b, `"(redis://[^"]+)"`, text))
	if err != nil {
		b.Fatal(err)
	}
	c := redis.NewClient(options)
	defer c.Close()
	if err := c.Set(b.Context(), "k", strings.Repeat("x", 1<<20), 0).Err(); err != nil {
		b.Errorf("a new sandbox refuses a write: %v", err)
	}
}
