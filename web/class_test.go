package web_test

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"html"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web"
)

// class is a server with an instructor and one class.
type class struct {
	t          *testing.T
	config     web.Config
	base, link string // the link is the instructor's
	instructor *visitor
	path, code string
}

func serveCourse(t *testing.T, config web.Config) *class {
	links := make(chan string, 1)
	config.Library.Course, config.Ready = cmp.Or(config.Library.Course, kindsCourse()), func(link string) { links <- link }
	if config.Database == "" {
		config.Data = cmp.Or(config.Data, t.TempDir())
	}
	c := &class{t: t, config: config, base: serve(t, config)}
	c.link = <-links
	return c
}

func newClass(t *testing.T, config web.Config) *class {
	c := serveCourse(t, config)
	c.instructor = newVisitor(t, c.base)
	c.instructor.get(c.link)
	return c.another("Streams <b>101</b>")
}

// another makes a new class on the same server.
func (c class) another(name string) *class {
	page := c.instructor.post("/classes", "name", name)
	c.path, c.code = page.path, find(c.t, `class="code">([^<]+)`, page.body)
	return &c
}

func find(t testing.TB, pattern, text string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("nothing is like %s in %.3000s", pattern, tags.ReplaceAllString(text, " "))
	}
	return html.UnescapeString(match[1])
}

func (c *class) join(name string) *visitor {
	c.t.Helper()
	v := newVisitor(c.t, c.base)
	if r := v.post("/join", "code", c.code, "name", name); r.path != c.path+"/room" {
		c.t.Fatalf("%q could not join: %s", name, r.text())
	}
	return v
}

// atQuestion is where killed-worker asks who will hold order-1. The second of its three choices is right.
const atQuestion = "/scenarios/killed-worker?at=10"

func (c *class) present(address string) *client {
	c.t.Helper()
	c.instructor.expect(c.instructor.post(c.path+"/present", "address", address), http.StatusOK, "Present")
	return c.instructor.connect(c.path + "/present")
}

func (c *class) assign(due time.Time) string {
	return c.instructor.post(c.path+"/assignments", "title", "Неделя 1\"; x", "lesson", "kinds", "due_at", due.Format(time.RFC3339)).path
}

// sees waits for a region to have some text, in spite of its markup.
func (c *client) sees(region, text string) {
	c.t.Helper()
	shown := func() string { return response{body: c.regions[region]}.text() }
	for deadline := time.Now().Add(timeLimit); !strings.Contains(shown(), text); c.receive() {
		if time.Now().After(deadline) {
			c.t.Fatalf("%s never had %q, but %q", region, text, shown())
		}
	}
}

func (c *client) ballot() string { return find(c.t, `data-ballot="([^"]+)"`, c.regions["caption"]) }

func (c *client) vote(ballot string, choice int) string {
	c.t.Helper()
	return c.send(fmt.Sprintf(`{"op":"vote","ballot":%q,"choice":%d}`, ballot, choice)).Error
}

func TestAVoteIsHiddenLockedAndHeldAgain(t *testing.T) {
	c := newClass(t, web.Config{})
	presenter, room := c.present(atQuestion), c.path+"/room"
	a, b := c.join("A"), c.join("B")
	early, late, twin := a.connect(room), b.connect(room), a.connect(room)
	first := early.ballot()
	refuse := func(who *client, ballot string, choice int, want string) {
		t.Helper()
		if got := who.vote(ballot, choice); !strings.Contains(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
	hidden := func(secrets ...string) {
		t.Helper()
		for _, sent := range []string{early.all(), late.all(), b.connect(room).all(), b.get(room).body, presenter.all()} {
			for _, secret := range secrets {
				if strings.Contains(sent, secret) {
					t.Errorf("%q has been sent", secret)
				}
			}
		}
	}
	const tally, answer = `class="count"`, "Redis does not tie it"

	refuse(early, first, 3, "no such choice")
	refuse(early, first, -1, "no such choice")
	if err := early.vote(first, 0); err != "" {
		t.Fatal(err)
	}
	refuse(early, first, 1, "voted already")
	refuse(twin, first, 1, "voted already")
	presenter.sees("caption", "1 of 2 voted")
	if presenter.send(`{"op":"next"}`).Place.Frame != 10 {
		t.Error("playback went past the vote")
	}
	hidden(tally, answer)

	presenter.send(`{"op":"step"}`)
	late.sees("caption", "Vote closed")
	refuse(late, first, 1, "closed")
	presenter.send(`{"op":"back"}`)
	presenter.send(`{"op":"step"}`)
	refuse(late, first, 1, "closed")
	hidden(tally, answer)

	presenter.send(`{"op":"step"}`)
	late.sees("caption", "Nobody your vote 100% 1 vote")
	hidden(answer, "class="+path.Base(c.path))

	presenter.send(`{"op":"again"}`)
	early.sees("caption", "Vote again")
	late.sees("caption", "Vote again")
	refuse(late, first, 1, "closed")
	second := late.ballot()
	if err := early.vote(second, 1) + late.vote(second, 1); err != "" {
		t.Fatal(err)
	}
	hidden(tally, answer)
	if got := a.connect(room).receive().Votes; got[first] != 0 || got[second] != 1 || len(got) != 2 {
		t.Errorf("after a reload, the student's own votes are %v", got)
	}
	presenter.send(`{"op":"reveal"}`)
	early.sees("caption", "The answer: Still worker-1 your vote 100% 2 votes · was 0%")
	early.sees("caption", answer)
	refuse(early, second, 1, "closed")
	presenter.send(`{"op":"step"}`)
	early.sees("log", "is killed")

	// Presented anew, it has a new vote.
	c.present(atQuestion)
	early.sees("caption", "Vote worker-1")
	if err := early.vote(early.ballot(), 2); err != "" {
		t.Error(err)
	}
}

func TestABadRequestLeavesThePresentationWhereItWas(t *testing.T) {
	c := newClass(t, web.Config{})
	presenter := c.present("https://elsewhere.test/scenarios/killed-worker?at=9 ")
	for _, request := range []string{`{"op":"close"}`, `{"op":"act","step":{"kill":"nobody"}}`, `{"op":"vote"}`, `{"op":"grade"}`, `{"op":"offer"}`, `]`} {
		if u := presenter.send(request); u.Error == "" || u.Place.Frame != 9 {
			t.Errorf("%s: got %+v", request, u)
		}
	}
	for address, want := range map[string]string{"/course": "not a link to a run", "/scenarios/nope": "no scenario called", "/scenarios/pubsub-loss?run=" + killWorker1: "cannot be replayed"} {
		if r := c.instructor.post(c.path+"/present", "address", address); r.status < 400 || !strings.Contains(r.text(), want) {
			t.Errorf("%s: got %d %s", address, r.status, r.text())
		}
	}
	if u := presenter.send(`{"op":"step"}`); u.Place.Frame != 10 || !strings.Contains(presenter.regions["caption"], "Who will hold") {
		t.Errorf("the presentation is at %+v", u)
	}
}

func TestNamesAreTidiedOrRefusedWithNothingLost(t *testing.T) {
	c := newClass(t, web.Config{})
	c.join("Zoe\u0308  \u202eZ")
	v := newVisitor(t, c.base)
	for name, want := range map[string]string{
		"Zoë Z": "has that name", " \u200d": "is empty", "a\x00b": "cannot be shown", "\xff": "cannot be shown", strings.Repeat("é", 81): "has 81 characters",
	} {
		r := v.post("/join", "code", strings.ToLower(c.code), "name", name)
		if v.expect(r, http.StatusBadRequest, want); !strings.Contains(r.body, `value="`+name) {
			t.Errorf("the form has lost %q", name)
		}
	}
	r := c.instructor.post(c.path+"/assignments", "title", "Week 9", "due", "2027-01-05T09:30")
	if v.expect(r, http.StatusBadRequest, "at least one lesson"); !strings.Contains(r.body, `value="Week 9"`) || !strings.Contains(r.body, "2027-01-05T09:30") {
		t.Error("the form has lost its title or its date")
	}
	c.instructor.post(c.path+"/code", "joining", "closed")
	v.expect(v.post("/join", "code", c.code, "name", "Late"), http.StatusNotFound, "joining is closed")
}

func TestTheExportKeepsEveryNameAsText(t *testing.T) {
	c := newClass(t, web.Config{})
	plain := []string{"Zoë O'Neil", `Ann "Nan", Jr; III`, "李小龍", "محمد", "Дарья", "प्रिया", "می\u200cخواهم", "👩\u200d💻"}
	guarded := []string{"=1+1", "+1", "-2", "@SUM(A1)", "＝1+1", "007", "1/2", "TRUE", `"=1`, "'x", "<script>alert(1)</script>"}
	students := map[string]*visitor{}
	for _, name := range slices.Concat(plain, guarded) {
		students[name] = c.join(name)
	}
	students["李小龍"].attempt("kinds-predict", lessons.Answer{Parts: []string{"5"}})
	students["محمد"].attempt("kinds-predict", lessons.Answer{Parts: []string{" 5"}})
	students["محمد"].solve(kindsCourse(), "kinds-predict")
	open, past := c.assign(time.Now().Add(time.Hour)), c.assign(time.Now().Add(-time.Hour))

	grades := func(assignment string) map[string]string {
		r := c.instructor.get(assignment + "/grades.csv")
		text, hasMark := strings.CutPrefix(r.body, "\ufeff")
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if disposition := r.header.Get("Content-Disposition"); err != nil || !hasMark || !strings.HasSuffix(disposition, "%201%22%3B%20x.csv") {
			t.Fatalf("%v; the file is %q, sent as %s", err, r.body, disposition)
		}
		byName := map[string]string{}
		for _, row := range rows {
			byName[row[0]] = strings.Join(row[1:8], ",")
		}
		return byName
	}
	got, xp := grades(open), kindsCourse().Exercise("kinds-predict").XP
	for name := range students {
		if slices.Contains(guarded, name) {
			name = "'" + name
		}
		if got[name] == "" {
			t.Errorf("%q is not in %q", name, got)
		}
	}
	for got, want := range map[string]string{
		got["Name"]:          "Passed on time,Passed late,Exercises,XP,kinds-choice,kinds-sort,kinds-predict",
		got["李小龍"]:           "0,0,11,0,,,tried",
		got["محمد"]:          fmt.Sprintf("1,0,11,%d,,,passed", xp),
		grades(past)["محمد"]: fmt.Sprintf("0,1,11,%d,,,late", xp),
	} {
		if got != want {
			t.Errorf("want %s, got %s", want, got)
		}
	}
	book := c.instructor.get(open)
	if c.instructor.expect(book, http.StatusOK, "2 students "+kindsCourse().Exercise("kinds-predict").Title+" 5"); strings.Contains(book.body+c.instructor.get(c.path).body, "<script>alert") {
		t.Error("a name is markup")
	}
}

func TestEveryKindOfAttemptCanBeLookedAtAndProjected(t *testing.T) {
	c := newClass(t, web.Config{})
	student := c.join("A")
	follower := student.connect(c.path + "/room")
	for _, e := range kindsCourse().Exercises() {
		student.attempt(e.ID, e.Wrong)
		student.solve(kindsCourse(), e.ID)
	}
	seat := find(t, `href="([^"]+/exercises/)`, c.instructor.get(c.assign(time.Now())).body)
	for _, e := range kindsCourse().Exercises() {
		latest := c.instructor.get(seat + e.ID)
		first := c.instructor.get(find(t, `class="button lost" href="([^"]+)"`, latest.body))
		if !strings.Contains(latest.body, `class="result done"`) || !strings.Contains(first.body, `class="result lost"`) {
			t.Errorf("%s: the attempts are shown as\n%s\n%s", e.ID, first.text(), latest.text())
		}
		if slices.Contains([]string{"predict", "order", "fix", "console", "break"}, e.Kind) {
			shown := c.present(find(t, `id="replay"[^>]* href="([^"]+)"`, first.body)).regions["log"]
			for follower.regions["log"] != shown {
				follower.receive()
			}
		}
	}
}

func TestARecoveryLinkCarriesASeat(t *testing.T) {
	c := newClass(t, web.Config{})
	phone, laptop := c.join("A"), newVisitor(t, c.base)
	laptop.post(find(t, `id="recovery" readonly value="([^"]+)"`, phone.get("/progress").body))
	laptop.expect(laptop.get("/course"), http.StatusOK, "You are in this class as A")
	laptop.post(c.path + "/leave")
	phone.expect(phone.get(c.path+"/room"), http.StatusForbidden, "no longer in it")
}
