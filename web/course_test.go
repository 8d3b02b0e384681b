package web_test

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
	"github.com/acklab/acklab/web/internal/stage/player"
)

func loadCourse(files ...string) *lessons.Course {
	return lessons.Load(append(scenarios.All(), scenarios.Tasks()...), files...)
}

var (
	builtInCourse = sync.OnceValue(func() *lessons.Course { return loadCourse() })
	// kindsCourse has one lesson, with an exercise of each kind.
	kindsCourse = sync.OnceValue(func() *lessons.Course {
		return &lessons.Course{Lessons: []*lessons.Lesson{loadCourse("../lessons/testdata/kinds.md").Lesson("kinds")}}
	})
)

func serveKinds(t *testing.T) string {
	return serve(t, web.Config{Library: web.Library{Course: kindsCourse()}, Data: t.TempDir()})
}

// visitor is a browser without the browser: it has a cookie, and follows redirects.
type visitor struct {
	t    testing.TB
	base string
	http http.Client
}

func newVisitor(t testing.TB, base string) *visitor {
	v := &visitor{t: t, base: base}
	v.http.Jar, _ = cookiejar.New(nil)
	v.get("/course")
	return v
}

type response struct {
	status     int
	path, body string
	header     http.Header
}

var tags = regexp.MustCompile(`<[^>]*>`)

// text is the body without its tags.
func (r response) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(r.body, " "))), " ")
}

func (v *visitor) send(method, path, body string, header ...string) response {
	v.t.Helper()
	req, err := http.NewRequestWithContext(v.t.Context(), method, v.base+strings.TrimPrefix(path, v.base), strings.NewReader(body))
	if err != nil {
		v.t.Fatal(err)
	}
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	got, err := v.http.Do(req)
	if err != nil {
		v.t.Fatal(err)
	}
	defer got.Body.Close()
	data, _ := io.ReadAll(got.Body)
	return response{got.StatusCode, got.Request.URL.Path, string(data), got.Header}
}

func (v *visitor) get(path string) response { return v.send("GET", path, "") }

// post sends a form, given its names and values.
func (v *visitor) post(path string, fields ...string) response {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return v.send("POST", path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func (v *visitor) expect(r response, status int, text string) {
	v.t.Helper()
	if r.status != status || !strings.Contains(r.text(), text) {
		v.t.Errorf("%s: want %d with %q, got %d: %.1500s", r.path, status, text, r.status, r.text())
	}
}

func (v *visitor) setCookie(name, value string) {
	at, _ := url.Parse(v.base)
	v.http.Jar.SetCookies(at, []*http.Cookie{{Name: name, Value: value}})
}

func (v *visitor) dial(page string) (*websocket.Conn, int) {
	at, _ := url.Parse(v.base)
	header := http.Header{}
	for _, cookie := range v.http.Jar.Cookies(at) {
		header.Add("Cookie", cookie.String())
	}
	path, query, _ := strings.Cut(page, "?")
	return dial(v.base+path+"/socket?"+query, header)
}

func (v *visitor) connect(page string) *client {
	v.t.Helper()
	conn, status := v.dial(page)
	return connected(v.t, page, conn, status)
}

type graded struct {
	Passed bool
	Earned int
	Error  string
}

func (v *visitor) attempt(id string, answer any) (g graded) {
	v.t.Helper()
	body, _ := json.Marshal(answer)
	if r := v.send("POST", "/exercises/"+id+"/attempts", string(body)); json.Unmarshal([]byte(r.body), &g) != nil {
		v.t.Errorf("%s: got %d %s", id, r.status, r.body)
	}
	return g
}

func (v *visitor) solve(course *lessons.Course, id string) {
	v.t.Helper()
	if g := v.attempt(id, course.Exercise(id).Solution); !g.Passed || g.Error != "" {
		v.t.Errorf("the solution of %s got %+v", id, g)
	}
}

func (v *visitor) xp() int {
	v.t.Helper()
	n, _ := strconv.Atoi(regexp.MustCompile(`(\d+) XP`).FindStringSubmatch(v.get("/course").text())[1])
	return n
}

// stagePath is the address of an exercise's stage, after some actions.
func stagePath(e *lessons.Exercise, actions []stage.Action) string {
	return "/scenarios/" + e.Form.Scenario.Name + "/exercises/" + e.Form.OnStage.ID + "?" + player.Link{Scenario: e.Form.Scenario, Actions: actions, Frame: theEnd}.Query().Encode()
}

const theEnd = 1 << 30

// letters is text as it would be found on a page, whatever its markup.
func letters(text string) string {
	return regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN]`).ReplaceAllString(text, "")
}

func TestNoLessonHasAnAnswerBeforeTheAttempt(t *testing.T) {
	testenv.Long(t)
	course := builtInCourse()
	v := newVisitor(t, serve(t, web.Config{Library: web.Library{Course: course}}))
	for _, l := range course.Lessons {
		lesson := v.get("/lessons/" + l.Name).body
		for _, e := range l.Exercises {
			card := regexp.MustCompile(`(?s)<section id="` + e.ID + `".*?</section>`).FindString(lesson)
			if card == "" {
				t.Fatalf("%s is not on its page", e.ID)
			}
			sent := card + v.get("/exercises/"+e.ID).body
			if e.Form.OnStage != nil {
				sent += v.get(stagePath(e, nil)).body + v.connect(stagePath(e, nil)).all()
			}
			secrets := append([]string{e.Why}, e.Hints...)
			if e.Kind == "fix" || e.Kind == "functions" {
				secrets = append(secrets, e.Solution.Parts[0])
			}
			shown := letters(response{body: sent}.text())
			for _, secret := range secrets {
				// A short hint may be no more than a command that the board shows.
				if len(secret) > 30 && strings.Contains(shown, letters(secret)) {
					t.Errorf("%s gives away %q", e.ID, secret)
				}
			}
			if regexp.MustCompile(`checked|data-correct|class="why|<input[^>]*(blank|part" value)[^>]*value="[^"]`).MatchString(card) {
				t.Errorf("the form of %s is filled in: %s", e.ID, card)
			}
		}
	}
}

func TestAnAttemptUnlocksOnlyWhatItHasEarned(t *testing.T) {
	base := serveKinds(t)
	v, other := newVisitor(t, base), newVisitor(t, base)
	secrets := []string{"Redis does not notice", "It changes hands", "It is owed", "Only commands do", "There are two", "(integer) 27"}
	found := func(text string) []string {
		return slices.DeleteFunc(slices.Clone(secrets), func(s string) bool { return !strings.Contains(text, s) })
	}
	for _, c := range []struct {
		got  response
		want []string
	}{
		{v.get("/lessons/kinds"), nil},
		{v.get("/search?q=notice"), nil},
		{v.send("POST", "/exercises/kinds-choice/attempts", `{"parts":[]}`), nil},
		{v.send("POST", "/exercises/kinds-choice/attempts", `{"parts":["A lost connection"]}`), secrets[:1]},
		{v.get("/exercises/kinds-choice/hints/1"), secrets[4:5]},
		{v.send("POST", "/exercises/kinds-choice/attempts", `{"parts":["XACK","XCLAIM"]}`), []string{secrets[1], secrets[3]}},
		{v.get("/lessons/kinds"), secrets[3:4]},
		{other.get("/lessons/kinds"), nil},
	} {
		if got := found(c.got.body); !slices.Equal(got, c.want) {
			t.Errorf("%s has %q, and should have %q", c.got.path, got, c.want)
		}
	}
}

func TestAForgedOrRepeatedRequestEarnsNothing(t *testing.T) {
	base, course := serveKinds(t), kindsCourse()
	v := newVisitor(t, base)
	rescue := course.Exercise("kinds-console")
	cheat := []stage.Action{{At: theEnd, Step: map[string]string{"as": "worker-2", "work": "order-1"}}}
	for id, answer := range map[string]any{
		"kinds-predict": map[string]any{"parts": []string{"5"}, "passed": true, "xp": 1000, "earned": 1000},
		"kinds-choice":  lessons.Answer{Parts: course.Exercise("kinds-choice").Form.Options},
		"kinds-sort":    lessons.Answer{},
		"kinds-order":   course.Exercise("kinds-fix").Solution,
		"kinds-break":   rescue.Solution,
		"kinds-console": lessons.Answer{Actions: cheat},
		"no-such":       rescue.Solution,
	} {
		if got := v.attempt(id, answer); got.Passed || got.Earned != 0 {
			t.Errorf("%s: got %+v", id, got)
		}
	}
	const right = `{"parts":["27"]}`
	v.expect(v.send("POST", "/exercises/kinds-predict/attempts", right, "Sec-Fetch-Site", "cross-site"), http.StatusForbidden, "")
	if status, text := fetch(t, "POST", base+"/exercises/kinds-predict/attempts", right); status != http.StatusBadRequest || !strings.Contains(text, "allow cookies") {
		t.Errorf("with no cookie, got %d %s", status, text)
	}
	// Rewound to before its actions, a run has not reached the goal.
	stage := v.connect(stagePath(rescue, rescue.Solution.Actions))
	stage.send(`{"op":"seek","frame":0}`)
	stage.send(`{"op":"grade"}`)
	if got := v.xp(); got != 0 {
		t.Fatalf("forgeries earned %d XP", got)
	}

	var earned [12]int
	var all sync.WaitGroup
	for i := range earned {
		all.Go(func() {
			earned[i] = v.attempt("kinds-predict", lessons.Answer{Parts: []string{"27" + strings.Repeat(" ", i%3)}}).Earned
		})
	}
	all.Wait()
	stage = v.connect(stagePath(rescue, rescue.Solution.Actions))
	stage.send(`{"op":"grade"}`)
	stage.send(`{"op":"grade"}`)
	if slices.Sort(earned[:]); earned[10] != 0 || earned[11] != 20 || v.xp() != 30 {
		t.Errorf("repeats earned %v, and %d XP in all", earned, v.xp())
	}
}

func TestCodeWithBlanksIsInColourAndKeepsItsSpacing(t *testing.T) {
	page := newVisitor(t, serveKinds(t)).get("/lessons/kinds").body
	want := regexp.MustCompile(`&amp;redis.XAddArgs{Stream: </span><span class="literal">&#34;orders&#34;</span><span class="">, <input [^>]*"Blank 1"[^>]*>: </span>`)
	if !want.MatchString(page) {
		_, rest, _ := strings.Cut(page, "XAddArgs")
		t.Errorf("got %.500s", rest)
	}
}

func TestSearchAndTheGlossary(t *testing.T) {
	v := newVisitor(t, serveKinds(t))
	v.expect(v.get("/glossary"), http.StatusOK, "Widget A thing with <b>tags</b> in it.")
	v.expect(v.get("/search?q=WIDG+thing"), http.StatusOK, "1 place has “WIDG thing”. Widget Glossary")
	v.expect(v.get("/search?q=subscribe"), http.StatusOK, "Blocks Lesson 1: Every kind")
	v.expect(v.get("/search?q=<script>zzz"), http.StatusOK, "Nothing in the course has all of “<script>zzz”")
	v.expect(v.get("/lessons/kinds"), http.StatusOK, "<script>alert(1)</script>")
	v.expect(v.get("/lessons/none"), http.StatusNotFound, `There is no lesson called "none"`)
}

func TestFlashcardsComeBackAtGrowingIntervals(t *testing.T) {
	v := newVisitor(t, serveKinds(t))
	v.expect(v.get("/flashcards"), http.StatusOK, "No card of the lessons that you have begun is due")
	v.solve(kindsCourse(), "kinds-sort")
	v.expect(v.get("/flashcards"), http.StatusOK, "I forgot back in 10 min I knew it back in 1 day Too easy back in 3 days")
	v.expect(v.post("/flashcards", "term", "kinds-term", "rating", "great"), http.StatusBadRequest, "A rating is one of")
	for range 2 {
		v.expect(v.post("/flashcards", "term", "kinds-term", "rating", "good"), http.StatusOK, "The next comes back in 1 day")
	}
}

func TestOneLessonsFlashcardsLeadOnToTheOthers(t *testing.T) {
	course := builtInCourse()
	v, first, second := newVisitor(t, serve(t, web.Config{Library: web.Library{Course: course}})), course.Lessons[0], course.Lessons[1]
	v.solve(course, second.Exercises[0].ID)
	for _, term := range first.Terms {
		v.post("/flashcards", "term", term.ID, "rating", "good")
	}
	v.expect(v.get("/flashcards?lesson="+first.Name), http.StatusOK, "That is all for lesson 1. "+strconv.Itoa(len(second.Terms))+" cards of other lessons are due")
	v.expect(v.get("/search?q=the"), http.StatusOK, "These are the best 30")
}
