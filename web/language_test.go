package web_test

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
	"github.com/acklab/acklab/web/internal/stage/player"
)

func starter(task, language string) string {
	for _, p := range builtIn(task).Programs {
		if p.Name == "starter" {
			return p.In(language)
		}
	}
	panic(task + " has no starter")
}

func TestAStudentWhoTypesOnlyGoGetsAGreenTableAndPassesTheLesson(t *testing.T) {
	course := builtInCourse()
	base := serve(t, web.Config{Library: web.Library{Course: course}})
	b := openExplorer(t, base+"/scenarios/orders/explore?program=starter")
	b.says(".finding.stuck .line", "order-1")

	b.edit("batch, err := readNew(ctx, rdb, me)", "batch, _, err := rdb.xautoc")
	b.says(".completions [aria-selected=true]", "XAutoClaim")
	b.press("\r\rStr\t\"orders\",\rGr\t\"workers\",\rCons\tme,\rMin\t time.Minut,\rSta\t\"0\",\r}).Result()")
	b.says(".compiler", `there is no time.Minut here; did you mean "Minute"?`)
	b.until(`document.querySelector(".underlay .wrong").textContent.includes("MinIdle")`)
	b.edit("Minut,", "Minute,")
	b.edit("}).Result()", "}).Result()\rif err==nil&&len(batch)==0 {\rbatch,err=readNew(ctx,rdb,me)\r}")
	b.click("[data-format]")
	b.until(editor+`.value.includes(%q)`, "\t\t\tMinIdle:  time.Minute,\n\t\t\tStart:    \"0\",\n\t\t}).Result()\n\t\tif err == nil && len(batch) == 0 {\n\t\t\tbatch, err = readNew(")
	b.says("#findings", "Duplicated")
	b.until(`!document.querySelector(".stale, .compiler:not(:empty)")`)

	b.click(".cell.failed")
	b.await("#stage[data-frame]")
	b.says(".listing.go", "rdb.XAutoClaim")
	b.press(kb.End)
	b.says("#caption", "Failed (duplicated)")
	b.click("#to-table")
	b.await("[data-ready]")
	b.edit(`work(order, "")`, `work(order, m.ID)`)
	b.says("#findings", "Passed")
	b.until(`!document.querySelector(".cell.failed, .stale") && document.querySelectorAll(".cell").length >= 20`)

	lesson := course.Lesson("real-worker")
	b.study(base + "/lessons/" + lesson.Name)
	for _, e := range lesson.Exercises {
		if e.Kind != "fix" && e.Kind != "functions" {
			b.solve(e)
			continue
		}
		if stage.LanguageOf(e.Solution.Parts[0]) != stage.Go {
			t.Errorf("%s is not in Go", e.ID)
		}
		b.do(chromedp.Focus(chromedp.CSS("#" + e.ID + " textarea")))
		b.retype(e.Solution.Parts[0])
		b.says("#"+e.ID+" .worth", "Passed")
	}
	b.until(`document.querySelectorAll(".bar .pip.passed").length === %d`, len(lesson.Exercises))
}

func firstFix(course *lessons.Course) *lessons.Exercise {
	for _, e := range course.Exercises() {
		if e.Kind == "fix" {
			return e
		}
	}
	panic("the course has no fix")
}

func TestAnAnswerThatFindsTheServerBusyWaitsForItsTurn(t *testing.T) {
	course := builtInCourse()
	e, b := firstFix(course), newTab(t, 1280, 720)
	b.study(serve(t, web.Config{Library: web.Library{Course: course}}) + "/lessons/" + e.Lesson.Name)
	b.until(`(window.realFetch = fetch, window.fetch = (url, request) => request?.method !== "POST" ? realFetch(url, request) :
		Response.json({error: "too many programs"}, {status: 503, headers: {"Retry-After": "0.1"}}), true)`)
	b.do(chromedp.Focus(chromedp.CSS("#" + e.ID + " textarea")))
	b.retype(e.Solution.Parts[0])
	b.says("#"+e.ID+" .trouble", "waiting for its turn")
	b.until(`(window.fetch = realFetch, true)`)
	b.says("#"+e.ID+" .worth", "Passed")
	b.until(`!document.querySelector("#%s .trouble").textContent`, e.ID)
}

func TestOneSwitchChangesTheWholeSiteAndLosesNoText(t *testing.T) {
	course := builtInCourse()
	e, base := firstFix(course), serve(t, web.Config{Library: web.Library{Course: course}})
	own := `document.querySelector("#` + e.ID + ` textarea")`
	b := newTab(t, 1280, 720, chromedp.WithNewBrowserContext()) // so that the cookie stays with this test
	typeIn := func(text string) {
		eval[bool](b, `(e => (e.focus(), e.setSelectionRange(0, 0), true))(%s)`, own)
		b.press(text)
	}
	b.study(base + "/lessons/" + e.Lesson.Name)
	typeIn("// mine\r")
	b.click(`[data-switch="python"]`)
	b.until(own+`.value === %q && document.querySelector(".school[data-ready]")`, strings.TrimSpace(e.In(stage.Python).Form.Code))
	typeIn("# mine too\r")
	b.until(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`)

	b.visit(base + "/scenarios/killed-worker")
	b.says(".listing.python", "r.xreadgroup")
	b.click(`[data-switch="go"]`)
	b.says(".listing.go", "rdb.XReadGroup")
	b.study(base + "/lessons/" + e.Lesson.Name)
	b.until(own + `.value.startsWith("// mine\npackage main")`)
	b.click(`[data-switch="python"]`)
	b.until(own + `.value.startsWith("# mine too\n")`)
}

func TestALinkKeepsItsLanguage(t *testing.T) {
	v := newVisitor(t, serve(t, web.Config{}))
	inGo := player.Link{Workers: sim.Workers{Program: "starter", Source: starter("orders", stage.Go) + "// mine\n"}}.Query().Encode()
	for _, c := range []struct{ cookie, address, want string }{
		{"", "killed-worker", stage.Go},
		{"python", "killed-worker", stage.Python},
		{"other", "killed-worker", stage.Go},
		{"python", "killed-worker?language=go&at=7", stage.Go},
		{"python", "orders?" + inGo, stage.Go},
		{"go", "killed-worker?at=7", stage.Python},
		{"go", "orders?fault=none&program=starter", stage.Python},
	} {
		v.setCookie("acklab_language", c.cookie)
		page := v.get("/scenarios/" + c.address)
		if !strings.Contains(page.body, `class="listing `+c.want) || !strings.Contains(v.connect("/scenarios/"+c.address).send(`{"op":"seek","frame":0}`).Place.URL, "language="+c.want) {
			t.Errorf("with the cookie %q, %.60s is not in %s", c.cookie, c.address, c.want)
		}
	}
	v.expect(v.get("/scenarios/killed-worker?language=rust"), http.StatusBadRequest, "neither go nor python")
}

func TestAGoProgramIsDownloadedAsItWasTyped(t *testing.T) {
	v := newVisitor(t, serve(t, web.Config{}))
	source := starter("poison", stage.Go) + "// {{.}} é\n"
	got := v.post("/scenarios/poison/project?program=starter&restart=same-name", "source", strings.ReplaceAll(source, "\n", "\r\n"))
	archive, err := zip.NewReader(strings.NewReader(got.body), int64(len(got.body)))
	if err != nil {
		t.Fatalf("%d: %v", got.status, err)
	}
	for name, want := range map[string]string{"worker.go": source, "acklab.json": `"restart": "same-name"`, "task.yaml": "fails: [order-4]", "lab/lab.go": "WORK_URL"} {
		if text, err := fs.ReadFile(archive, "worker/"+name); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
	v.expect(v.post("/scenarios/poison/project?program=starter", "source", starter("poison", stage.Python)), http.StatusBadRequest, "a Go program")
	v.expect(v.post("/scenarios/outbox/project?program=starter", "source", source), http.StatusBadRequest, "runs no other")
	v.expect(v.post("/scenarios/poison/project?program=starter", "source", source+"func f() { db.Begin() }"), http.StatusBadRequest, "has no database")
}

func TestAHostileGoProgramIsStoppedWhileOthersGoOn(t *testing.T) {
	testenv.Long(t)
	base := serve(t, web.Config{})
	explore := func(source string) string {
		var answer struct{ Regions struct{ Findings string } }
		r := newVisitor(t, base).post("/scenarios/orders/explore", "source", source)
		if err := json.Unmarshal([]byte(r.body), &answer); err != nil || r.status != http.StatusOK {
			t.Errorf("got %d %.300s", r.status, r.body)
		}
		return answer.Regions.Findings
	}
	var hostile sync.WaitGroup
	for body, want := range map[string]string{
		"for {}":                                 "a loop that never ends",
		"return run(ctx, rdb, me)":               "calls itself without end",
		`for s := "x"; ; s += s {}`:              "MiB of memory",
		"var all [1 << 36]byte; println(all[0])": "MiB of memory",
		`type ring []any; r := ring{nil}; r[0] = r; println(r)`:                                 "nest too deeply",
		`for { rdb.Set(ctx, "k", make([]byte, 1<<20), 0) }`:                                     "",
		`rdb.Eval(ctx, "local s = 'x' while true do s = s .. s end", nil); panic("<b>went on")`: "&lt;b&gt;went on",
	} {
		hostile.Go(func() {
			source := `package main; import ("context"; "github.com/redis/go-redis/v9"); func run(ctx context.Context, rdb *redis.Client, me string) error {` + body + "; return nil }"
			if text := explore(source); !strings.Contains(text, want) || strings.Contains(text, "Passed") {
				t.Errorf("%s: want %q, got %.900s", body, want, text)
			}
		})
	}
	if u := connect(t, base+"/scenarios/killed-worker").send(`{"op":"seek","frame":20}`); u.Error != "" || u.Place.Frame != 20 {
		t.Errorf("another visitor gets %+v", u)
	}
	if text := explore(starter("orders", stage.Go) + "// mine\n"); !strings.Contains(text, "stayed pending") {
		t.Errorf("another visitor's edit gets %.600s", text)
	}
	hostile.Wait()
}
