package web_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web"
)

type sandbox struct {
	ID       string `json:"id"`
	PageURL  string `json:"page_url"`
	RedisURL string `json:"redis_url"`
}

func create(t testing.TB, base, body string) (s sandbox) {
	t.Helper()
	status, text := fetch(t, "POST", base+"/api/sandboxes", body)
	if err := json.Unmarshal([]byte(text), &s); err != nil || status != http.StatusCreated || s.ID == "" {
		t.Fatalf("got %d %s", status, text)
	}
	return s
}

func redisClient(t testing.TB, url string) *redis.Client {
	t.Helper()
	opts, err := redis.ParseURL(url + "?max_retries=-1&pool_size=1&read_timeout=1m")
	if err != nil {
		t.Fatal(err)
	}
	c := redis.NewClient(opts)
	t.Cleanup(func() { c.Close() })
	return c
}

func TestTheAPIOpensSandboxes(t *testing.T) {
	base := serve(t, web.Config{})
	for body, want := range map[string]int64{``: 0, `{}`: 0, `{"scenario": "killed-worker"}`: 6} {
		s := create(t, base, body)
		if got, err := redisClient(t, s.RedisURL).XLen(t.Context(), "orders").Result(); err != nil || got != want {
			t.Errorf("%s: orders has %d entries, error %v", body, got, err)
		}
		if status, page := fetch(t, "GET", s.PageURL, ""); status != http.StatusOK || !strings.Contains(page, "redis-cli -u "+s.RedisURL) {
			t.Errorf("%s: its page has status %d, or no redis-cli line", body, status)
		}
	}
	for _, c := range []struct {
		method, path, body string
		header             []string
		status             int
		text               string
	}{
		{"POST", "/api/sandboxes", `{"scenario": "nope"}`, nil, 404, "no scenario called"},
		{"POST", "/api/sandboxes", `{"senario": "x"}`, nil, 400, "unknown field"},
		{"POST", "/api/sandboxes", `[`, nil, 400, "send {}"},
		{"POST", "/api/sandboxes", `{}`, []string{"Origin", "http://other.test"}, 403, "cross-origin"},
		{"GET", "/playground", "", []string{"Sec-Fetch-Dest", "image"}, 403, "page of its own"},
		{"GET", "/sandboxes/nope", "", nil, 404, "24 idle hours"},
	} {
		if status, text := fetch(t, c.method, base+c.path, c.body, c.header...); status != c.status || !strings.Contains(text, c.text) {
			t.Errorf("%s %s: want %d with %q, got %d %.200s", c.path, c.body, c.status, c.text, status, text)
		}
	}
}

func TestAClientIsAnActorOnTheBoard(t *testing.T) {
	b := open(t, serve(t, web.Config{})+"/playground")
	ctx, c := t.Context(), redisClient(t, strings.TrimPrefix(b.text("#cli"), "redis-cli -u "))
	c.XGroupCreateMkStream(ctx, "orders", "workers", "0")
	reads := make(chan error)
	read := func() {
		reads <- c.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "workers", Consumer: "<b>w</b>", Streams: []string{"orders", ">"}}).Err()
	}
	go read()
	b.says(worker("client-1"), "blocked")
	b.click("#command")
	b.press("XADD orders * item tea\r")
	if err := <-reads; err != nil {
		t.Fatal(err)
	}
	b.says(".pending", "tea <b>w</b>")

	b.click(worker("client-1") + `[data-act*=reply]`)
	b.says(worker("client-1"), "will lose its next reply")
	id := eval[string](b, `document.querySelector(".pending .chip").dataset.id`)
	if err := c.XAck(ctx, "orders", "workers", id).Err(); !errors.Is(err, io.EOF) {
		t.Errorf("the XACK got %v", err)
	}
	b.says(".pending", "pending 0")

	go read()
	b.says(worker("client-1"), "blocked")
	b.click(worker("client-1") + `[data-act*=kill]`)
	if err := <-reads; !errors.Is(err, io.EOF) {
		t.Errorf("the killed read got %v", err)
	}
}

func TestTheConsoleHelps(t *testing.T) {
	base := serve(t, web.Config{})
	b := open(t, base+"/scenarios/killed-worker?at=11")
	b.click("#go-live a")
	b.await(".live[data-frame]")
	b.click("#command")
	b.press("xautoc")
	b.says("#help", "XAUTOCLAIM")
	b.press("\t\t\tme ")
	b.until(`command.value === "XAUTOCLAIM orders workers me "`)
	b.says("#syntax", "min-idle-time start [COUNT count] [JUSTID]")
	b.press("60000 0 count 5 ")
	b.until(`syntax.textContent === "[JUSTID]"`)
	b.press("\r")
	b.says("#log .event:last-child", `1) "0-0" 2) (empty array) 3) (empty array) Nothing was claimed`)

	b.press("127.0.0.1:6379> SUBSCRIBE news\r")
	b.says("#board", "1 subscriber")
	b.choose("#sender", "other")
	b.press("PUBLISH news hello\r")
	b.says("#log", "you reads hello")
	b.choose("#sender", "you")
	b.do(chromedp.KeyEvent("c", chromedp.KeyModifiers(kb.ModifierCtrl)))
	b.says("#board", "0 subscribers")

	b.visit(base + "/playground")
	b.click("#command")
	b.press(kb.ArrowUp + kb.ArrowUp)
	b.until(`command.value === "SUBSCRIBE news"`)
}

// The baseline of each size is the same command with no page open.
func BenchmarkCommandWithAPageOpen(b *testing.B) {
	for _, body := range []string{`{}`, `{"scenario": "killed-worker"}`} {
		for _, entries := range []int{1000, 50_000} {
			for _, page := range []string{"closed", "open"} {
				b.Run(fmt.Sprintf("fates=%t/entries=%d/page=%s", body != `{}`, entries, page), func(b *testing.B) {
					s := create(b, serve(b, web.Config{}), body) // together, the cases would pass one visitor's share of memory
					ctx, c := b.Context(), redisClient(b, s.RedisURL)
					fill := c.Pipeline()
					for n := range entries {
						fill.XAdd(ctx, &redis.XAddArgs{Stream: "orders", Values: []any{"order", n}})
					}
					fill.XGroupCreate(ctx, "orders", "bench", "0")
					fill.Do(ctx, "XREADGROUP", "GROUP", "bench", "c", "STREAMS", "orders", ">")
					if _, err := fill.Exec(ctx); err != nil {
						b.Fatal(err)
					}
					if page == "open" {
						conn := connect(b, s.PageURL).conn
						go func() {
							for err := conn.SetReadDeadline(time.Time{}); err == nil; {
								_, _, err = conn.ReadMessage()
							}
						}()
					}
					for b.Loop() {
						if err := c.XAdd(ctx, &redis.XAddArgs{Stream: "orders", MaxLen: int64(entries), Values: []string{"order", "more"}}).Err(); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}

func TestThePlaygroundIsSavedWithWhatItsClientsDid(t *testing.T) {
	s := create(t, serve(t, web.Config{}), "{}")
	b, ctx := open(t, s.PageURL), t.Context()
	b.fill("#command", "XGROUP CREATE orders workers $ MKSTREAM\r")
	b.says("#log", "OK")
	id := redisClient(t, s.RedisURL).XAdd(ctx, &redis.XAddArgs{Stream: "orders", Values: []string{"order", "tea"}}).Val()
	b.await("#save")
	file := eval[string](b, `fetch(document.getElementById("save").href).then(r => r.text())`)
	sc, err := sim.Parse("saved.yaml", []byte(file))
	if err != nil || !strings.Contains(file, "    reply: OK\n") || !strings.Contains(file, "    reply: "+id+"\n") {
		t.Fatalf("%v\n%s", err, file)
	}
	if failures, err := sim.Check(ctx, sc, nil); failures != nil || err != nil {
		t.Error(failures, err)
	}
}
