package web_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/web"
)

// timeLimit only keeps a broken test from hanging.
const timeLimit = 60 * time.Second

func listen(t testing.TB, addr string) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", addr)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// serveAt runs a server until stop is called or the test ends. It has the built-in scenarios unless config has others.
func serveAt(t testing.TB, addr string, config web.Config) (base string, stop func()) {
	t.Helper()
	if config.Library.Scenarios == nil {
		config.Library.Scenarios, config.Library.Tasks = scenarios.All(), scenarios.Tasks()
	}
	config.Host = cmp.Or(config.Host, plainName)
	l, resp := listen(t, addr), listen(t, "127.0.0.1:0")
	// It outlives the test's context, so that pages are closed first and have nothing to complain of.
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	done := make(chan error)
	go func() { done <- web.Serve(ctx, l, resp, config) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return "http://" + l.Addr().String(), stop
}

func serve(t testing.TB, config web.Config) string {
	t.Helper()
	base, _ := serveAt(t, "127.0.0.1:0", config)
	return base
}

func fetch(t testing.TB, method, url, body string, header ...string) (status int, text string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	req.Host = req.Header.Get("Host")
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func dial(url string, header http.Header) (*websocket.Conn, int) {
	conn, response, _ := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(url, "http"), header)
	if response == nil {
		return nil, 0
	}
	response.Body.Close()
	return conn, response.StatusCode
}

type update struct {
	Op, Error, Outage string
	Final             bool
	Regions           map[string]string
	Votes             map[string]int
	Place             struct {
		URL    string
		Frame  int
		Acting bool
	}
}

// client speaks to the socket as the page's script does.
type client struct {
	t       testing.TB
	conn    *websocket.Conn
	regions map[string]string
}

func connect(t testing.TB, page string) *client {
	t.Helper()
	path, query, _ := strings.Cut(page, "?")
	conn, status := dial(path+"/socket?"+query, nil)
	return connected(t, page, conn, status)
}

func connected(t testing.TB, page string, conn *websocket.Conn, status int) *client {
	t.Helper()
	if conn == nil {
		t.Fatalf("cannot open the socket of %s: status %d", page, status)
	}
	t.Cleanup(func() { conn.Close() })
	c := &client{t, conn, map[string]string{}}
	c.receive()
	return c
}

func (c *client) receive() (u update) {
	c.t.Helper()
	_ = c.conn.SetReadDeadline(time.Now().Add(timeLimit))
	var sent struct {
		update
		Regions map[string][]any
	}
	if err := c.conn.ReadJSON(&sent); err != nil {
		c.t.Fatal(err)
	}
	if u = sent.update; sent.Regions != nil {
		u.Regions = map[string]string{}
	}
	for id, patch := range sent.Regions {
		var html []string
		for _, part := range patch {
			if run, ok := part.([]any); ok {
				html = append(html, strings.SplitAfter(c.regions[id], "</div>")[int(run[0].(float64)):int(run[1].(float64))]...)
			} else {
				html = append(html, part.(string))
			}
		}
		u.Regions[id] = strings.Join(html, "")
	}
	maps.Copy(c.regions, u.Regions)
	return u
}

// all is the HTML of every region.
func (c *client) all() string { return strings.Join(slices.Sorted(maps.Values(c.regions)), "") }

func (c *client) send(request string) update {
	c.t.Helper()
	if err := c.conn.WriteMessage(websocket.TextMessage, []byte(request)); err != nil {
		c.t.Fatal(err)
	}
	for {
		if u := c.receive(); u.Op != "" {
			return u
		}
	}
}

func TestOnlyOurOwnPagesOpenTheSocket(t *testing.T) {
	base := serve(t, web.Config{Host: "lab.test"})
	port := base[strings.LastIndex(base, ":"):]
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1" + port, base, http.StatusSwitchingProtocols},
		{"localhost" + port, "http://localhost" + port, http.StatusSwitchingProtocols},
		{"LAB.test" + port, "http://lab.test" + port, http.StatusSwitchingProtocols},
		{"127.0.0.1" + port, "http://other.test", http.StatusForbidden},
		{"127.0.0.1" + port, "http://127.0.0.1:1", http.StatusForbidden},
		{"127.0.0.1" + port, "null", http.StatusForbidden},
		{"other.test" + port, "http://other.test" + port, http.StatusForbidden},
		{"localhost.other.test" + port, "http://localhost.other.test" + port, http.StatusForbidden},
	} {
		conn, got := dial(base+"/scenarios/killed-worker/socket", http.Header{"Host": {c.host}, "Origin": {c.origin}})
		if got != c.want {
			t.Errorf("Host %s, Origin %s: want %d, got %d", c.host, c.origin, c.want, got)
		}
		if conn != nil {
			conn.Close()
		}
	}
	if status, _ := fetch(t, "GET", base+"/scenarios", "", "Host", "other.test"); status != http.StatusForbidden {
		t.Errorf("a page under a foreign name: got %d", status)
	}
}

func TestABadAddressGetsItsCause(t *testing.T) {
	base := serve(t, web.Config{})
	for _, c := range []struct {
		path   string
		status int
		text   string
	}{
		{"/scenarios/nope", 404, "no scenario called &#34;nope&#34;"},
		{"/scenarios/killed-worker/exercises/nope", 404, "no exercise called"},
		{"/%3Cscript%3E", 404, "&lt;script&gt;"},
		{"/static/js/", 404, "not found"},
		{"/scenarios/killed-worker?at=-1", 400, "not a whole number"},
		{"/scenarios/killed-worker?run=iq5WSixRsrLU", 400, "link is damaged"},
		{"/scenarios/pubsub-loss?run=" + killWorker1, 400, "cannot be replayed: unknown actor"},
		{"/scenarios/killed-worker?at=99999", 200, "Six emails"},
	} {
		if status, text := fetch(t, "GET", base+c.path, ""); status != c.status || !strings.Contains(text, c.text) {
			t.Errorf("%s: want %d with %q, got %d", c.path, c.status, c.text, status)
		}
	}
}

// killWorker1 is the `run` of a link that was shared: after frame 9 it kills
// worker-1, and then sends XPENDING. Such links must go on working.
const killWorker1 = "iq5WSixRsrLUUSouSS1QsqpWys7MyVGyUirPL8pOLdI1VKqt1YGoMTRAKEosVrJSqswvVdJRSslXslKKCHD1c_H0c1fIL0pJLSpWgOguVtBV0FYwNFCqrY0FBAAA__8"

func TestASharedLinkStillReplays(t *testing.T) {
	c := connect(t, serve(t, web.Config{})+"/scenarios/killed-worker?at=11&run="+killWorker1)
	if log := c.regions["log"]; !strings.Contains(log, "is killed") || !strings.Contains(log, "XPENDING orders workers - + 10") {
		t.Errorf("the log is %s", log)
	}
}

func TestRewindingShowsTheSamePageAndActingForks(t *testing.T) {
	c := connect(t, serve(t, web.Config{})+"/scenarios/killed-worker?at=9")
	c.send(`{"op":"act","step":{"stall":"worker-1","for":"5s"}}`)
	first := c.send(`{"op":"seek","frame":20}`)
	want := c.regions["board"] + c.regions["workers"] + c.regions["log"]
	c.send(`{"op":"seek","frame":3}`)
	if again := c.send(`{"op":"seek","frame":20}`); again.Place != first.Place || c.regions["board"]+c.regions["workers"]+c.regions["log"] != want {
		t.Errorf("frame 20 differs the second time: %v and %v", first.Place, again.Place)
	}
	c.send(`{"op":"seek","frame":3}`)
	c.send(`{"op":"act","step":{"do":"PING"}}`)
	if c.send(`{"op":"seek","frame":20}`); strings.Contains(c.regions["log"], "freezes") {
		t.Error("the stall outlived an earlier action")
	}
}

func TestBadRequestsLoseNothing(t *testing.T) {
	c := connect(t, serve(t, web.Config{})+"/scenarios/killed-worker/exercises/rescue")
	c.send(`{"op":"act","step":{"start":"worker-2","program":"claims"}}`)
	place := c.send(`{"op":"seek","frame":1}`).Place
	for request, want := range map[string]string{
		`nonsense`:                    "cannot be read",
		`{}`:                          "no operation",
		`{"op":"answer","choice":-1}`: "no choice",
		`{"op":"act"}`:                "does nothing",
		`{"op":"act","step":{"kill":"worker-2"}}`:                               "does not allow `kill`",
		`{"op":"act","step":{"wait":"8000h"}}`:                                  "wait for less time",
		`{"op":"act","step":{"do":"ECHO ` + strings.Repeat("x", 70_000) + `"}}`: "at most 64 KiB",
	} {
		if u := c.send(request); !strings.Contains(u.Error, want) || u.Place != place || len(u.Regions) > 0 {
			t.Errorf("%.50s: want %q and no change, got %+v", request, want, u)
		}
	}
	c.send(`{"op":"act","step":{"wait":"90s"}}`)
	if c.send(`{"op":"grade"}`); !strings.Contains(c.regions["goal"], "Passed") {
		t.Errorf("the goal is %s", c.regions["goal"])
	}
}

func TestNoAnswerIsSentBeforeTheAttempt(t *testing.T) {
	base := serve(t, web.Config{})
	const why, hint = "Redis does not tie it to a connection", "never sees a pending entry"
	for path, secret := range map[string]string{"/scenarios/killed-worker?at=10": why, "/scenarios/killed-worker/exercises/rescue": hint} {
		if _, page := fetch(t, "GET", base+path, ""); strings.Contains(page, secret) {
			t.Errorf("%s has %q", path, secret)
		}
	}
	c := connect(t, base+"/scenarios/killed-worker?at=10")
	if u := c.send(`{"op":"next"}`); u.Place.Frame != 10 {
		t.Error("playback went past the question")
	}
	if c.send(`{"op":"answer","choice":1}`); !strings.Contains(c.regions["caption"], why) {
		t.Errorf("after the answer, the caption is %s", c.regions["caption"])
	}
	c = connect(t, base+"/scenarios/killed-worker/exercises/rescue")
	if c.send(`{"op":"hint"}`); !strings.Contains(c.regions["caption"], hint) {
		t.Errorf("after asking, the caption is %s", c.regions["caption"])
	}
}

// BenchmarkStep is for profiling what cmd/acklab's BenchmarkStudents measures. Its baseline is a request that is refused.
func BenchmarkStep(b *testing.B) {
	base := serve(b, web.Config{})
	for name, request := range map[string]string{"step": `{"op":"seek","frame":%d}`, "refused": `{"op":"nothing","frame":%d}`} {
		b.Run(name, func(b *testing.B) {
			var c *client
			for n := 0; b.Loop(); n++ {
				if n%30 == 0 {
					c = connect(b, base+"/scenarios/"+theFive()[n/30%5].Name)
				}
				c.send(fmt.Sprintf(request, n%30+1))
				if n%30 == 29 {
					c.conn.Close()
				}
			}
		})
	}
}

func TestAServerThatIsStoppedAsItStartsHasNotFailed(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	// It never comes to use its listeners.
	if err := web.Serve(ctx, nil, nil, web.Config{Library: web.Library{Scenarios: scenarios.All()}, Data: t.TempDir()}); err != nil {
		t.Error(err)
	}
}
