package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/acklab/acklab/web"
)

// ownBrowser returns a tab with cookies of its own.
func ownBrowser(t *testing.T, width, height int64) *tab {
	return newTab(t, width, height, chromedp.WithNewBrowserContext())
}

func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.until(`document.readyState === "complete" && (e => (e?.focus(), e === document.activeElement))(document.querySelector(%q))`, selector)
	b.press(text)
}

func TestAnInstructorTeachesThreeStudents(t *testing.T) {
	served := serveCourse(t, web.Config{})
	base, instructor := served.base, ownBrowser(t, 1280, 720)
	instructor.study(base + served.link)
	instructor.fill("#name", "Streams\r")
	instructor.click("#present")
	instructor.await("#lobby:popover-open")
	code := instructor.text("#lobby .code")
	class := strings.TrimSuffix(eval[string](instructor, "location.href"), "/present")

	// Joining: by the QR code's link, and by typing the code.
	first, second, third := ownBrowser(t, 390, 800), ownBrowser(t, 1280, 720), ownBrowser(t, 390, 800)
	first.study(strings.TrimPrefix(eval[string](instructor, `document.querySelector(".qr").ariaLabel`), "A QR code of "))
	first.says("h1", "Join Streams")
	first.fill("#name", "Student A\r")
	byCode := func(b *tab, name string) {
		b.study(base + "/join")
		b.fill("#code", strings.ToLower(code)+"\t"+name+"\r")
		b.await(".audience[data-frame]")
	}
	byCode(second, "=B")
	instructor.says("#lobby", "2 students have joined")

	// Following, with a clicker.
	instructor.press(kb.PageDown)
	instructor.await("#lobby:not(:popover-open)")
	instructor.click("[popovertarget=chooser]")
	instructor.choose("#chooser select", "/scenarios/killed-worker")
	instructor.click("#chooser .primary")
	instructor.until(`heading.innerText.includes("killed") && stage.dataset.frame === "0"`)
	for eval[bool](instructor, `!document.querySelector(".poll")`) {
		instructor.acts(func() { instructor.press(kb.PageDown) })
	}
	byCode(third, "Student C")
	students := []*tab{first, second, third}
	for _, b := range students {
		b.says("#caption", "Who will hold order-1")
		b.says("#heading", instructor.text("#heading"))
		b.until(`document.documentElement.scrollWidth <= innerWidth`)
	}

	// A poll, in two rounds.
	first.click(`[data-choice="0"]`)
	second.press("a")
	third.click(`[data-choice="1"]`)
	first.says(".option.chosen", "Nobody")
	instructor.says("#turnout", "3 of 3 voted")
	instructor.press(kb.PageDown + kb.PageDown)
	third.says("#caption", "67% 2 votes")
	instructor.click("#vote-again")
	for _, b := range students {
		b.says("#caption", "Vote again")
		b.click(`[data-choice="1"]`)
		b.says(".option.chosen", "Still worker-1")
	}
	instructor.press(kb.PageDown + kb.PageDown + kb.PageDown)
	first.says(".option.done.chosen", "100% 3 votes · was 33%")
	instructor.press(kb.PageDown)
	second.says(worker("worker-1"), "killed")

	// A fork, which goes on the projector.
	second.click("#fork a")
	second.await(".stage:not(.audience)[data-frame]")
	second.command("XADD orders * order my-own")
	second.click("#offer")
	second.says("#notice", "Offered")
	if strings.Contains(first.text("#board"), "my-own") {
		t.Error("the fork changed what the class sees")
	}
	second.click("#to-class")
	second.await(".audience[data-frame]")
	instructor.click("[popovertarget=chooser]")
	instructor.click("#offers button")
	for _, b := range append(students, instructor) {
		b.says("#heading", "from =B")
		b.says("#board", "my-own")
	}
	instructor.await("#stage[data-frame]")
	instructor.press("v")
	first.until("diagram.checkVisibility()")
	instructor.click("#to-lecture button")
	first.says(worker("worker-1"), "killed")
	instructor.press(kb.PageUp)
	first.says(".option.done.chosen", "100% 3 votes · was 33%")

	// An assignment, its live grid and its export.
	instructor.study(class)
	instructor.click("#assign")
	instructor.fill("#title", "Week 1")
	instructor.click(`[name=lesson]`)
	instructor.click(".fields .primary")
	instructor.await("#grid")
	e := kindsCourse().Exercise("kinds-predict")
	for _, b := range students {
		b.study(base + "/course")
		b.says(".homework", "Week 1")
		b.click(".homework a")
		b.await(".school[data-ready] .lesson")
		if b == second {
			b.solve(e)
		} else {
			b.fill("#"+e.ID+" input", "5\r")
			b.await("#" + e.ID + " .result.lost")
		}
	}
	instructor.until(`grid.querySelectorAll(".cell.passed").length === 1 && grid.querySelectorAll(".cell.tried").length === 2`)
	instructor.says("#blunders", "2 students "+e.Title+" 5")
	grades := eval[string](instructor, `fetch(document.getElementById("export").href).then(r => r.text())`)
	if !strings.Contains(grades, `"'=B",1,0,11,`) || !strings.Contains(grades, `"Student C",0,0,11,0,,,tried`) {
		t.Errorf("the export is %s", grades)
	}
	instructor.click("#blunders a")
	instructor.click("#replay")
	instructor.says("#log", "XLEN")
}

func TestABadLinkLeavesTheProjectorOnTheLecture(t *testing.T) {
	c := newClass(t, web.Config{})
	c.join("A")
	c.present(atQuestion)
	b := ownBrowser(t, 1280, 720)
	b.noisy = true // a browser logs each refusal
	b.study(c.base + c.link)
	b.visit(c.base + c.path + "/present")
	eval[bool](b, `window.samePage = true`)
	b.click("[popovertarget=chooser]")
	b.fill("#chooser input", "/scenarios/lagg\r")
	b.says("#chooser-refusal", `no scenario called "lagg"`)
	b.says("#caption", "Who will hold order-1")
	b.press(kb.Backspace + "\r")
	b.says("#heading", builtIn("lag").Title)
	b.until(`window.samePage && !chooser.matches(":popover-open") && document.title.startsWith(heading.innerText)`)
	b.click("[popovertarget=chooser]")
	b.click("#to-previous button")
	b.says("#caption", "Who will hold order-1")

	// An action of several frames plays to its end, under the poll.
	b.hurry()
	b.wait("10s")
	b.says(".clock", "10")
	b.says("#turnout", "0 of 1 voted")
}

func TestAPhoneIsShownEachPollAndToldOfItsRemoval(t *testing.T) {
	c := newClass(t, web.Config{})
	presenter := c.present("/scenarios/killed-worker?at=9")
	b := ownBrowser(t, 390, 600)
	b.noisy = true // a browser logs each refusal
	b.study(c.base + "/join/" + c.code)
	b.fill("#name", "Ada\r")
	b.await(".audience[data-frame]")
	const inSight = `(r => r.top >= 0 && r.bottom <= document.querySelector(".transport").getBoundingClientRect().top)(document.querySelector(".poll").getBoundingClientRect())`
	for _, move := range [][2]string{{"step", "Vote"}, {"show", "Results"}, {"again", "Vote again"}} {
		b.until(`(scrollTo(0, document.body.scrollHeight), scrollY > 200)`)
		presenter.send(fmt.Sprintf(`{"op":%q}`, move[0]))
		b.says(".poll .kicker", move[1])
		b.until(inSight)
	}

	remove := func() { c.instructor.post(find(t, `action="([^"]+/remove)"`, c.instructor.get(c.path).body)) }
	const recordNotices = `(window.notices = [], new MutationObserver(() => notices.push(notice.textContent)).observe(notice, {childList: true}), true)`
	eval[bool](b, recordNotices)
	remove()
	b.says("#notice.lasting", "no longer in it")
	b.click(`[data-choice="0"]`)
	b.says("#notice", "not confirmed")
	if notices := eval[string](b, `notices.join()`); strings.Contains(notices, "Reconnecting") {
		t.Errorf("the page has said: %s", notices)
	}
}

func TestAStudentWhoWasRemovedWhileAwayIsToldSo(t *testing.T) {
	s := newCluster(t, web.Config{}, library(t))
	b := ownBrowser(t, 390, 600)
	b.noisy = true
	b.study(s.base + "/join/" + s.code)
	b.fill("#name", "Ada\r")
	b.await(".audience[data-frame]")
	first := s.base
	s.restart(library(t))
	b.says("#notice", "Reconnecting")
	s.instructor.post(find(t, `action="([^"]+/remove)"`, s.instructor.get(s.path).body))
	s.stops[0]()
	serveAt(t, strings.TrimPrefix(first, "http://"), s.config)
	b.says("#notice.lasting", "no longer in it")
}
