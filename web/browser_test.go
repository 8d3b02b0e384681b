package web_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
)

// browser is one Chromium, which the tests share.
var browser struct {
	sync.Once
	ctx   context.Context
	err   error
	close func()
}

func TestMain(m *testing.M) {
	sim.Main()
	code := m.Run()
	if browser.close != nil {
		browser.close()
	}
	os.Exit(code)
}

// findChromium prefers the build that has no window of its own to draw, which takes 40% less of the processor.
func findChromium() string {
	for _, name := range []string{os.Getenv("ACKLAB_TEST_CHROMIUM"), "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// plainName is how the browser reaches every server. It treats such a name as it does a laptop's address
// in a classroom, and not as localhost: it sends no Sec-Fetch headers, and withholds APIs such as the clipboard.
const plainName = "acklab.test"

// plain returns the address of a page on loopback under plainName.
func plain(url string) string { return strings.Replace(url, "//127.0.0.1:", "//"+plainName+":", 1) }

func launch(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1"), chromedp.Flag("no-proxy-server", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	browser.ctx, browser.err = ctx, chromedp.Do(ctx, chromedp.Navigate("about:blank"))
	browser.close = func() {
		cancel()
		release()
	}
}

// tab is a page in the browser. Anything in its console fails the test, unless noisy is set.
type tab struct {
	t     *testing.T
	ctx   context.Context
	noisy bool
}

func newTab(t *testing.T, width, height int64, options ...chromedp.ContextOption) *tab {
	t.Helper()
	testenv.Long(t)
	path := findChromium()
	if path == "" {
		testenv.Missing(t, "no browser: install Chromium, or set ACKLAB_TEST_CHROMIUM to its path")
	}
	if browser.Do(func() { launch(path) }); browser.err != nil {
		t.Fatal(browser.err)
	}
	ctx, cancel := chromedp.NewContext(browser.ctx, options...)
	b := &tab{t: t, ctx: ctx}
	b.do(chromedp.EmulateViewport(width, height))
	var logged []string
	var listening sync.WaitGroup
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil {
				logged = append(logged, fmt.Sprint(message))
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		if listening.Wait(); logged != nil && !b.noisy {
			t.Errorf("the browser's console has: %s", strings.Join(logged, "\n"))
		}
	})
	return b
}

// open returns a tab whose stage is connected.
func open(t *testing.T, url string) *tab {
	t.Helper()
	b := newTab(t, 1280, 720)
	b.visit(url)
	return b
}

func (b *tab) navigate(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(plain(url)))
}

func (b *tab) visit(url string) {
	b.t.Helper()
	b.navigate(url)
	b.await("#stage[data-frame]")
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func eval[T any](b *tab, script string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", fmt.Sprintf(script, args...), err)
	}
	return value
}

// until waits for a script to be true.
func (b *tab) until(script string, args ...any) {
	b.t.Helper()
	script = fmt.Sprintf(script, args...)
	for deadline := time.Now().Add(timeLimit); ; time.Sleep(10 * time.Millisecond) {
		// The page may be in the middle of loading, so an error is not final.
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+script+")"))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s (%v)\nThe page says: %s", script, err, b.text("body"))
		}
	}
}

func (b *tab) await(selector string) {
	b.t.Helper()
	b.until("document.querySelector(%q)", selector)
}

const textOf = `(document.querySelector(%q)?.innerText ?? "").replace(/\s+/g, " ").trim()`

func (b *tab) text(selector string) string {
	b.t.Helper()
	return eval[string](b, textOf, selector)
}

func (b *tab) says(selector, text string) {
	b.t.Helper()
	b.until(textOf+".includes(%q)", selector, text)
}

// click uses the mouse, once the control is there and has stopped moving.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.until(`document.readyState === "complete" && document.querySelector(%q)?.checkVisibility()`, selector+":not(:disabled)")
	b.until(`document.getAnimations().every(a => !a.effect.target.contains(document.querySelector(%q)))`, selector)
	// By its place, since chromedp's own record of the page can be out of date just after another has loaded.
	at := eval[[2]float64](b, `(e => (e.scrollIntoViewIfNeeded(), (r => [r.x + r.width / 2, r.y + r.height / 2])(e.getClientRects()[0])))(document.querySelector(%q))`, selector)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// press types as a keyboard does. chromedp.KeyEvent would send a key's text even if the page prevents it.
func (b *tab) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, event); err != nil {
				b.t.Fatal(err)
			}
		}
	}
}

func (b *tab) paste() {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}}); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) choose(selector, value string) {
	b.t.Helper()
	eval[bool](b, `(s => (s.value = %q, s.dispatchEvent(new Event("change"))))(document.querySelector(%q))`, value, selector)
}

// acts does something that takes an action, and waits until the action has played.
func (b *tab) acts(do func()) {
	b.t.Helper()
	before := eval[string](b, `stage.dataset.frame`)
	do()
	b.until(`stage.dataset.frame !== %q && !stage.matches(".following")`, before)
}

func (b *tab) command(line string) {
	b.t.Helper()
	b.do(chromedp.Focus(chromedp.CSS("#command")))
	b.acts(func() { b.press(line + "\r") })
}

func (b *tab) wait(duration string) {
	b.t.Helper()
	b.acts(func() { b.click(fmt.Sprintf(`.waits [data-act*='"%s"']`, duration)) })
}

func worker(name string) string { return fmt.Sprintf(`.worker[aria-label=%q] `, name) }

func (b *tab) start(name, program string) {
	b.t.Helper()
	if program != "" {
		b.choose(worker(name)+"select", program)
	}
	b.acts(func() { b.click(worker(name) + ".starter button") })
}

func (b *tab) fault(name, kind string) {
	b.t.Helper()
	b.acts(func() { b.click(worker(name) + fmt.Sprintf(`[data-act*='"%s"']`, kind)) })
}

// tally lists the fates that have messages, as in "3 done, 3 stuck".
func (b *tab) tally() string {
	b.t.Helper()
	return cmp.Or(eval[string](b, `[...document.querySelectorAll(".fate:not(.none) p")].map(p => p.innerText.trim()).join(", ")`), "none")
}

// address returns the page's address, once it has caught up with the frame.
func (b *tab) address() string {
	b.t.Helper()
	b.until(`(new URLSearchParams(location.search).get("at") ?? "0") === stage.dataset.frame`)
	return eval[string](b, "location.href")
}
