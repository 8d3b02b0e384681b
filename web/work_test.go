package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web"
)

// leave runs a script that leaves the page, and waits until another has something in it.
func (b *tab) leave(script, selector string) {
	b.t.Helper()
	eval[bool](b, `(window.left = true, setTimeout(() => { %s }), true)`, script)
	b.until(`!window.left && document.querySelector(%q)`, selector)
}

func (b *tab) reload(selector string) {
	b.t.Helper()
	b.leave("location.reload()", selector)
}

func (b *tab) toFront() {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, page.BringToFront, struct{}{}); err != nil {
		b.t.Fatal(err)
	}
}

// auditPart checks one part of the page on show, on a phone, which is much quicker than the whole of a lesson.
func (b *tab) auditPart(axe, selector string) {
	b.t.Helper()
	b.await(selector)
	b.audit(axe+fmt.Sprintf(`; (run => axe.run = (_, options) => run({include: [%q], exclude: ["iframe"]}, options))(axe.run)`, selector), selector, screen{390, "dark"})
}

// append types at the end of an editor's text.
func (b *tab) append(selector, keys string) {
	b.t.Helper()
	eval[bool](b, `(e => (e.focus(), e.setSelectionRange(e.value.length, e.value.length), true))(document.querySelector(%q))`, selector)
	b.press(keys)
}

func (b *tab) endsWith(selector, text string) {
	b.t.Helper()
	b.until(`document.querySelector(%q).value.endsWith(%q)`, selector, text)
}

const (
	lessonReady = ".school[data-ready]"
	stageReady  = "#stage[data-frame]"
	allSaved    = `dispatchEvent(new Event("beforeunload", {cancelable: true}))`
)

func TestEveryCrashOpensOnHerOwnProgram(t *testing.T) {
	axe, base := axeSource(t), serve(t, web.Config{})
	const ready, everyCrash = ".explorer[data-ready]", `document.querySelector(".bar .tabs a:last-child").click()`
	b := ownBrowser(t, 1280, 720)
	b.navigate(base + "/scenarios/killed-worker/explore?language=python")
	b.await(ready)
	eval[bool](b, `(document.cookie = "acklab_language=python; path=/", true)`)
	b.leave(`document.querySelector(".tools .tabs a:not([aria-current])").click()`, ready)
	edited := b.text(".tools [aria-current]")
	b.append("textarea", " # one")
	b.until(`location.search.includes("edit=")`)
	older := eval[string](b, "location.href")

	// The address is some keys behind when the page is left.
	b.append("textarea", " two")
	b.leave(everyCrash, ready)
	b.endsWith("textarea", "# one two")
	b.leave(`document.querySelector(".bar .tabs a").click()`, stageReady)
	b.leave(everyCrash, ready)
	b.says(".tools [aria-current]", edited)
	b.endsWith("textarea", "# one two")

	// An older address shows its own text, and typing there does not replace the newer one.
	b.navigate(older)
	b.says(".clash pre", "# one two")
	b.append("textarea", " old")
	b.auditPart(axe, ".versions")
	b.click(".clash button")
	b.endsWith("textarea", "# one two")
	b.until(`document.querySelector(".versions details pre").textContent.endsWith("# one old")`)
}

func TestOnlyTheBareAddressOfAnAnswerAsksFirst(t *testing.T) {
	v := newVisitor(t, serve(t, web.Config{Library: web.Library{Course: builtInCourse()}}))
	for address, want := range map[string]string{
		"killed-worker":                   `id="stage"`,
		"orders":                          `id="reveal"`,
		"oncall-restart-loop":             `id="reveal"`,
		"oncall-restart-loop?at=3":        `id="stage"`,
		"oncall-missed-when-busy/explore": `id="reveal"`,
		"orders/explore":                  `program=starter"`,
		"orders/explore?program=reference&language=python": `program=reference"`,
	} {
		if got := regexp.MustCompile(`id="(stage|reveal)"|data-draft="[^"]*"`).FindString(v.get("/scenarios/" + address).body); !strings.HasSuffix(got, want) {
			t.Errorf("%s has %q, and not %q", address, got, want)
		}
	}
}

func TestAnAnswerIsShownOnlyOnRequest(t *testing.T) {
	axe, b := axeSource(t), newTab(t, 1280, 720)
	base := serve(t, web.Config{Library: web.Library{Course: builtInCourse()}})
	b.visit(base + "/scenarios/oncall-restart-loop/exercises/repair")
	b.until(`document.querySelector(".starter button") && !document.querySelector(".starter select")`)
	b.click(".bar .tabs a")
	b.says("main", "Watching shows what went wrong")
	b.audit(axe, "the page before a repair", bothWays...)
	b.click("#reveal")
	b.await("#begin")

	// This task has two programs to write, and the answer to one runs beside the other.
	b.navigate(base + "/scenarios/failover/explore?language=python")
	const lines = `document.querySelector("#others code").checkVisibility()`
	b.until("!" + lines)
	b.auditPart(axe, "#others")
	b.click("#others .show-answer")
	b.until(lines)
}

// inFrame is the document of an exercise's stage.
func inFrame(id string) string {
	return fmt.Sprintf(`(f => (f.loading = "eager", f.contentDocument))(document.querySelector("#%s iframe"))`, id)
}

func TestHalfMadeAnswersOutlastAReloadAndBack(t *testing.T) {
	axe, base := axeSource(t), serveKinds(t)
	b := newTab(t, 1280, 720)
	b.study(base + "/lessons/kinds")
	b.answer(kindsCourse().Exercise("kinds-predict"), lessons.Answer{Parts: []string{"5"}})
	b.await("#kinds-predict .result")
	eval[bool](b, `(["#kinds-choice input", "#kinds-sort input", ".spare li:last-child button", ".spare button", ".used li + li [data-move=up]"].forEach(s => document.querySelector(s).click()), true)`)
	b.fill("#kinds-command input", "mini")
	frame := inFrame("kinds-console")
	b.until(frame+`.querySelector(%q)`, stageReady)
	eval[bool](b, `(d => (d.getElementById("command").value = "SET mine 1", d.getElementById("prompt").requestSubmit(), true))(%s)`, frame)
	b.until(frame + `.querySelector("#log").textContent.includes("SET mine 1")`)
	eval[bool](b, `(%s.getElementById("command").value = "GET mi", true)`, frame)
	const answers = `JSON.stringify([...document.querySelectorAll(".exercise :checked, .exercise [name=part]:not([type]), .used li")].map(e => e.dataset.piece ?? e.value))`
	want := eval[string](b, answers)

	check := func() {
		t.Helper()
		b.until(answers+` === %q`, want)
		b.says("#kinds-predict .result", "Not what happens")
		b.until(`(d => d.querySelector("#log").textContent.includes("SET mine 1") && d.getElementById("command").value === "GET mi")(%s)`, frame)
	}
	b.reload(lessonReady)
	check()
	b.study(base + "/progress")
	b.leave("history.back()", lessonReady)
	check()
	b.auditPart(axe, "#kinds-predict")

	// The next user of the computer finds none of it.
	b.study(base + "/progress")
	b.click("#leave button")
	b.says("main", "You have left this computer")
	b.until(`!Object.keys(localStorage).some(key => key.includes("work"))`)
}

func TestAStageKeepsPredictionsAndRepairs(t *testing.T) {
	axe, base, e := axeSource(t), serveKinds(t), kindsCourse().Exercise("kinds-console")
	b := open(t, base+atQuestion)
	b.click(`[data-choice="0"]`)
	b.says("#caption", "Not quite")
	b.reload(stageReady)
	b.says("#caption", "Not quite")

	bare, _, _ := strings.Cut(stagePath(e, nil), "?")
	b.visit(base + stagePath(e, e.Solution.Actions))
	b.click("#grade")
	b.says(".grade", "Passed")
	eval[bool](b, "(localStorage.clear(), true)") // as in another of her browsers
	b.visit(base + bare)
	b.says(".grade", "Passed")
	b.says(".fates", "6 done")

	// A run in a second tab takes the place of the first tab's, which is kept.
	b.click("#again")
	b.await("#grade")
	second := open(t, base+bare+"?at=0")
	second.command("SET second 1")
	b.toFront()
	b.command("SET first 1")
	b.auditPart(axe, ".side")
	b.leave(`document.querySelector(".other-runs a").click()`, stageReady)
	b.says("#log", "SET second 1")

	b.study(base + "/lessons/kinds")
	b.leave(`document.querySelector("#kinds-console .worth a").click()`, stageReady)
	b.says(".grade", "Passed")
	if export := eval[string](b, `fetch("/progress/export").then(r => r.text())`); strings.Count(export, `"times": 1`) != 1 {
		t.Errorf("looking at a repair counts as an attempt: %s", export)
	}
}

func TestAnOlderTabLosesNeitherText(t *testing.T) {
	axe, lesson := axeSource(t), serveKinds(t)+"/lessons/kinds"
	const card, source = "#kinds-functions ", "#kinds-functions textarea"
	older := newTab(t, 1280, 720)
	older.noisy = true // the browser logs each refusal
	older.study(lesson)
	newer := newTab(t, 1280, 720)
	newer.study(lesson)
	newer.append(source, " # newer")
	newer.until(allSaved)

	older.toFront()
	older.click(card + ".primary")
	older.says(card+".clash pre", "# newer")
	older.append(source, " # older")
	older.auditPart(axe, card)
	older.reload(lessonReady)
	older.endsWith(source, "# newer")
	older.click(card + ".versions summary")
	older.says(card+".versions pre", "# older")
	older.click(card + ".versions button")
	older.endsWith(source, "# older")
	older.until(allSaved)

	// Now the other tab is behind, and its autosave is refused.
	newer.noisy = true
	newer.toFront()
	newer.append(source, " still")
	newer.says(card+".clash pre", "# older")
	newer.click(card + ".clash button + button")
	newer.until(allSaved)
	newer.reload(lessonReady)
	newer.endsWith(source, "# newer still")
	newer.until(`document.querySelector(%q).textContent.includes("# older")`, card+".versions")
}

func TestOfSavesThatReplaceOneRevisionOnlyOneIsKept(t *testing.T) { onBothDatabases(t, testRevisions) }

func testRevisions(t *testing.T, config web.Config) {
	config.Library.Course = kindsCourse()
	v := newVisitor(t, serve(t, config))
	type update struct {
		Revision string
		Newer    []string
	}
	send := func(method, path, replaces, text string) (status int, u update) {
		r := v.send(method, path+"?replaces="+replaces, fmt.Sprintf(`{"parts":[%q]}`, text))
		if err := json.Unmarshal([]byte(r.body), &u); err != nil {
			t.Error(err)
		}
		return r.status, u
	}
	const program = "/exercises/kinds-functions/program"
	_, first := send("PUT", program, "none", "# first")
	statuses := make([]int, 8)
	var tabs sync.WaitGroup
	for i := range statuses {
		tabs.Go(func() { statuses[i], _ = send("PUT", program, first.Revision, fmt.Sprint("# tab ", i)) })
	}
	tabs.Wait()
	kept := fmt.Sprint("# tab ", slices.Index(statuses, http.StatusOK))
	if slices.Sort(statuses); statuses[0] != http.StatusOK || statuses[1] != http.StatusConflict {
		t.Errorf("the saves got %v", statuses)
	}
	if status, u := send("POST", "/exercises/kinds-functions/attempts", first.Revision, "# first"); status != http.StatusConflict || !slices.Equal(u.Newer, []string{kept}) {
		t.Errorf("an older tab's check got %d, %+v", status, u)
	}
	v.expect(v.get("/lessons/kinds"), http.StatusOK, kept)

	const predict = "/exercises/kinds-predict/attempts"
	_, first = send("POST", predict, "none", "1")
	if status, _ := send("POST", predict, first.Revision, "2"); status != http.StatusOK {
		t.Errorf("a tab's second answer got %d", status)
	}
	if status, u := send("POST", predict, first.Revision, "3"); status != http.StatusConflict || !slices.Equal(u.Newer, []string{"2"}) {
		t.Errorf("an older tab's answer got %d, %+v", status, u)
	}
}
