package web_test

import (
	"bytes"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
)

func openExplorer(t *testing.T, url string) *tab {
	t.Helper()
	b := newTab(t, 1280, 720)
	b.navigate(url)
	b.await("[data-ready]")
	return b
}

const editor = `document.querySelector("textarea")`

// edit selects some of the editor's text, and types over it.
func (b *tab) edit(old, keys string) {
	b.t.Helper()
	if !eval[bool](b, `((e, at) => (e.focus(), e.setSelectionRange(at, at + %d), at >= 0))(`+editor+`, `+editor+`.value.indexOf(%q))`, len(old), old) {
		b.t.Fatalf("the editor has no %q", old)
	}
	b.press(keys)
}

func TestAStudentEditsAWorkerUntilItPasses(t *testing.T) {
	b := openExplorer(t, serve(t, web.Config{})+"/scenarios/orders/explore?language=python&program=starter")
	b.says(".finding.stuck .line", "order-1")

	b.edit("else []", "else []\rif not batch:\rbatch = r.xautoclaim(\"orders\", \"workers\", me, 60000)[1")
	b.says("#findings", "A mistake at line")
	b.await(".underlay .wrong")
	b.press("]")
	b.says("#findings", "Duplicated")
	b.until(editor + `.value.includes("\n    if not batch:\n        batch = r") && document.querySelector(".gutter").innerText.trim().endsWith("11")`)

	b.click(".cell.failed")
	b.await("#stage[data-frame]")
	b.says(".listing", "xautoclaim")
	b.press(kb.End)
	b.says("#caption", "Failed (duplicated)")
	b.click("#to-table")
	b.await("[data-ready]")

	b.edit(`["order"])`, `["order"], key=id)`)
	b.says("#findings", "Passed")
	b.until(`!document.querySelector(".cell.failed, .stale") && document.querySelectorAll(".cell").length === 25`)
	b.click("#reset")
	b.says("#findings", "Stuck")
	b.until(`location.search === "?language=python&program=starter"`)
}

func TestAnEditThatFindsTheServerBusyIsSentAgain(t *testing.T) {
	b := openExplorer(t, serve(t, web.Config{})+"/scenarios/orders/explore?language=python&program=starter")
	b.until(`(window.realFetch = fetch, window.fetch = async () => Response.json({error: "too many programs are running just now"}, {status: 503}), true)`)
	b.edit("else []", "else [")
	b.says("#notice", "too many programs")
	b.await(".stale")
	b.until(`(window.fetch = realFetch, true)`)
	b.says("#findings", "A mistake at line")
	b.until(`!document.querySelector(".stale") && !document.querySelector("#notice").textContent`)
}

func TestTheEditorIndentsAndLetsGo(t *testing.T) {
	b := openExplorer(t, serve(t, web.Config{})+"/scenarios/killed-worker/explore?language=python")
	b.edit("while True:", kb.Home+"\t\t"+kb.Backspace)
	b.until(editor + `.value.startsWith("    while True:\n    read")`)
	b.do(chromedp.KeyEvent("\t", chromedp.KeyModifiers(kb.ModifierShift)))
	b.until(editor + `.value.startsWith("while True:")`)
	b.press(kb.Escape + "\t")
	b.until(`!document.activeElement.matches("textarea") && !document.querySelector(".stale")`)
}

func TestAHostileEditIsStoppedWhileOthersGoOn(t *testing.T) {
	testenv.Long(t)
	base := serve(t, web.Config{})
	post := func(source string) (int, string) {
		return fetch(t, "POST", base+"/scenarios/orders/explore", url.Values{"source": {source}}.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	}
	var hostile sync.WaitGroup
	for source, want := range map[string]string{
		"while True:\n    pass":            "a loop that never ends",
		"s = 'x'\nwhile True:\n    s += s": "MiB of memory",
		"fail('<script>')":                 `\u0026lt;script\u0026gt;`,
		"":                                 "finding waiting",
	} {
		hostile.Go(func() {
			if status, text := post(source); status != http.StatusOK || !strings.Contains(text, want) {
				t.Errorf("%q: want %q, got %d %.600s", source, want, status, text)
			}
		})
	}
	c := connect(t, base+"/scenarios/killed-worker")
	if u := c.send(`{"op":"seek","frame":20}`); u.Error != "" || u.Place.Frame != 20 {
		t.Errorf("another visitor gets %+v", u)
	}
	if _, text := post(scenarios.Tasks()[0].Programs[0].In(stage.Python) + "# mine"); !strings.Contains(text, "Passed") {
		t.Errorf("another visitor's edit gets %.600s", text)
	}
	hostile.Wait()
}

func openFile(t *testing.T, page *bytes.Buffer) *tab {
	t.Helper()
	file := filepath.Join(t.TempDir(), "export.html")
	if err := os.WriteFile(file, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	b := newTab(t, 1280, 720)
	b.do(chromedp.Navigate("file://" + filepath.ToSlash(file)))
	return b
}

func TestAnExportedRunPlaysWithNoServer(t *testing.T) {
	var page bytes.Buffer
	if err := web.WriteRun(t.Context(), &page, scenarios.All()[0], stage.Options{}); err != nil {
		t.Fatal(err)
	}
	b := openFile(t, &page)
	b.await("#stage[data-frame]")
	b.hurry()
	b.click("#begin")
	b.click(`[data-choice="1"]`)
	b.says("#caption", "Right")
	b.click("#continue")
	b.says("#caption", "Three orders, three emails")
	if got := b.tally(); got != "3 done" || eval[bool](b, `[...document.querySelectorAll("[data-act], a[href^='/']")].some(e => e.checkVisibility())`) {
		t.Errorf("it ends with %s, or offers what needs a server", got)
	}
}

func TestAnExportedReportOpensItsReplays(t *testing.T) {
	testenv.Long(t)
	report, err := sim.Explore(t.Context(), scenarios.Tasks()[0], sim.ExploreOptions{Workers: sim.Workers{Program: "starter"}, Budget: 12})
	var page bytes.Buffer
	if err == nil {
		err = web.WriteReport(t.Context(), &page, report)
	}
	if err != nil {
		t.Fatal(err)
	}
	b := openFile(t, &page)
	for cell, want := range map[string]string{".cell.failed": "Failed (stuck)", ".cell:not(.failed)": "Passed"} {
		b.click(cell)
		b.until(`report.hidden && stage.dataset.frame === "0"`)
		b.says("#caption", "In this run")
		b.press(kb.End)
		b.says("#caption", want)
		b.click("#to-table")
		b.until(`stage.hidden && !report.hidden`)
	}
}
