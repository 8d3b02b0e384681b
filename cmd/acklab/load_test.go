package main

import (
	"bytes"
	"flag"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

var (
	loadStudents  = flag.Int("students", 2500, "how many BenchmarkStudents has")
	loadFollowers = flag.Int("followers", 2000, "how many BenchmarkFollowers has")
)

const loadSteps = 30

// bareServer is the baseline. It answers a number with that many bytes: to the sender
// at /echo/socket, and to each connection at /room/socket if it came to /present/socket.
func bareServer() {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Printf("http://%s\n", l.Addr())
	var followers sync.Map
	filler := bytes.Repeat([]byte("x"), 1<<20)
	panic(http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		if r.URL.Path == "/room/socket" {
			messages := make(chan *websocket.PreparedMessage, 1)
			followers.Store(messages, nil)
			for err = conn.WriteMessage(websocket.TextMessage, nil); err == nil; {
				err = conn.WritePreparedMessage(<-messages)
			}
			return
		}
		for size := 0; conn.ReadJSON(&size) == nil; {
			if r.URL.Path == "/echo/socket" {
				_ = conn.WriteMessage(websocket.TextMessage, filler[:size]) // the client counts a failure
				continue
			}
			message, _ := websocket.NewPreparedMessage(websocket.TextMessage, filler[:size])
			for messages := range followers.Range {
				messages.(chan *websocket.PreparedMessage) <- message
			}
		}
	})))
}

// launchBare returns the address of a bareServer in a process of its own, as acklab is.
func launchBare(b *testing.B) string {
	server := launch(b, "bare-websocket")
	b.Cleanup(server.kill)
	return server.address
}

// timings collects how long frames took, and how many never came.
type timings struct {
	mu     sync.Mutex
	took   []time.Duration
	errors atomic.Int64
}

func (t *timings) add(since time.Time) {
	took := time.Since(since)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.took = append(t.took, took)
}

func (t *timings) report(b *testing.B, prefix string) (p99 float64) {
	if t.errors.Load() > 0 || t.took == nil {
		b.Fatalf("%s%d errors, and %d frames", prefix, t.errors.Load(), len(t.took))
	}
	slices.Sort(t.took)
	millis := func(percent int) float64 { return t.took[len(t.took)*percent/100].Seconds() * 1000 }
	b.ReportMetric(millis(50), prefix+"p50-ms")
	b.ReportMetric(millis(99), prefix+"p99-ms")
	return millis(99)
}

// readInto reuses a buffer, so that the load's own garbage does not slow the server.
func readInto(buffer *bytes.Buffer, conn *websocket.Conn) error {
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute)) // a failure shows in the read
	_, r, err := conn.NextReader()
	if buffer.Reset(); err == nil {
		_, err = buffer.ReadFrom(r)
	}
	return err
}

func gauge(b *testing.B, address, name string) float64 {
	value, _ := strconv.ParseFloat(match(b, `(?m)^`+name+` (\S+)$`, newPerson(b).get(address+"/metrics")), 64)
	return value
}

// watchMemory reports, when its result is called after the load, the server's peak and what it has gone back to.
func watchMemory(b *testing.B, address string) (report func(conns []*websocket.Conn)) {
	const resident, live, mib = "process_resident_memory_bytes", "go_gc_heap_live_bytes", 1 << 20
	goroutines, heap := gauge(b, address, "go_goroutines"), gauge(b, address, live)
	return func(conns []*websocket.Conn) {
		b.ReportMetric(gauge(b, address, resident)/mib, "loaded-RSS-MiB")
		for _, conn := range conns {
			conn.Close()
		}
		time.Sleep(5 * time.Second)
		b.ReportMetric(gauge(b, address, "go_goroutines")-goroutines, "goroutines-left")
		if testing.Short() {
			return
		}
		// An idle Go program collects its garbage every two minutes.
		const cycles = "go_gc_duration_seconds_count"
		for before, start := gauge(b, address, cycles), time.Now(); gauge(b, address, cycles) == before && time.Since(start) < 3*time.Minute; {
			time.Sleep(5 * time.Second)
		}
		b.ReportMetric(heap/mib, "heap-before-MiB")
		b.ReportMetric(gauge(b, address, live)/mib, "heap-after-MiB")
	}
}

// eachSecond has each connection take loadSteps steps, a second apart and spread over the second.
// A step is timed from when it was due, so a server that falls behind cannot hide that.
func eachSecond(conns []*websocket.Conn, step func(student, n int, buffer *bytes.Buffer) error) *timings {
	var t timings
	var all sync.WaitGroup
	start := time.Now().Add(time.Second)
	for i := range conns {
		all.Go(func() {
			var buffer bytes.Buffer
			for n := range loadSteps {
				due := start.Add(time.Duration(n)*time.Second + time.Duration(i)*time.Second/time.Duration(len(conns)))
				if time.Sleep(time.Until(due)); step(i, n, &buffer) != nil {
					t.errors.Add(1)
					return
				}
				t.add(due)
			}
		})
	}
	all.Wait()
	return &t
}

// BenchmarkStudents has each student step through one of the five core scenarios, in a sandbox of their own.
// Those who have forked have each sent a command of their own, so no two runs are the same.
func BenchmarkStudents(b *testing.B) {
	b.Run("scripted", func(b *testing.B) { benchmarkStudents(b, false) })
	b.Run("forked", func(b *testing.B) { benchmarkStudents(b, true) })
}

func benchmarkStudents(b *testing.B, forked bool) {
	address := startServer(b, fmt.Sprint("--max-visitors=", *loadStudents))
	afterwards := watchMemory(b, address)
	five := []string{"pubsub-loss", "readers-vs-group", "forgotten-xack", "killed-worker", "poison-message"}
	conns, sizes, next := make([]*websocket.Conn, *loadStudents), make([][loadSteps]int, *loadStudents), make([]string, *loadStudents)
	for i := range conns {
		conns[i] = newPerson(b).dial(address + "/scenarios/" + five[i%len(five)])
		if await(b, conns[i], "place"); forked {
			_ = conns[i].WriteJSON(map[string]any{"op": "act", "step": map[string]string{"do": fmt.Sprint("ECHO student-", i)}}) // a failure shows in the next line
			await(b, conns[i], `{"op":"act","regions"`)
		}
	}
	const cpu = "process_cpu_seconds_total"
	before := gauge(b, address, cpu)
	ours := eachSecond(conns, func(i, n int, buffer *bytes.Buffer) error {
		request := `{"op":"step"}`
		if next[i] != "" {
			request = next[i]
		}
		err := conns[i].WriteMessage(websocket.TextMessage, []byte(request))
		if err == nil {
			err = readInto(buffer, conns[i])
		}
		text := buffer.Bytes()
		place := string(text[max(0, bytes.LastIndex(text, []byte(`"place":`))):])
		var frame, last int
		_, rest, _ := strings.Cut(place, `"frame":`)
		if _, missing := fmt.Sscanf(rest, `%d,"last":%d`, &frame, &last); err != nil || missing != nil || !bytes.Contains(text[:min(len(text), 30)], []byte(`,"regions"`)) {
			return fmt.Errorf("%w: %.200s", err, text)
		}
		if sizes[i][n], next[i] = len(text), ""; strings.Contains(place, `"held":true`) {
			next[i] = `{"op":"answer"}`
		} else if frame == last {
			next[i] = `{"op":"seek","frame":0}`
		}
		return nil
	})
	ours.report(b, "")
	b.ReportMetric(1000*(gauge(b, address, cpu)-before)/float64(len(ours.took)), "CPU-ms/frame")
	sent := 0
	for _, student := range sizes {
		for _, size := range student {
			sent += size
		}
	}
	b.ReportMetric(float64(sent)/float64(len(ours.took)), "B/frame")
	afterwards(conns)

	bare := launchBare(b)
	for i := range conns {
		conns[i] = newPerson(b).dial(bare + "/echo")
	}
	eachSecond(conns, func(i, n int, buffer *bytes.Buffer) error {
		_ = conns[i].WriteJSON(sizes[i][n]) // a failure shows in the read
		return readInto(buffer, conns[i])
	}).report(b, "bare-")
	b.ReportMetric(0, "ns/op")
}

// broadcast times each of loadSteps messages, from when send is called until each follower has it. It returns their sizes.
func broadcast(followers []*websocket.Conn, send func(n int)) (t *timings, sizes [loadSteps]int) {
	t = new(timings)
	var sent atomic.Pointer[time.Time]
	var round sync.WaitGroup
	for i, conn := range followers {
		go func() {
			var buffer bytes.Buffer
			for n := range loadSteps {
				if readInto(&buffer, conn) != nil {
					t.errors.Add(1)
				} else if t.add(*sent.Load()); i == 0 {
					sizes[n] = buffer.Len()
				}
				round.Done()
			}
		}()
	}
	for n := 0; n < loadSteps && t.errors.Load() == 0; n++ {
		round.Add(len(followers))
		time.Sleep(500 * time.Millisecond)
		sent.Store(new(time.Now()))
		send(n)
		round.Wait()
	}
	return t, sizes
}

// BenchmarkFollowers has one presenter step through a scenario, beside a bare broadcast of as many bytes.
// One more follower never reads, and has been sent more than its connection can hold before the timing starts.
func BenchmarkFollowers(b *testing.B) {
	server := launch(b, "acklab", "--max-visitors=100000")
	address, instructor := server.address, newInstructor(b, server.nextAddress(b))
	class, students := openClass(instructor, address, "/scenarios/killed-worker", *loadFollowers+1)
	afterwards := watchMemory(b, address)
	deaf, presenter := students[0].dial(address+class+"/room"), instructor.dial(address+class+"/present")
	seek := func(frame int) {
		_ = presenter.WriteJSON(map[string]any{"op": "seek", "frame": frame}) // a failure shows in the next line
		await(b, presenter, `"op":"seek"`)
	}
	_ = deaf.NetConn().(*net.TCPConn).SetReadBuffer(4096) // without it, the connection holds more
	for n := range 600 {
		seek(40 * (1 - n%2))
	}
	var conns []*websocket.Conn
	for _, s := range students[1:] {
		conns = append(conns, s.dial(address+class+"/room"))
		await(b, conns[len(conns)-1], "place")
	}
	ours, sizes := broadcast(conns, func(n int) { seek(n + 1) })
	p99 := ours.report(b, "")
	afterwards(append(conns, deaf, presenter))

	bare := launchBare(b)
	for i := range conns {
		conns[i] = newPerson(b).dial(bare + "/room")
		await(b, conns[i], "")
	}
	presenter = instructor.dial(bare + "/present")
	theirs, _ := broadcast(conns, func(n int) { _ = presenter.WriteJSON(sizes[n]) }) // the followers count a failure
	b.ReportMetric(p99/theirs.report(b, "bare-"), "p99-ratio")
	b.ReportMetric(0, "ns/op")
}
