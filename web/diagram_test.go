package web_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
)

const showDiagram = `{"op":"view","view":{"diagram":true}}`

// charts waits until the chart's legend reads as want.
func (b *tab) charts(want string) {
	b.t.Helper()
	b.until(`[...chart.querySelectorAll("figcaption")].map(f => f.innerText).join().replace(/\s+/g, " ").trim().replaceAll(" ,", ",").replace(/, ?/g, ", ") === %q`, want)
}

func TestTheDiagramFollowsTheRunAndIsRemembered(t *testing.T) {
	base := serve(t, web.Config{})
	b := open(t, base+"/scenarios/killed-worker?at=9")
	b.press("v")
	b.says("#diagram .heads", "shop Redis worker-1 worker-2 email")
	b.says("#diagram .now", "order-1 order-2 order-3")
	b.charts("length orders 6, lag workers 3, pending workers 3")

	b.acts(func() { b.press(kb.ArrowLeft) })
	b.says("#diagram .now", "starts reads-only")
	b.charts("length orders 6, lag workers 6, pending workers 0")
	b.fault("worker-1", "reply")
	b.fault("worker-1", "run")
	b.says("#diagram .now", "reply lost: order-1 order-2 order-3")
	b.says("#diagram", "crashes")
	b.charts("length orders 6, lag workers 3, pending workers 3")
	b.click(`#diagram [data-seek="1"]`)
	b.charts("length orders 0, lag workers 0, pending workers 0")

	b.visit(base + "/scenarios/poison-message?at=9999")
	b.charts("length orders 4, lag workers 0, pending workers 0, DLQ orders:dlq 1")
	b.says("#diagram", "polls find nothing")
	b.until(`diagram.scrollTop > 0 && diagram.scrollTop >= diagram.scrollHeight - diagram.clientHeight - 1`)
	b.click(`[data-view="board"]`)
	b.visit(base + "/scenarios/poison-message/exercises/set-it-aside")
	b.until(`board.checkVisibility() && !diagram.checkVisibility() && document.querySelector('[data-view="board"]').ariaPressed === "true"`)
}

func TestTheDiagramAndTheGoAreSentOnlyWhileTheyAreChosen(t *testing.T) {
	c := connect(t, serve(t, web.Config{})+"/scenarios/killed-worker?at=20")
	if c.regions["diagram"]+c.regions["chart"] != "" || strings.Contains(c.regions["workers"], "XReadGroup") {
		t.Error("they were sent unasked")
	}
	c.send(showDiagram)
	want := c.regions["diagram"] + c.regions["chart"]
	c.send(`{"op":"seek","frame":3}`)
	if c.send(`{"op":"seek","frame":20}`); c.regions["diagram"]+c.regions["chart"] != want || !strings.Contains(want, "killed") {
		t.Errorf("after a rewind, want\n%s\ngot\n%s", want, c.regions["diagram"]+c.regions["chart"])
	}
	if c.send(`{"op":"view"}`); c.regions["diagram"]+c.regions["chart"] != "" {
		t.Error("they are still sent")
	}
}

func TestEveryFrameHasADiagram(t *testing.T) {
	testenv.Long(t)
	base := serve(t, web.Config{})
	for _, sc := range scenarios.All() {
		c := connect(t, base+"/scenarios/"+sc.Name)
		for at, u := -1, c.send(showDiagram); u.Place.Frame > at; u = c.send(`{"op":"step"}`) {
			at = u.Place.Frame
			if drawn := c.regions["diagram"] + c.regions["chart"]; u.Error != "" || !strings.Contains(drawn, "Redis") || strings.Contains(drawn, "NaN") || strings.Contains(drawn, "Inf%") {
				t.Fatalf("%s at frame %d: %s\n%s", sc.Name, at, u.Error, drawn)
			}
			if strings.Contains(c.regions["caption"], "data-choice") {
				c.send(`{"op":"answer"}`)
			}
		}
	}
}

func TestALiveSandboxHasADiagramOfWhatCameBefore(t *testing.T) {
	const attack = `<img src=x onerror=window.hit=1>`
	b := open(t, serve(t, web.Config{})+"/playground")
	for _, line := range []string{"XADD '@' * f '@'", "XGROUP CREATE '@' '@' 0"} {
		b.do(chromedp.Focus(chromedp.CSS("#command")))
		b.press(strings.ReplaceAll(line, "@", attack) + "\r")
		b.says("#log .event:last-child", line[:4])
	}
	b.click(`[data-view="diagram"]`)
	b.says("#diagram .now", "XGROUP CREATE \""+attack)
	b.charts(strings.ReplaceAll("length @ 1, lag @ 1, pending @ 0", "@", attack))
	if eval[bool](b, `Boolean(document.querySelector("img[src=x]"))`) {
		t.Error("text became markup")
	}
}

func builtIn(name string) *sim.Scenario {
	all := append(scenarios.All(), scenarios.Tasks()...)
	return all[slices.IndexFunc(all, func(sc *sim.Scenario) bool { return sc.Name == name })]
}

func TestAnExportedRunHasTheDiagramAndTheGo(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "run.html"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := web.WriteRun(t.Context(), file, builtIn("killed-worker"), stage.Options{}); err != nil {
		t.Fatal(err)
	}
	b := open(t, "file://"+file.Name())
	t.Cleanup(func() { eval[bool](b, `(localStorage.clear(), true)`) }) // all files share it
	b.says(worker("worker-1"), "rdb.XReadGroup")
	b.press("v" + kb.End)
	b.charts("length orders 6, lag workers 0, pending workers 0")
	b.click(`#diagram .band:has(.remark.lost) time`)
	b.says("#diagram .now", "killed")
}

func TestTheStageFollowsTheLineOfGoThatRuns(t *testing.T) {
	b := open(t, serve(t, web.Config{})+"/scenarios/killed-worker?language=go&at=8")
	current := worker("worker-1") + ".listing.go [aria-current]"
	b.says(current, "rdb.XReadGroup(")
	b.acts(func() { b.press(kb.ArrowRight) })
	b.says(current, "work(order")
	b.until(`document.querySelector(%q).scrollTop > 0`, worker("worker-2")+".listing") // past its imports
}

func TestAnEmbeddedStageKeepsToItself(t *testing.T) {
	b := newTab(t, 1200, 680)
	b.visit(serve(t, web.Config{}) + "/scenarios/killed-worker?at=9999")
	const links = `[...document.querySelectorAll(".bar a, #onward")].filter(a => a.checkVisibility()).map(a => a.getAttribute("href")).join(" ")`
	if got := eval[string](b, links); !strings.Contains(got, "/course") || strings.Contains(got, "?at=") {
		t.Errorf("on its own it links to %s", got)
	}
	eval[bool](b, `(document.documentElement.classList.add("embedded"), true)`)
	b.acts(func() { b.press(kb.Home) })
	b.acts(func() { b.press(kb.ArrowRight) })
	b.until(links + ` === "/scenarios/killed-worker?at=1&language=python"`)
	b.says(".bar", "A killed worker")
}
