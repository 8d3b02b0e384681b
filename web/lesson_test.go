package web_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web"
)

func (b *tab) study(url string) {
	b.t.Helper()
	b.navigate(url)
	b.await(".school[data-ready]")
}

// fillIn puts an answer into a card's form, and presses Check.
const fillIn = `((card, parts) => {
	const all = selector => [...card.querySelectorAll(selector)];
	switch (card.dataset.kind) {
	case "choice":
		parts.forEach(part => all("input").find(box => box.value === part).click());
		break;
	case "sort":
		parts.forEach((part, i) => all("[name=item-" + i + "]").find(box => box.value === part).click());
		break;
	case "order":
		parts.forEach(part => all(".spare li").find(li => li.dataset.piece === part).firstElementChild.click());
		break;
	default:
		all("[name=part], textarea").forEach((field, i) => { field.value = parts[i]; field.dispatchEvent(new Event("input")); });
	}
	card.querySelector("button.primary").click();
	return true;
})(document.getElementById(%q), %s)`

func (b *tab) answer(e *lessons.Exercise, answer lessons.Answer) {
	b.t.Helper()
	parts, _ := json.Marshal(answer.Parts)
	eval[bool](b, fillIn, e.ID, parts)
}

func (b *tab) solve(e *lessons.Exercise) {
	b.t.Helper()
	if e.Form.OnStage == nil {
		b.answer(e, e.Solution)
	} else {
		frame := fmt.Sprintf(`document.querySelector("#%s iframe")`, e.ID)
		eval[bool](b, `(f => (f.loading = "eager", f.src = %q, true))(%s)`, stagePath(e, e.Solution.Actions), frame)
		b.until(`(d => d.location.search.includes("run=") && d.querySelector("#stage[data-frame]"))(%s.contentDocument)`, frame)
		eval[bool](b, `(%s.contentDocument.getElementById("grade").click(), true)`, frame)
	}
	b.says("#"+e.ID+" .worth", "Passed")
}

func TestTheWholeCourseIsFinishedInABrowser(t *testing.T) {
	course := builtInCourse()
	base := serve(t, web.Config{Library: web.Library{Course: course}, Data: t.TempDir()})
	b := newTab(t, 1280, 720)
	b.study(base + "/course")
	b.click("#go-on")
	xp := 0
	for _, l := range course.Lessons {
		b.says("h1", l.Title)
		b.await(".school[data-ready]")
		for _, e := range l.Exercises {
			b.solve(e)
			xp += e.XP
		}
		b.says(".xp", fmt.Sprint(xp, " XP"))
		b.until(`document.querySelectorAll(".bar .pip.passed").length === %d`, len(l.Exercises))
		// Programs are saved a moment after they are typed, and until then the page asks before it is left.
		b.until(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
		eval[bool](b, `(document.querySelector(".turn .primary").click(), true)`)
	}
	b.says(".onward", fmt.Sprintf("Every exercise is passed. %d of %[1]d exercises passed", len(course.Exercises())))
}

// focused is the element that has the keyboard, in whichever frame.
const focused = `(e => e.contentDocument?.activeElement ?? e)(document.activeElement)`

// tabTo presses Tab until the focus is on an element that matches a selector.
func (b *tab) tabTo(selector string) {
	b.t.Helper()
	for range 200 {
		if b.press("\t"); eval[bool](b, focused+`.matches(%q)`, selector) {
			return
		}
		if eval[bool](b, focused+`.matches("textarea")`) {
			b.press(kb.Escape)
		}
	}
	b.t.Fatalf("Tab never reaches %s", selector)
}

// retype replaces all of the focused editor's text, as a paste would, and presses Ctrl-Enter.
func (b *tab) retype(text string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(kb.ModifierCtrl)))
	if _, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.KeyEvent("\r", chromedp.KeyModifiers(kb.ModifierCtrl)))
}

func TestEachKindIsDoneByKeyboardAlone(t *testing.T) {
	course, base := kindsCourse(), serveKinds(t)
	b := newTab(t, 1280, 720)
	b.study(base + "/lessons/kinds")
	passes := func(id string) { b.says("#kinds-"+id+" .worth", "Passed") }

	b.tabTo("[data-skip]")
	b.press("\r")
	b.tabTo("[role=tab]")
	b.press(kb.ArrowRight)
	b.says(".sample", `print("hello")`)

	for _, option := range course.Exercise("kinds-choice").Form.Options {
		if b.tabTo("#kinds-choice input"); strings.HasPrefix(option, "X") {
			b.press(" ")
		}
	}
	b.press("\r")
	passes("choice")
	b.tabTo("[data-hints]")
	b.press("\r")
	b.says("#kinds-choice .hints", "There are two")

	for _, bin := range course.Exercise("kinds-sort").Solution.Parts {
		b.tabTo("#kinds-sort input")
		b.press(map[string]string{"Pub/Sub": " ", "Streams": kb.ArrowRight}[bin])
	}
	b.press("\r")
	passes("sort")

	b.tabTo("#kinds-predict input")
	b.press("5\r")
	b.says("#kinds-predict .result", "Not what happens")
	b.press(kb.Backspace + "27\r")
	passes("predict")

	b.tabTo("#kinds-command input")
	b.press("minid\t4\r")
	passes("command")

	b.tabTo(`.spare [data-piece*="xack"] button`)
	b.press("\r")
	b.tabTo(`.spare [data-piece*="key=id"] button`)
	b.press("\r\t\r")
	b.tabTo("#kinds-order .primary")
	b.press("\r")
	passes("order")

	for _, id := range []string{"fix", "functions"} {
		b.tabTo("#kinds-" + id + " textarea")
		b.retype(course.Exercise("kinds-" + id).Solution.Parts[0])
		passes(id)
		b.press(kb.Escape)
	}

	// act presses Enter on a control of a stage, and waits for what it did to have played.
	act := func(selector string) {
		const stage = `document.activeElement.contentDocument.getElementById("stage")`
		if !eval[bool](b, focused+`.matches(%q)`, selector) {
			b.tabTo(selector)
		}
		before := eval[string](b, stage+".dataset.frame")
		b.press("\r")
		b.until(stage+`.dataset.frame !== %q && !`+stage+`.matches(".following")`, before)
	}
	enter := func(id string) {
		b.tabTo("#kinds-" + id + " [data-skip]")
		b.until(`document.querySelector("#kinds-%s iframe").contentDocument.querySelector("#stage[data-frame]")`, id)
		eval[bool](b, `(s => (s.add(new Option("test", "200")), s.value = "200", true))(document.querySelector("#kinds-%s iframe").contentDocument.getElementById("speed"))`, id)
	}
	claimAndGrade := func(id string) {
		b.tabTo(worker("worker-2") + "select")
		b.press("c")
		act(worker("worker-2") + ".starter button")
		act(`.waits [data-act*='"60s"']`)
		act(`.waits [data-act*='"60s"']`)
		for !eval[bool](b, focused+`.matches("#grade")`) {
			b.do(chromedp.KeyEvent("\t", chromedp.KeyModifiers(kb.ModifierShift)))
		}
		b.press("\r")
		passes(id)
	}
	enter("console")
	claimAndGrade("console")

	enter("break")
	act(worker("worker-2") + ".starter button")
	for !eval[bool](b, focused+`.matches(%q)`, worker("worker-2")+`[data-act*='"run"']`) {
		b.do(chromedp.KeyEvent("\t", chromedp.KeyModifiers(kb.ModifierShift)))
	}
	act(worker("worker-2") + `[data-act*='"run"']`)
	act(worker("worker-2") + `[data-act*='"run"']`)
	act(worker("worker-2") + `[data-act*='"kill"']`)
	claimAndGrade("break")

	b.until(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
	b.study(base + "/flashcards")
	b.until(focused + `.matches("summary")`)
	b.press("\r")
	b.tabTo("[value=good]")
	b.press("\r")
	b.says("main", "The next comes back in 1 day")
}

func TestATermShowsItsMeaningAndAProgramIsSavedAsItIsTyped(t *testing.T) {
	page := serveKinds(t) + "/lessons/kinds"
	b := newTab(t, 1280, 720)
	b.study(page)
	b.tabTo(".term")
	b.says("#tip", "Widget: A thing with <b>tags</b> in it.")
	b.do(chromedp.Focus(chromedp.CSS("#kinds-functions textarea")))
	b.press("# mine\r")
	b.until(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
	b.study(page)
	b.says("#kinds-functions .underlay", "# mine def before")
}
