package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// restless changes something too often for its run to be followed for a day.
const restless = `r.xgroup_create("orders", "workers", "0", mkstream=True)
r.xreadgroup("workers", me, {"orders": ">"})
while True:
    r.incr("beat")
    sleep(0.01)
`

// editorOf returns the address of the explorer, with a text in place of a task's starter.
func editorOf(task, source string) string {
	query := player.Link{Workers: sim.Workers{Program: "starter", Source: source}}.Query()
	return (&url.URL{Path: "/scenarios/" + task + "/explore", RawQuery: query.Encode()}).String()
}

func TestAnUndecidedProgramNeitherPassesNorFails(t *testing.T) {
	base := serveKinds(t)
	b := openExplorer(t, base+editorOf("orders", restless))
	b.says(".finding.undecided", "Undecided")
	b.says(".finding .line", "the run was stopped")
	b.until(`!document.querySelector(".finding:not(.undecided), .cell.failed")`)

	b.study(base + "/lessons/kinds")
	b.answer(kindsCourse().Exercise("kinds-fix"), lessons.Answer{Parts: []string{restless}})
	b.says("#kinds-fix .result.undecided", "the run was stopped")
	if text := b.text("#kinds-fix"); strings.Contains(text, "Not yet") || strings.Contains(text, "Passed") || b.text(".xp") != "0 XP" {
		t.Errorf("the student has %s, and the card says: %s", b.text(".xp"), text)
	}
	b.until(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
}

func TestAnUndecidedReportIsExportedWithItsReplay(t *testing.T) {
	testenv.Long(t)
	report, err := sim.Explore(t.Context(), scenarios.Tasks()[0], sim.ExploreOptions{Workers: sim.Workers{Program: "starter", Source: restless}, Budget: 1})
	var page bytes.Buffer
	if err == nil {
		err = web.WriteReport(t.Context(), &page, report)
	}
	if err != nil {
		t.Fatal(err)
	}
	b := openFile(t, &page)
	b.click(".finding.undecided .button")
	b.until(`report.hidden && stage.dataset.frame === "0"`)
	b.press(kb.End)
	b.says("#caption", "Undecided")
}

func TestAReportShowsOnlyWhatItKnows(t *testing.T) {
	stopped := sim.Trial{Run: "a", Undecided: true, Fate: sim.Stuck, Fault: "one fault; then another", Story: "one fault; then another: it was stopped"}
	report := &sim.Report{Table: []sim.Row{{Program: "worker", Line: 1, Cells: []sim.Trial{stopped}}}}
	link := func(run string) string { return "#" + run }
	var table, finding strings.Builder
	if err := stageui.FaultTable(report, link).Render(t.Context(), &table); err != nil {
		t.Fatal(err)
	}
	if html := table.String(); !strings.Contains(html, `class="cell undecided"`) || strings.Contains(html, "stuck") || !strings.Contains(html, stopped.Fault) {
		t.Errorf("an undecided cell is %s", html)
	}
	unexplained := sim.Trial{Run: "b", Fate: sim.Lost, Fault: "no fault", Story: "no fault: it is gone"}
	if err := stageui.Findings(report, []sim.Trial{unexplained}, link).Render(t.Context(), &finding); err != nil {
		t.Fatal(err)
	}
	if html := finding.String(); !strings.Contains(html, "it is gone") || strings.Contains(strings.ToLower(html), "advice") {
		t.Errorf("a failure with no known cause is %s", html)
	}
}

// cautiousShop passes the task outbox, with a line that nothing reaches.
const cautiousShop = `for name in ["order-1", "order-2", "order-3"]:
    accept(name)
    r.xadd("orders", {"order": name})
    if name == "order-9":
        r.incr("surprises")
`

func TestOnlyTheEditedProgramStandsBesideTheEditor(t *testing.T) {
	b := openExplorer(t, serve(t, web.Config{})+editorOf("outbox", cautiousShop))
	b.says("#findings", "Passed")
	b.says("#findings", "No run reached line 5")
	b.says("#table tbody tr:last-child", "5 never reached")
	b.until(`(rows => rows.length === 5 && rows.every((row, i) =>
		Math.abs(row.getBoundingClientRect().top - document.querySelectorAll(".underlay div")[i].getBoundingClientRect().top) < 2)
	)([...document.querySelectorAll("#table tbody tr")])`)
	b.says("#others", "The program mailer")
	b.says("#others", "r.xautoclaim")
	b.await("#others .cell")

	b.edit(`"order-9":`, `"order-9"`)
	b.says("#findings", "A mistake at line")
	b.until(`!document.querySelector("#others").checkVisibility()`)
}

func TestTheDatabaseIsDrawnApartFromRedis(t *testing.T) {
	base := serve(t, web.Config{})
	v := newVisitor(t, base)
	v.expect(v.get("/scenarios"), http.StatusOK, "Never lose an order that was accepted")

	c := connect(t, base+"/scenarios/outbox")
	c.send(showDiagram)
	unseen := map[string]string{
		"waiting in the memory of <code>shop</code>": "board",
		"waiting in the table <code>outbox</code>":   "board",
		"outside Redis":                   "board",
		"→ order-1, order-2, order-3":     "log",
		"accepts order-1":                 "log",
		"reads the table outbox":          "log",
		`class="head database"`:           "diagram",
		"<b>db.commit</b>":                "diagram",
		"accepted already":                "diagram",
		"language=go&amp;program=starter": "workers",
	}
	for frame := -1; len(unseen) > 0; {
		u := c.send(`{"op":"step"}`)
		if u.Place.Frame == frame {
			t.Fatalf("no frame has %q", unseen)
		}
		frame = u.Place.Frame
		for text, region := range unseen {
			if strings.Contains(c.regions[region], text) {
				delete(unseen, text)
			}
		}
	}
}

func TestALeapIsToldAndItsPollsAreNotCounted(t *testing.T) {
	c := connect(t, serve(t, web.Config{})+"/scenarios/orders?program=starter&fault=kill-before:w1:L8:work:1&at=9999")
	if c.send(showDiagram); !strings.Contains(c.regions["diagram"], "h pass · the polls change nothing") {
		t.Errorf("the diagram is %s", c.regions["diagram"])
	}
	for frame := 0; !strings.Contains(c.regions["log"], `class="event leap`); frame++ {
		if c.send(fmt.Sprintf(`{"op":"seek","frame":%d}`, frame)).Place.Frame != frame {
			t.Fatal("the log never tells of a leap")
		}
	}
}

func TestARealClientsWorkIsNeitherDoneNorLost(t *testing.T) {
	base, ctx := serve(t, web.Config{}), t.Context()
	s := create(t, base, `{"scenario": "killed-worker"}`)
	b, c := open(t, s.PageURL), redisClient(t, s.RedisURL)
	b.until(`document.querySelector(".fate") && !document.querySelector(".fate.acknowledged, .fate.taken")`)
	read, err := c.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "workers", Consumer: "mine", Streams: []string{"orders", ">"}, Count: 1}).Result()
	if err != nil {
		t.Fatal(err)
	}
	c.XAck(ctx, "orders", "workers", read[0].Messages[0].ID)
	b.await(".fate.acknowledged")
	if got := b.tally(); got != "5 waiting, 1 acknowledged" {
		t.Errorf("the tally is %s", got)
	}

	s = create(t, base, `{"scenario": "list-queue"}`)
	b.visit(s.PageURL)
	c = redisClient(t, s.RedisURL)
	c.LPush(ctx, "orders", "order-9")
	c.LPop(ctx, "orders")
	b.await(".fate.taken")
	if got := b.tally(); !strings.HasSuffix(got, "1 taken") || strings.Contains(got, "lost") || strings.Contains(got, "done") {
		t.Errorf("the tally is %s", got)
	}
}
