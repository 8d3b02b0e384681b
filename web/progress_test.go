package web_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/acklab/acklab/web"
)

func (v *visitor) upload(text string) response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "acklab-progress.json")
	_, _ = file.Write([]byte(text))
	form.Close()
	return v.send("POST", "/progress/import", body.String(), "Content-Type", form.FormDataContentType())
}

func (v *visitor) recoveryLink() string {
	return regexp.MustCompile(`/recover/\w+`).FindString(v.get("/progress").body)
}

// student has passed two exercises for 30 XP, failed one, saved a program and rated a card.
func student(t *testing.T, base string) *visitor {
	v, course := newVisitor(t, base), kindsCourse()
	v.solve(course, "kinds-predict")
	v.solve(course, "kinds-console")
	v.attempt("kinds-fix", course.Exercise("kinds-fix").Wrong)
	v.send("PUT", "/exercises/kinds-functions/program", `{"parts":["# </textarea> mine"]}`)
	v.post("/flashcards", "term", "kinds-term", "rating", "easy")
	return v
}

func (v *visitor) mustBeTheStudent() {
	v.t.Helper()
	v.expect(v.get("/progress"), http.StatusOK, "2 of 11 exercises passed, and 30 XP")
	v.expect(v.get("/lessons/kinds"), http.StatusOK, "# </textarea> mine")
	v.expect(v.get("/flashcards"), http.StatusOK, "comes back in 3 days")
}

func TestProgressOutlivesTheServer(t *testing.T) {
	config := web.Config{Library: web.Library{Course: kindsCourse()}, Data: t.TempDir()}
	base, stop := serveAt(t, "127.0.0.1:0", config)
	v := student(t, base)
	stop()
	v.base = serve(t, config)
	v.mustBeTheStudent()
	if got := v.get("/course").body; !strings.Contains(got, `href="/lessons/kinds#kinds-choice"`) {
		t.Errorf("the map does not lead to the first exercise that is left: %s", got)
	}
}

func TestAnImportIsGradedAgain(t *testing.T) {
	file := student(t, serveKinds(t)).get("/progress/export").body
	base := serveKinds(t)

	honest := newVisitor(t, base)
	honest.expect(honest.upload("\ufeff"+strings.ReplaceAll(file, "\n", "\r\n")), http.StatusOK, "Imported 3 answers, 1 program and 1 flashcard, for 30 XP more.")
	honest.expect(honest.upload(file), http.StatusOK, "for 0 XP more")
	honest.mustBeTheStudent()

	forger := newVisitor(t, base)
	forged := strings.NewReplacer(`"passed": false`, `"passed": true, "xp": 999`, `"27"`, `"5"`, `"kinds-console"`, `"gone"`).Replace(file)
	forger.expect(forger.upload(forged), http.StatusOK, "Imported 3 answers, 1 program and 1 flashcard, for 0 XP more. "+
		"The file calls these passed, but they do not pass here. They are kept as attempts. About five : 1 answer "+kindsCourse().Exercise("kinds-fix").Title+" : 1 answer This course has no exercise called “gone”.")

	for text, want := range map[string]string{
		"":                 "not a file that acklab exported",
		"name,xp\nme,1000": "not a file that acklab exported",
		strings.Replace(file, "mine", "caf\xe9", 1): "not UTF-8",
		`{"cards": [],}`:   "at byte 14",
		file[:len(file)/2]: "cut short",
		strings.Replace(file, `"version": 1`, `"version": 2`, 1): "from a newer acklab",
		strings.Replace(file, `"step": 2`, `"step": "two"`, 1):   "damaged",
	} {
		forger.expect(forger.upload(text), http.StatusBadRequest, want)
	}
	if got := forger.xp(); got != 0 {
		t.Errorf("the forger has %d XP", got)
	}
}

func TestARecoveryLinkCarriesProgressUntilItIsDeleted(t *testing.T) {
	base := serveKinds(t)
	laptop, phone := student(t, base), newVisitor(t, base)
	link := laptop.recoveryLink()
	phone.expect(phone.get(link), http.StatusOK, "This link holds 2 of 11 exercises passed")
	phone.expect(phone.post(link[:len(link)-1]), http.StatusNotFound, "no progress at this link")
	if got := phone.xp(); got != 0 {
		t.Errorf("looking at the link gave %d XP", got)
	}
	phone.solve(kindsCourse(), "kinds-sort")
	phone.post(link)
	phone.solve(kindsCourse(), "kinds-choice")
	if a, b := laptop.xp(), phone.xp(); a != 50 || b != 50 {
		t.Errorf("the browsers have %d and %d XP", a, b)
	}

	bystander := student(t, base)
	laptop.expect(laptop.post("/progress/delete"), http.StatusOK, "0 of 11 exercises passed")
	laptop.solve(kindsCourse(), "kinds-sort")
	phone.expect(phone.get(link), http.StatusNotFound, "no progress at this link")
	if got := phone.get("/progress/export").body; strings.Contains(got, "kinds") {
		t.Errorf("after the deletion there is %s", got)
	}
	bystander.mustBeTheStudent()
}
