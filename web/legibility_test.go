package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
)

// useDejaVu sets the page in DejaVu Sans, the widest of the common fonts, and reports whether the machine has it.
const useDejaVu = `(() => {
	document.body.style.fontFamily = "DejaVu Sans, serif";
	document.documentElement.style.setProperty("--mono", "DejaVu Sans Mono, monospace");
	const pen = document.createElement("canvas").getContext("2d");
	const width = (fallback) => (pen.font = "16px DejaVu Sans, " + fallback, pen.measureText("order-1").width);
	return width("serif") === width("monospace");
})()`

// findCutEnds lists the texts whose last letter is outside a box that hides it, or off the side of the screen.
// A box that scrolls sideways hides nothing, unless it is a row of tabs or holds an order's arrows.
const findCutEnds = `(() => {
	const cut = [], range = document.createRange(), walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
	while (walker.nextNode()) {
		const node = walker.currentNode, text = node.data.trimEnd(), parent = node.parentElement;
		if (!text || !parent.checkVisibility() || parent.closest("select, textarea, svg, .underlay")) continue;
		range.setStart(node, text.length - 1);
		range.setEnd(node, text.length);
		const end = range.getBoundingClientRect();
		for (let box = parent; box; box = box.parentElement) {
			const style = getComputedStyle(box), edge = box.getBoundingClientRect();
			if (style.clipPath.startsWith("inset") || style.overflowX === "auto" && !box.matches(".tabs, .assembly")) break;
			const hides = style.overflowX !== "visible" || box === document.documentElement;
			if (hides && (end.right > edge.right + 1 || end.left < edge.left - 1)) cut.push(text.trim());
		}
	}
	return cut.join(" | ");
})()`

// legible checks the page on show in DejaVu Sans, at both widths. What whole selects must not lose its start either.
func (b *tab) legible(name, whole string) {
	b.t.Helper()
	if !eval[bool](b, "%s", useDejaVu) {
		testenv.Missing(b.t, "needs the font DejaVu Sans")
	}
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 720))
		if cut := eval[string](b, "%s", findCutEnds); cut != "" {
			b.t.Errorf("%s at %d px has lost the end of: %s", name, width, cut)
		}
		const findShort = `(all => all.length ? all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent).join() : "everything")([...document.querySelectorAll(%q)])`
		if short := eval[string](b, findShort, whole); short != "" {
			b.t.Errorf("%s at %d px has no room for %s in %s", name, width, short, whole)
		}
	}
}

const longNames = `
title: A title that is far too long for one line of the bar, beside the tabs and the clock
queue: fulfilment:eu-west-1:priority:orders
jobs:
  confirmation-email-to-the-customer: {takes: 1s}
steps:
  - {do: "XGROUP CREATE fulfilment:eu-west-1:priority:orders notification-service-workers-blue 0 MKSTREAM"}
  - {as: storefront-checkout-7f9c, do: "XADD fulfilment:eu-west-1:priority:orders * id customer-order-10023{n}", times: 7}
  - {do: "XADD fulfilment:eu-west-1:priority:orders * id a-name-of-more-than-sixty-bytes-which-the-server-has-to-shorten-somewhere-z"}
  - {as: mailer-5d8f7c9b6-xk2p1, do: "XREADGROUP GROUP notification-service-workers-blue mailer-5d8f7c9b6-xk2p1 COUNT 2 STREAMS fulfilment:eu-west-1:priority:orders >"}
  - {wait: 250ms}
`

func TestTheBoardIsLegibleInDejaVuSans(t *testing.T) {
	axe := axeSource(t)
	long, err := sim.Parse("long.yaml", []byte(longNames))
	if err != nil {
		t.Fatal(err)
	}
	base := serve(t, web.Config{Library: web.Library{Scenarios: append(scenarios.All(), long)}})
	b := ownBrowser(t, 1280, 720)
	b.preferMotion("reduce")

	b.visit(base + "/scenarios/killed-worker?at=10")
	b.click(`[data-choice="1"]`)
	b.says("#caption", "Right: Still worker-1")
	b.legible("killed-worker", ".chip, .tail, h1")
	b.audit(axe, "killed-worker", screen{390, "light"})

	b.visit(base + "/scenarios/oncall-one-left-behind?at=30")
	b.says("#fates", "11 stuck h1 h2 h3 h4 +7")
	b.legible("eleven messages", ".pending .chip, .fate, .fate .tail")

	b.visit(base + "/scenarios/long?at=99")
	b.says("#board", "somewhere-z")
	b.says("#status", "00:00.25")
	b.legible("long names", "h1, #board, .fate")
	b.audit(axe, "long names", screen{390, "dark"})
	b.click("[data-view=diagram]")
	b.await(".sequence")
	eval[bool](b, `document.querySelectorAll(".stroke:not(.request) i").forEach(sentence => sentence.remove()), true`)
	b.legible("their diagram", "h1")
	b.click("[data-view=board]")

	b.navigate(base + "/scenarios/ack-first/explore?language=python")
	b.await(".tools .tabs")
	b.legible("the editor", ".tabs, h1")

	b.visit(create(t, base, "{}").PageURL)
	b.legible("the playground", ".transport, .server")
	b.do(chromedp.EmulateViewport(390, 720))
	if width := eval[int](b, "command.clientWidth"); width < 320 {
		t.Errorf("the console's input is %d px wide on a phone", width)
	}
	b.audit(axe, "the playground", screen{390, "light"})
}

func TestTheCoursesPagesFitAPhone(t *testing.T) {
	axe, c := axeSource(t), newClass(t, web.Config{})
	for _, end := range []string{"Second", "Third"} {
		c.join("Maximiliane Konstantinopoulou-Wolfeschlegelsteinhausen the " + end)
	}
	b := ownBrowser(t, 1280, 720)
	b.preferMotion("reduce")
	b.study(c.base + c.link)

	b.study(c.base + c.assign(time.Now()))
	b.legible("the gradebook", ".tabs, .grid :is(th, td), .find input")
	if !eval[bool](b, `totals.cells[1].innerText === "of 2" && getComputedStyle(totals.cells[1]).whiteSpace === "nowrap"`) {
		t.Error("the gradebook's footer may break")
	}
	b.audit(axe, "the gradebook", screen{390, "light"})

	b.visit(c.base + c.path + "/present")
	b.click("#roll")
	b.await("#lobby:popover-open")
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 720))
		if lines := eval[int](b, `new Set([...document.querySelectorAll(".place span")].map(part => part.offsetTop)).size`); lines != 1 {
			t.Errorf("at %d px the lobby's address has %d lines", width, lines)
		}
	}
	b.audit(axe, "the lobby", screen{390, "light"})
}

func TestTheArrowsOfAnOrderStayInView(t *testing.T) {
	axe := axeSource(t)
	base := serve(t, web.Config{Library: web.Library{Course: loadCourse("../lessons/testdata/languages.md")}})
	b := ownBrowser(t, 390, 720)
	b.preferMotion("reduce")
	b.study(base + "/lessons/languages")
	for eval[bool](b, `Boolean(document.querySelector("#both-order .spare li"))`) {
		b.click("#both-order .spare [data-move=across]")
	}
	if tabs := eval[string](b, `getComputedStyle(document.querySelector(".used code")).tabSize`); tabs != "2" {
		t.Errorf("a tab is %s columns wide on a phone", tabs)
	}
	b.legible("an order", ".assembly")
	b.audit(axe, "an order", screen{390, "light"})
}

func TestAnExercisesTableShowsWholeLinesAndKeepsItsHeadingsInSight(t *testing.T) {
	course := builtInCourse()
	b := ownBrowser(t, 1280, 720)
	b.preferMotion("reduce")
	b.study(serve(t, web.Config{Library: web.Library{Course: course}}) + "/lessons/redis-fails")
	// The failures of Redis give this one the most columns.
	b.click("#server-fix-the-shop .primary")
	b.await("#server-fix-the-shop .cell.failed")
	b.legible("an exercise's table", ".result .faults tbody th")
	const headingIsOnTop = `(table => {
		[...table.querySelectorAll(".cell.failed")].findLast(cell => cell.checkVisibility()).scrollIntoView({block: "start", behavior: "instant"});
		const heading = table.querySelector("thead th:last-child"), box = heading.getBoundingClientRect();
		return heading.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})(document.querySelector("#server-fix-the-shop .faults"))`
	if !eval[bool](b, "%s", headingIsOnTop) {
		t.Error("the columns' names have scrolled away")
	}
}

func TestALongVerdictKeepsItsAdviceInSight(t *testing.T) {
	b := openExplorer(t, serve(t, web.Config{})+"/scenarios/failover/explore?program=shop-starter")
	b.says("#findings", "WAIT")
	b.until(`(scrollTo({top: 400, behavior: "instant"}), findings.getBoundingClientRect().top === 0)`)
	b.until(`findings.scrollHeight === findings.clientHeight`)
	b.until(`Math.abs(document.querySelector(".tools").getBoundingClientRect().top - findings.offsetHeight) < 1`)
}

func TestChoosingAProgramShowsIt(t *testing.T) {
	axe, base := axeSource(t), serve(t, web.Config{})
	b := ownBrowser(t, 1280, 720)
	b.preferMotion("reduce")
	card := worker("worker-2")
	const rescue, claim = "/scenarios/killed-worker/exercises/rescue", "rdb.XAutoClaim("
	b.visit(base + rescue + "?language=python")
	b.choose(card+"select", "claims")
	b.says(card+".program", "r.xautoclaim(")
	b.choose(card+"select", "reads-only")
	b.until("!"+textOf+`.includes("xautoclaim")`, card)

	b.visit(base + rescue + "?language=go")
	b.choose(card+"select", "claims")
	b.says(card+".program", "Not started yet: claims")
	b.start("worker-1", "")
	b.says(card+".program", claim)
	b.audit(axe, "a chosen program", screen{1280, "dark"})
	b.start("worker-2", "")
	if got := b.text(card + ".program"); !strings.Contains(got, claim) || strings.Contains(got, "Not started") {
		t.Errorf("once it has started, the card has %s", got)
	}
}

func TestThePageSaysNothingBeforeItHasHappened(t *testing.T) {
	c := connect(t, serve(t, web.Config{})+"/scenarios/killed-worker")
	for frame := range 24 {
		if u := c.send(fmt.Sprintf(`{"op":"seek","frame":%d}`, frame)); u.Place.Frame != frame {
			t.Fatalf("frame %d is %d", frame, u.Place.Frame)
		}
		for caption, due := range map[string]int{"Six orders arrive": 7, "reads three": 9, "gets the other three": 22} {
			if shown := strings.Contains(c.regions["caption"], caption); frame <= due && shown != (frame == due) {
				t.Errorf("at frame %d, %q is shown: %v", frame, caption, shown)
			}
		}
		if caption := c.regions["caption"]; frame == 21 && !strings.Contains(caption, "The clock reads 00:03.") {
			t.Errorf("while a caption waits and nothing happens, the stage says %s", caption)
		}
		if frame == 14 && (!strings.Contains(c.regions["log"], "a wait of 4s begins") || !strings.Contains(c.regions["status"], "00:00")) {
			t.Errorf("as a wait begins, the log is %s", c.regions["log"])
		}
	}
}
