package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web"
)

// theLoss is the home page's run at its end: its three rows, and its story.
const theLoss = "Redis orders order-1 acknowledged order-2 acknowledged order-3 acknowledged " +
	"Worker waiting died here Email to send order-1 lost order-2 done order-3 done"

func (b *tab) preferMotion(preference string) {
	b.t.Helper()
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: preference}}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
		b.t.Fatal(err)
	}
}

func TestTheHomePageLosesAMessage(t *testing.T) {
	axe, base := axeSource(t), serveKinds(t)
	b := ownBrowser(t, 390, 664)
	b.preferMotion("no-preference")
	b.navigate(base + "/")
	b.await("#loss.playing")
	// The page's own timetable is checked, since the machine may be busy.
	millis := eval[int](b, `(frames => frames.slice(0, frames.findIndex(f => f.content.querySelector(".lost"))))([...loss.querySelectorAll("template")])
		.reduce((sum, frame) => sum + Number(frame.dataset.millis), 0)`)
	if wait := time.Duration(millis) * time.Millisecond; wait < time.Second || wait > 3*time.Second {
		t.Errorf("the loss comes after %v", wait)
	}
	b.says("#moment", "order-1 lost order-2 waiting")
	if !eval[bool](b, `moment.querySelector(".lost").getBoundingClientRect().bottom <= innerHeight`) {
		t.Error("the loss is below a phone's first screen")
	}
	b.click("#replay")
	b.says("#moment", theLoss)
	b.click("#replay")
	b.says("#moment", "order-1 waiting")

	b.preferMotion("reduce")
	b.navigate(base + "/")
	b.await("#loss[data-ready]")
	if got := b.text("#moment table"); got != theLoss || eval[bool](b, `loss.matches(".playing")`) {
		t.Errorf("with reduced motion the page shows %q", got)
	}
	b.audit(axe, "the home page", bothWays...)

	if _, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		t.Fatal(err)
	}
	b.preferMotion("no-preference")
	b.navigate(base + "/")
	if got := b.text("#loss:not([data-ready]) table"); got != theLoss {
		t.Errorf("without JavaScript the page shows %q", got)
	}
}

func TestEachWayOnWorksForANewVisitor(t *testing.T) {
	axe, base := axeSource(t), serveKinds(t)
	b := ownBrowser(t, 1280, 720)
	b.preferMotion("reduce")
	for _, way := range []struct{ link, onward, arrival string }{
		{"#learn", "#go-on", ".lesson"},
		{"#teach", "#example", "#stage[data-frame]"},
		{"#test", ".panel .primary", "#findings .finding"},
	} {
		b.navigate(base + "/")
		b.click(way.link)
		b.await(".sheet " + way.onward)
		b.audit(axe, way.link, screen{390, "light"})
		b.click(way.onward)
		b.await(way.arrival)
	}
	b.click(`nav a[href="/playground"]`)
	b.await("#stage.blank[data-frame]")
}

func TestTheHomePageSaysWhereToGoOn(t *testing.T) {
	c := newClass(t, web.Config{})
	if page := newVisitor(t, c.base).get("/"); strings.Contains(page.body, `id="go-on"`) {
		t.Error("a new visitor is told where to go on")
	}
	student, exercises := c.join("Student"), kindsCourse().Exercises()
	student.solve(kindsCourse(), exercises[0].ID)
	page := student.get("/")
	student.expect(page, http.StatusOK, "Go on with lesson 1")
	for _, link := range []string{"/lessons/kinds#" + exercises[1].ID, c.path + "/room"} {
		if !strings.Contains(page.body, `href="`+link+`"`) {
			t.Errorf("the page has no link to %s", link)
		}
	}
	c.instructor.expect(c.instructor.get("/teach"), http.StatusOK, "Your classes")
}

func TestTheHomePageNeedsNoPlaceAndNoBuiltInFile(t *testing.T) {
	own, err := sim.Parse("own.yaml", []byte(`{title: My own, steps: [{say: Hello.}]}`))
	if err != nil {
		t.Fatal(err)
	}
	base := serve(t, web.Config{MaxVisitors: 1, Library: web.Library{Scenarios: []*sim.Scenario{own}}})
	passerBy, student := newVisitor(t, base), newVisitor(t, base)
	look := func() {
		t.Helper()
		for path, text := range map[string]string{"/": "order-1 lost", "/teach": "My own", "/test": "acklab grade"} {
			passerBy.expect(passerBy.get(path), http.StatusOK, text)
		}
	}
	look()
	student.get("/scenarios")
	student.connect("/scenarios/own")
	passerBy.expect(passerBy.get("/scenarios"), http.StatusServiceUnavailable, "full")
	look()
	if got := find(t, `id="learn" href="([^"]+)"`, passerBy.get("/").body); got != "/scenarios" {
		t.Errorf("with no lessons, Learn leads to %s", got)
	}
}

func TestEveryPageLeadsToThePlayground(t *testing.T) {
	c := newClass(t, web.Config{})
	c.present(atQuestion)
	student := c.join("Student")
	for _, path := range []string{
		"/", "/teach", "/test", "/course", "/lessons/kinds", "/glossary", "/progress", "/join", "/nothing", c.path + "/room",
		"/scenarios", "/scenarios/lag", "/scenarios/killed-worker/exercises/rescue", "/scenarios/pubsub-loss/explore", "/playground",
	} {
		if header := find(t, `(?s)<header class="bar(.*?)</header>`, student.get(path).body); !strings.Contains(header, `href="/playground"`) {
			t.Errorf("the bar of %s has no link to the playground", path)
		}
	}
}
