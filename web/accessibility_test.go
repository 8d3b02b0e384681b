package web_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
)

// A stage in a lesson is left to the stage's own pages.
const findViolations = `axe.run({exclude: ["iframe"]}, {resultTypes: ["violations"]}).then(result => result.violations.map(v =>
	v.id + ": " + v.nodes.slice(0, 3).map(n => n.target + " " + n.failureSummary.replace(/\s+/g, " ")).join("; ")).join("\n"))`

type screen struct {
	width  int64
	scheme string
}

// bothWays has each width and each scheme once.
var bothWays = []screen{{1280, "light"}, {390, "dark"}}

// audit checks the page on show.
func (b *tab) audit(axe, name string, screens ...screen) {
	b.t.Helper()
	eval[bool](b, "%s; true", axe)
	for _, screen := range screens {
		b.do(chromedp.EmulateViewport(screen.width, 720))
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
			b.t.Fatal(err)
		}
		b.until(`matchMedia("(prefers-color-scheme: %s)").matches`, screen.scheme)
		if found := eval[string](b, "%s", findViolations); found != "" {
			b.t.Errorf("%s, %s at %d px:\n%s", name, screen.scheme, screen.width, found)
		}
		if width := eval[int64](b, "document.documentElement.scrollWidth"); width > screen.width {
			b.t.Errorf("%s is %d px wide at %d px", name, width, screen.width)
		}
	}
	b.do(chromedp.EmulateViewport(1280, 720))
}

func axeSource(t *testing.T) string {
	testenv.Long(t)
	source, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	if err != nil {
		testenv.Missing(t, `needs axe-core: run "npm ci"`)
	}
	return string(source)
}

func TestEveryKindOfPageIsAccessible(t *testing.T) {
	axe := axeSource(t)
	c := newClass(t, web.Config{})
	b := ownBrowser(t, 1280, 720)
	// look opens a page, clicks on some things, and audits it once the last is there.
	look := func(path string, selectors ...string) {
		t.Helper()
		if !strings.HasPrefix(path, "file:") {
			path = c.base + path
		}
		b.navigate(path)
		b.until(`document.querySelector("#stage[data-frame], .school[data-ready], .explorer") || !document.querySelector("#stage, .school")`)
		for i, selector := range selectors {
			if b.await(selector); i < len(selectors)-1 {
				b.click(selector)
			}
		}
		b.audit(axe, path+" "+strings.Join(selectors, " "), bothWays...)
	}

	const stage = "/scenarios/killed-worker"
	look(stage)
	look(stage+"?at=10", "[data-choice]", "#continue")
	look("/scenarios/poison-message?at=9999")
	look("/scenarios/pubsub-loss?at=9")
	look("/scenarios/list-queue?at=9")
	look(stage+"?at=30", "[data-view=diagram]", "#diagram .sequence")
	look(stage+"/exercises/rescue", "[data-view=board]", "#hint", "#grade", ".grade")
	look("/scenarios/orders/explore?program=starter")
	look(editorOf("outbox", cautiousShop), "#others .cell")
	look("/scenarios/outbox?at=9999", ".tables")
	sandbox := create(t, c.base, "{}")
	redisClient(t, sandbox.RedisURL).Set(t.Context(), "key", "value", 0)
	look(strings.TrimPrefix(sandbox.PageURL, c.base), ".connection")

	look("/playground?", "#open-sandbox")

	look("/join")
	look("/join/" + c.code)
	b.fill("#name", "Student\r")
	b.await(".audience")
	b.study(c.base + "/lessons/kinds")
	for _, e := range kindsCourse().Exercises() {
		if e.Form.OnStage == nil {
			b.answer(e, e.Wrong)
			b.await("#" + e.ID + " .result")
		}
	}
	b.audit(axe, "a lesson with wrong answers", bothWays...)
	b.until(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
	c.join("Another").attempt("kinds-predict", lessons.Answer{Parts: []string{"27"}})
	assignment := c.assign(time.Now())
	for _, path := range []string{"/course", "/scenarios", "/glossary", "/search?q=stream", "/progress"} {
		look(path)
	}
	look(strings.TrimPrefix(eval[string](b, "recovery.value"), plain(c.base)))
	look("/flashcards", "summary", "details[open]")
	presenter := c.present(atQuestion)
	look(c.path+"/room", "[data-choice]", ".chosen")
	presenter.send(`{"op":"reveal"}`)
	look(c.path + "/room")
	look(atQuestion + "&class=any")

	look(c.link)
	look(c.path)
	look(c.path + "/present")
	look(c.path+"/present", "#roll", "#lobby:popover-open")
	look(c.path+"/present", "[popovertarget=chooser]", "#chooser:popover-open")
	look(assignment + "/edit")
	look(assignment)
	look(assignment, "#blunders a", ".work")

	report, err := sim.Explore(t.Context(), scenarios.Tasks()[0], sim.ExploreOptions{Workers: sim.Workers{Program: "starter"}, Budget: 8})
	var run, table bytes.Buffer
	if err != nil || web.WriteRun(t.Context(), &run, scenarios.All()[0], simstage.Options{}) != nil || web.WriteReport(t.Context(), &table, report) != nil {
		t.Fatal("there is nothing to export: ", err)
	}
	for name, page := range map[string][]byte{"run.html": run.Bytes(), "report.html": table.Bytes()} {
		file := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(file, page, 0o666); err != nil {
			t.Fatal(err)
		}
		look("file://" + filepath.ToSlash(file))
	}

	// A browser logs the status of a page that is not found.
	b = ownBrowser(t, 1280, 720)
	b.noisy = true
	look("/nothing")
	look("/lessons/nothing")
}

func TestLessonsAreAccessibleOnAPhone(t *testing.T) {
	axe, course := axeSource(t), builtInCourse()
	base := serve(t, web.Config{Library: web.Library{Course: course}})
	paths := []string{"/course", "/scenarios", "/glossary", "/search?q=xack", "/progress", "/flashcards?lesson=pubsub"}
	for _, l := range testenv.Sample(course.Lessons, 3) {
		paths = append(paths, "/lessons/"+l.Name)
	}
	b := newTab(t, 390, 844)
	for _, path := range paths {
		b.study(base + path)
		b.audit(axe, path, screen{390, "light"})
	}
}
