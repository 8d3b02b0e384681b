package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web"
)

// Who may use each route. A new route fails the test until it is listed.
var (
	forAnyone = []string{
		"GET /static/{file...}", "GET /healthz", "GET /metrics", "GET /{$}", "GET /teach", "GET /test", "GET /", "GET /scenarios",
		"GET /scenarios/{scenario}", "GET /scenarios/{scenario}/socket", "GET /scenarios/{scenario}/live",
		"GET /scenarios/{scenario}/exercises/{exercise}", "GET /scenarios/{scenario}/exercises/{exercise}/socket", "GET /scenarios/{scenario}/exercises/{exercise}/live",
		"GET /scenarios/{scenario}/explore", "POST /scenarios/{scenario}/explore", "POST /scenarios/{scenario}/project",
		"GET /scenarios/{scenario}/listing", "POST /editor/colours", "POST /editor/format", "GET /editor/completions",
		"POST /playground", "POST /scenarios/{scenario}/live", "POST /scenarios/{scenario}/exercises/{exercise}/live",
		"GET /playground", "GET /sandboxes/{id}", "GET /sandboxes/{id}/socket", "GET /sandboxes/{id}/scenario.yaml", "POST /api/sandboxes", "GET /api/commands",
		"GET /course", "GET /lessons/{lesson}", "GET /glossary", "GET /search", "GET /api/edition", "GET /flashcards", "POST /flashcards",
		"GET /exercises/{exercise}", "GET /exercises/{exercise}/hints/{count}", "POST /exercises/{exercise}/attempts", "PUT /exercises/{exercise}/program",
		"GET /progress", "GET /progress/export", "POST /progress/import", "GET /recover/{secret}", "POST /recover/{secret}",
		"GET /join", "GET /join/{code}", "POST /join", "POST /progress/leave", "POST /progress/delete",
	}
	forStudents = []string{"GET /classes/{class}/room", "GET /classes/{class}/room/socket", "POST /classes/{class}/leave"}
	// Those that delete come last, so that the instructor can use them all in this order.
	forTheInstructor = []string{
		"GET /classes", "POST /classes", "GET /classes/{class}", "POST /classes/{class}/code",
		"GET /classes/{class}/present", "GET /classes/{class}/present/socket", "POST /classes/{class}/present",
		"GET /classes/{class}/assignments/new", "POST /classes/{class}/assignments",
		"GET /classes/{class}/assignments/{assignment}", "GET /classes/{class}/assignments/{assignment}/grid",
		"GET /classes/{class}/assignments/{assignment}/grades.csv", "GET /classes/{class}/assignments/{assignment}/edit",
		"GET /classes/{class}/students/{seat}/exercises/{exercise}", "POST /classes/{class}/assignments/{assignment}",
		"POST /classes/{class}/students/{seat}/link", "POST /classes/{class}/students/{seat}/remove", "POST /classes/{class}/assignments/{assignment}/delete",
		"POST /classes/{class}/delete", "POST /instructor/leave",
	}
)

func TestEveryRouteAdmitsOnlyThoseItIsFor(t *testing.T) {
	const withTheSecret = "GET /instructor/{secret}"
	listed := slices.Concat(forAnyone, forStudents, forTheInstructor, []string{withTheSecret})
	if want, got := slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(web.Patterns())); !slices.Equal(want, got) {
		t.Fatalf("the test lists\n%q\nand the server has\n%q", want, got)
	}

	c := newClass(t, web.Config{})
	const name, work = "Private Name", "private-answer"
	c.join(name).attempt("kinds-predict", lessons.Answer{Parts: []string{work}})
	assignment := c.assign(time.Now())
	seat := find(t, `/students/(\w+)/exercises`, c.instructor.get(assignment).body)
	fill := strings.NewReplacer(
		"/classes/{class}/assignments/{assignment}", assignment, "/classes/{class}", c.path, "{seat}", seat, "{secret}", seat, "{$}", "", "{file...}", "icon.svg",
		"{scenario}/exercises/{exercise}", "killed-worker/exercises/rescue", "{scenario}", "killed-worker", "{exercise}", "kinds-predict", "{lesson}", "kinds",
	)
	try := func(v *visitor, pattern string) int {
		method, path, _ := strings.Cut(fill.Replace(pattern), " ")
		if page, isSocket := strings.CutSuffix(path, "/socket"); isSocket {
			conn, status := v.dial(page)
			if conn != nil {
				conn.Close()
			}
			return status
		}
		r := v.send(method, path, "name=New&title=New&lesson=kinds&due=2030-01-01T00:00&address=/scenarios/lag", "Content-Type", "application/x-www-form-urlencoded")
		if v != c.instructor && (strings.Contains(r.body, name) || strings.Contains(r.body, work)) {
			t.Errorf("%s shows another student's name or work", pattern)
		}
		return r.status
	}
	state := func() string {
		return c.instructor.get("/classes").body + c.instructor.get(c.path).body + c.instructor.get(assignment).body + c.instructor.get(c.path+"/present").body
	}
	check := func(who string, v *visitor, patterns []string, refused bool) {
		for _, pattern := range patterns {
			if status := try(v, pattern); (status == http.StatusForbidden) != refused || v == c.instructor && status >= 400 {
				t.Errorf("%s gets %d from %s", who, status, pattern)
			}
		}
	}

	classmate, outsider, stranger, forger := c.join("Classmate"), c.another("Queues").join("Outsider"), newVisitor(t, c.base), newVisitor(t, c.base)
	forger.setCookie("acklab-instructor", strings.Repeat("a", 26))
	before := state()
	for who, v := range map[string]*visitor{"a classmate": classmate, "a student of another class": outsider, "a stranger": stranger, "a forger": forger} {
		check(who, v, append(forTheInstructor, withTheSecret), true)
		if v != classmate {
			check(who, v, forStudents, true)
		}
	}
	if state() != before {
		t.Error("a request that was refused changed something")
	}
	check("a classmate", classmate, slices.Concat(forStudents, forAnyone), false)
	check("the instructor", c.instructor, forTheInstructor, false)
	c.instructor.expect(c.instructor.get("/classes"), http.StatusForbidden, "Only the instructor")
}

// everyOp has a request of each kind that any socket takes.
var everyOp = []string{
	`{"op":"next"}`, `{"op":"step"}`, `{"op":"back"}`, `{"op":"seek","frame":3}`, `{"op":"act","step":{"kill":"worker-1"}}`, `{"op":"undo"}`,
	`{"op":"view","view":{"diagram":true}}`, `{"op":"answer","choice":1}`, `{"op":"hint"}`, `{"op":"grade"}`, `{"op":"pause"}`, `{"op":"resume"}`,
	`{"op":"close"}`, `{"op":"show"}`, `{"op":"again"}`, `{"op":"reveal"}`, `{"op":"vote"}`, `{"op":"offer"}`, `{}`, `nonsense`,
}

func TestNoSocketLetsAStudentDriveTheRoom(t *testing.T) {
	c := newClass(t, web.Config{})
	c.present(atQuestion)
	student, fork := c.join("A"), atQuestion+"&class="+strings.TrimPrefix(c.path, "/classes/")
	follower := student.connect(c.path + "/room")
	before := follower.all()
	others := []*client{student.connect(fork), student.connect(student.get("/playground").path)}
	for _, request := range everyOp {
		if u := follower.send(request); u.Error == "" || u.Regions != nil {
			t.Errorf("a follower's %s got %+v", request, u)
		}
		for _, own := range others {
			own.send(request)
		}
		if student.connect(c.path+"/room").all() != before {
			t.Fatalf("%s moved the room", request)
		}
	}
	c.instructor.expect(c.instructor.get(c.path+"/present"), http.StatusOK, "A student’s run A")
	if u := newVisitor(t, c.base).connect(fork).send(`{"op":"offer"}`); !strings.Contains(u.Error, "not a student") {
		t.Errorf("a stranger's offer got %+v", u)
	}
	c.instructor.post(find(t, `action="([^"]+/remove)"`, c.instructor.get(c.path).body))
	follower.endsWith("no longer in it")
}

func TestANewLinkShutsOutTheOldOneAtOnce(t *testing.T) {
	c := newClass(t, web.Config{})
	presenter := c.present(atQuestion)
	link, err := web.NewInstructorLink(t.Context(), c.config)
	if err != nil {
		t.Fatal(err)
	}
	_ = presenter.conn.WriteJSON(map[string]string{"op": "reveal"}) // the server may have closed it already
	for u := presenter.receive(); !strings.Contains(u.Error, "only the instructor"); {
		u = presenter.receive()
	}
	c.instructor.expect(c.instructor.get(c.path), http.StatusForbidden, "acklab instructor-link")
	c.instructor.expect(c.instructor.get(c.link), http.StatusForbidden, "cut short, or replaced")
	c.instructor.expect(c.instructor.get(link), http.StatusOK, "Streams <b>101</b>")
	c.instructor.expect(c.instructor.get(c.path+"/present"), http.StatusOK, "Close the vote")
}

func TestGuessingCodesIsSlowedAndOthersStillJoin(t *testing.T) {
	c := newClass(t, web.Config{})
	guesser, guesses := newVisitor(t, c.base), 0
	for ; guesses < 50; guesses++ {
		if guesser.get(fmt.Sprint("/join/WRONG", guesses)).status != http.StatusNotFound {
			break
		}
	}
	if guesses < 5 || guesses == 50 {
		t.Errorf("%d guesses were answered", guesses)
	}
	guesser.expect(guesser.post("/join", "code", c.code, "name", "Lucky"), http.StatusTooManyRequests, "wrong codes; wait")
	c.join("From the same address")
}
