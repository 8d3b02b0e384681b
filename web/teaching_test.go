package web_test

import (
	"testing"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web"
)

func TestAWrongBlankOrPredictionTeaches(t *testing.T) {
	axe, course := axeSource(t), builtInCourse()
	base := serve(t, web.Config{Library: web.Library{Course: course}})
	b := newTab(t, 1280, 720)
	try := func(id, want string, parts ...string) {
		t.Helper()
		e := course.Exercise(id)
		if !eval[bool](b, `Boolean(document.getElementById(%q))`, id) {
			b.study(base + "/lessons/" + e.Lesson.Name)
		}
		b.until(`!document.querySelector("[aria-busy=true]")`)
		b.answer(e, lessons.Answer{Parts: parts})
		b.says("#"+id+" .result", want)
	}
	try("streams-outage-window", "The reply lacks 9000-1 order order-4", "6000-0", "9000-0")
	b.says("#streams-outage-window .result", "That stops at the first entry of the last millisecond")
	b.says("#streams-outage-window .result .terminal", "XADD orders 9000-1")
	b.auditPart(axe, "#streams-outage-window")
	try("worker-read-args", "counts nanoseconds", `">"`, "2000", "redis.Nil")
	try("worker-read-args", "+10 XP", `">"`, "time.Duration(2) * time.Second", "redis.Nil")
	try("server-defaults", "+10 XP", "Three.")
}

func TestAWorkerThatStandsStillSaysWhy(t *testing.T) {
	axe, base := axeSource(t), serve(t, web.Config{})
	b := open(t, base+"/scenarios/pubsub-loss/exercises/say-it-again")
	b.hurry()
	b.start("mailer", "")
	b.says(".standstill", "mailer has started, but has sent nothing yet, so it has not subscribed")
	b.says(worker("mailer")+".state", "starting")
	b.command("PUBLISH orders order-2")
	b.wait("1s")
	b.says(".standstill", "reached nobody")
	b.command("PUBLISH orders order-2")
	b.click("#grade")
	b.says(".standstill", "mailer has more to do")
	b.wait("1s")
	b.click("#grade")
	b.says(".grade", "Passed")

	b.visit(base + "/scenarios/oncall-restart-loop/exercises/repair")
	b.hurry()
	b.command("XGROUP CREATE orders workers $")
	b.wait("10s")
	b.command("XGROUP SETID orders workers 0")
	b.says(".standstill", "wakes no reader. Restart it")
	for _, hint := range []string{"Hint 1", "Hint 2", "If you have made the group already"} {
		b.click("#hint")
		b.says("#caption", hint)
	}
	b.auditPart(axe, "#caption")
	b.start("mailer", "")
	b.wait("10s")
	b.click("#grade")
	b.says(".grade", "Passed")
}
