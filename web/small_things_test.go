package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/acklab/acklab/web"
)

func TestSearchFlashcardsAndProgressSayWhatIsSo(t *testing.T) {
	axe, course := axeSource(t), builtInCourse()
	base := serve(t, web.Config{Library: web.Library{Course: course}})
	b := newTab(t, 1280, 720)
	for query, want := range map[string]string{"$": "The ID $", ">": "Last-delivered ID", "pubsub": "Pub/Sub"} {
		b.study(base + "/search?q=" + url.QueryEscape(query))
		b.says(".hits", want)
	}
	b.study(base + "/search?q=stream")
	b.says(".lead", "These are the best 30")
	b.until(`parseInt(document.querySelector(".lead").innerText) > 30`)
	b.auditPart(axe, "main")

	// One lesson's cards are all rated, and another's are due.
	post := func(path, body string) {
		t.Helper()
		if !eval[bool](b, `fetch(%q, {method: "POST", body: %s}).then(r => r.ok)`, path, body) {
			t.Fatalf("%s refuses %s", path, body)
		}
	}
	post("/exercises/server-defaults/attempts", `'{"parts": ["3"]}'`)
	for _, term := range course.Lessons[0].Terms {
		post("/flashcards", `new URLSearchParams({rating: "good", term: "`+term.ID+`"})`)
	}
	b.study(base + "/flashcards?lesson=" + course.Lessons[0].Name)
	b.says(".lead", "cards of other lessons are due")
	b.auditPart(axe, "main")

	b.noisy = true // the browser logs the status of a refusal
	b.study(base + "/progress")
	const latin1 = `Uint8Array.from('{"format": "acklab-progress", "version": 1, "programs": [{"exercise": "caf\xe9"}]}', c => c.charCodeAt(0))`
	b.leave(`const files = new DataTransfer(), input = document.querySelector("[type=file]");
		files.items.add(new File([`+latin1+`], "progress.json")); input.files = files.files; input.form.submit()`, lessonReady)
	b.says("[role=alert]", "Nothing was imported. This file is not UTF-8")
	b.auditPart(axe, "main")
	b.reload(lessonReady)
	b.until(`location.pathname === "/progress" && !document.querySelector("[role=alert]")`)

	b.study(base + "/progress/import")
	b.click(".keeping summary")
	b.click(".danger")
	b.says("[role=status].result", "Your progress is deleted")
	b.auditPart(axe, "main")
}

func TestTheAddressOfAFormLeadsBackToItsPage(t *testing.T) {
	v := newVisitor(t, serveKinds(t))
	for _, address := range []string{"/progress/import", "/progress/delete", "/progress/leave"} {
		if r := v.get(address); r.status != http.StatusOK || r.path != "/progress" {
			t.Errorf("%s leads to %s, with %d", address, r.path, r.status)
		}
	}
	v.expect(v.get("/progress/nothing"), http.StatusNotFound, "no page at /progress/nothing")
}
