package web_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
)

// hurry adds a speed that no visitor is offered, so that the tests do not wait on captions.
func (b *tab) hurry() {
	b.t.Helper()
	eval[bool](b, `(speed.add(new Option("test", "200")), true)`)
	b.choose("#speed", "200")
}

func theFive() []*sim.Scenario { return scenarios.All()[:5] }

func TestEachOfTheFivePlaysToItsEnd(t *testing.T) {
	base := serve(t, web.Config{})
	want := map[string]string{
		"pubsub-loss": "2 done 1 lost / 3 done", "readers-vs-group": "6 duplicated / 6 done", "forgotten-xack": "3 duplicated / 3 done",
		"killed-worker": "3 done 3 stuck / 6 done", "poison-message": "3 done 1 stuck / 3 done, 1 dead",
	}
	for _, sc := range theFive() {
		t.Run(sc.Name, func(t *testing.T) {
			b := open(t, base+"/scenarios/"+sc.Name)
			b.hurry()
			b.click("#begin")
			b.click(`[data-choice="0"]`)
			b.says("#caption", "Not quite")
			b.click("#continue")
			b.await("#onward")
			if got := strings.TrimPrefix(b.text(".before"), "before: ") + " / " + b.tally(); got != want[sc.Name] {
				t.Errorf("want %q, got %q", want[sc.Name], got)
			}
		})
	}
}

func TestKillingAWorkerByHandChangesTheOutcome(t *testing.T) {
	b := open(t, serve(t, web.Config{})+"/scenarios/killed-worker?at=9999")
	if got := b.tally(); got != "6 done" {
		t.Fatalf("the script ends with %s", got)
	}
	for !strings.Contains(b.text("#caption"), "It keeps trying") {
		b.acts(func() { b.press(kb.ArrowLeft) })
	}
	b.fault("worker-2", "kill")
	b.says("#caption", "worker-2 is killed")
	b.press(kb.End)
	b.await("#undo")
	b.until(`slider.value === slider.max`)
	if got := b.tally(); got != "3 done, 3 stuck" {
		t.Errorf("with both workers dead it ends with %s", got)
	}

	friend := open(t, b.address())
	if got, want := friend.text("main"), b.text("main"); got != want {
		t.Errorf("the link shows\n%s\nin place of\n%s", got, want)
	}
	friend.click("#undo")
	friend.says("#caption", "It keeps trying")
}

func TestAWrongAnswerFailsAndARightOnePasses(t *testing.T) {
	base := serve(t, web.Config{})
	const ack = "XACK orders workers 1700000000000-"
	share := func(b *tab, from string) {
		b.command("XGROUP CREATE orders mailers " + from)
		b.start("mailer-1", "in-a-group")
		b.start("mailer-2", "in-a-group")
		b.wait("10s")
	}
	for path, c := range map[string]struct{ wrong, right func(b *tab) }{
		"pubsub-loss/exercises/say-it-again": {
			func(b *tab) { b.command("PUBLISH orders order-2"); b.start("mailer", ""); b.wait("10s") },
			func(b *tab) { b.start("mailer", ""); b.wait("1s"); b.command("publish orders order-2"); b.wait("1s") },
		},
		"readers-vs-group/exercises/share-the-work": {
			func(b *tab) { share(b, "$") },
			func(b *tab) { share(b, "0") },
		},
		"forgotten-xack/exercises/settle-up": {
			func(b *tab) { b.start("worker", "acknowledges"); b.wait("60s") },
			func(b *tab) {
				b.do(chromedp.SendKeys(chromedp.CSS("#command"), "XACK orders workers"))
				for n := range 3 {
					b.click(fmt.Sprintf(`.pending [data-id$="-%d"]`, n))
				}
				b.command("")
			},
		},
		"killed-worker/exercises/rescue": {
			func(b *tab) { b.command(ack + "0"); b.start("worker-2", "claims"); b.wait("60s"); b.wait("10s") },
			func(b *tab) { b.start("worker-2", "claims"); b.wait("60s"); b.wait("10s") },
		},
		"poison-message/exercises/set-it-aside": {
			func(b *tab) { b.command(ack + "1") },
			func(b *tab) { b.command("XADD orders:dlq * order order-2"); b.command(ack + "1") },
		},
	} {
		t.Run(path, func(t *testing.T) {
			b := open(t, base+"/scenarios/"+path)
			b.hurry()
			c.wrong(b)
			b.click("#grade")
			b.says("#verdict", "Not yet")
			b.acts(func() { b.click("#again") })
			c.right(b)
			b.click("#grade")
			b.says("#verdict", "Passed")
		})
	}
}

func TestTheKeyboardPlaysAndMessagesTravel(t *testing.T) {
	b := open(t, serve(t, web.Config{})+"/scenarios/killed-worker?at=7")
	eval[bool](b, `(window.flown = [], new MutationObserver(ms => flown.push(...ms.flatMap(m => [...m.addedNodes]).map(n => n.textContent))).observe(document.body, {childList: true}), true)`)
	for _, c := range []struct{ key, frame string }{{kb.ArrowRight, "8"}, {kb.PageDown, "9"}, {kb.PageUp, "8"}, {" ", "10"}} {
		b.press(c.key)
		b.until(`stage.dataset.frame === %q`, c.frame)
	}
	b.until(`flown.includes("order-3")`)
	b.press("b")
	b.says("#caption", "Right")
	b.press(" ")
	b.says(worker("worker-1"), "killed")
	b.press(kb.Home)
	b.until(`stage.dataset.frame === "0" && !stage.matches(".playing")`)
}

func TestTheConsoleKeepsALineThatItRefuses(t *testing.T) {
	b := open(t, serve(t, web.Config{})+"/scenarios/killed-worker?at=9")
	b.press("/GET \"k\r")
	b.says("#refusal", "never closed")
	b.command(`"`)
	b.says("#log .event:last-child", "(nil)")
	b.press(kb.ArrowUp)
	b.until(`command.value === 'GET "k"'`)
}

func TestTextStaysText(t *testing.T) {
	const attack = `<script>window.hit=1</script><img src=x onerror=window.hit=1>`
	sc, err := sim.Parse("x<i>.yaml", []byte(strings.ReplaceAll(`title: &x "@"
summary: *x
queue: *x
jobs: {"@": {}}
programs: {"@": "print('@') # @\nsleep(1)"}
actors: {"@": {program: *x, job: *x}}
steps:
  - {start: *x, say: "@ [link](javascript:window.hit=1)"}
  - {as: "shop@", do: "XADD '@' * '@' '@'"}
  - do: "XGROUP CREATE '@' '@' 0"
  - do: "XREADGROUP GROUP '@' '@' STREAMS '@' >"
  - do: "RPUSH 'list@' '@'"
  - do: "SET 'key@' '@'"
  - {as: "sub@", do: "SUBSCRIBE '@'"}
  - do: "PUBLISH '@' '@'"
  - wait: 1s
  - {ask: {question: *x, choices: [{text: *x, why: *x, correct: true}]}, id: asked}
  - reset: *x
exercises: [{id: e, title: *x, from: asked, task: *x, hints: [*x], goal: {done: [*x]}}]
`, "@", attack)))
	if err != nil {
		t.Fatal(err)
	}
	page := serve(t, web.Config{Library: web.Library{Scenarios: []*sim.Scenario{sc}}}) + "/scenarios/x%3Ci%3E"
	b := open(t, page)
	harmless := func() {
		t.Helper()
		if eval[bool](b, `Boolean(window.hit || document.querySelector("img[src=x], script:not([src]), i, a[href^=javascript]"))`) {
			t.Fatalf("text became markup at %s", eval[string](b, "location.href"))
		}
	}
	for !eval[bool](b, `slider.value === slider.max`) {
		if eval[bool](b, `Boolean(document.querySelector("[data-choice]"))`) {
			b.click("[data-choice]")
			b.await("#continue")
			harmless()
		}
		b.acts(func() { b.press(kb.ArrowRight) })
		harmless()
	}
	b.visit(page + "/exercises/e")
	b.command("ECHO '" + attack + "'")
	b.click("#hint")
	b.click(".stream .chip")
	for _, where := range []string{"h1", "#caption", ".hint", ".stream h2", ".stream .chip", ".marker", ".owner", ".list", ".keys", ".channel", "#clients", ".worker h2", ".listing", "#fates", "#log", "#tip"} {
		b.says(where, "<script>window.hit=1</script>")
	}
	harmless()
}

func TestAPageFromAnotherOriginCannotOpenTheSocket(t *testing.T) {
	base := serve(t, web.Config{})
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "another site") }))
	defer other.Close()
	b := newTab(t, 1280, 720)
	b.noisy = true
	for page, want := range map[string]string{other.URL: "refused", base + "/scenarios": "open"} {
		b.navigate(page)
		got := eval[string](b, `new Promise(done => Object.assign(new WebSocket(%q), {onopen: () => done("open"), onerror: () => done("refused")}))`,
			"ws"+strings.TrimPrefix(plain(base), "http")+"/scenarios/killed-worker/socket")
		if got != want {
			t.Errorf("from %s: want %s, got %s", page, want, got)
		}
	}
}

func TestARestartedServerTakesUpTheSameRun(t *testing.T) {
	base, stop := serveAt(t, "127.0.0.1:0", web.Config{})
	b := open(t, base+"/scenarios/killed-worker?at=9")
	b.noisy = true
	b.fault("worker-1", "stall")
	want := b.text("#board") + b.text("#workers")
	stop()
	b.says("#notice", "Reconnecting")
	serveAt(t, strings.TrimPrefix(base, "http://"), web.Config{})
	b.until(`notice.innerText === ""`)
	if got := b.text("#board") + b.text("#workers"); got != want || !strings.Contains(got, "stalled") {
		t.Errorf("want\n%s\ngot\n%s", want, got)
	}
	b.acts(func() { b.click("#step") })
}

// startRedis runs a server that the test may kill, and returns once it listens.
func startRedis(t *testing.T, addr string) (kill func()) {
	t.Helper()
	testenv.Long(t)
	_, port, _ := net.SplitHostPort(addr)
	cmd := exec.CommandContext(t.Context(), "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir())
	if err := cmd.Start(); err != nil {
		testenv.Missing(t, "no redis-server on the PATH: "+err.Error())
	}
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	for deadline := time.Now().Add(timeLimit); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			break
		}
	}
	return kill
}

func TestThePageSaysWhenRedisIsAwayAndGoesOnWhenItIsBack(t *testing.T) {
	free := listen(t, "127.0.0.1:0")
	addr := free.Addr().String()
	free.Close()
	kill := startRedis(t, addr)
	backend, err := sim.Dial(t.Context(), "redis://"+addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { backend.Close() })
	page := serve(t, web.Config{Backend: backend}) + "/scenarios/killed-worker?at=11"
	b := open(t, page)
	b.says("#status", backend.String())

	kill()
	b.says("#notice", addr)
	if status, text := fetch(t, "GET", page, ""); status != http.StatusServiceUnavailable || !strings.Contains(text, "Redis is away") {
		t.Errorf("a new visitor gets %d", status)
	}
	startRedis(t, addr)
	b.until(`notice.innerText === ""`)
	b.command("XPENDING orders workers")
	b.says("#log .event:last-child", `"worker-1" 2) "3"`)
}

func TestTheStageFits(t *testing.T) {
	base := serve(t, web.Config{})
	lecture, phone := newTab(t, 1280, 720), newTab(t, 390, 844)
	for _, sc := range theFive() {
		for _, path := range []string{"?at=10", "?at=9999", "/exercises/" + sc.Exercises[0].ID} {
			page := base + "/scenarios/" + sc.Name + path
			lecture.visit(page)
			if got := eval[string](lecture, `[document.documentElement, board, workers, fates, goal].filter(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1).map(e => e.id || "page").join()`); got != "" {
				t.Errorf("%s scrolls at 1280×720: %s", page, got)
			}
			phone.visit(page)
			if got := eval[int](phone, `document.documentElement.scrollWidth`); got > 390 {
				t.Errorf("%s is %d px wide on a phone", page, got)
			}
		}
	}
}
