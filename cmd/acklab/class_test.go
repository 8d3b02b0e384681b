package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/sim/testenv"
)

// person is a browser's cookies, which are good at every replica.
type person struct {
	t       testing.TB
	cookies string
}

func newPerson(t testing.TB) person { return person{t, "acklab=" + strings.ToLower(rand.Text())} }

func newInstructor(t testing.TB, link string) person {
	p := newPerson(t)
	p.cookies += "; acklab-instructor=" + path.Base(link)
	return p
}

// send returns where a request leads, and what is there.
func (p person) send(method, address, body string) (next, text string) {
	p.t.Helper()
	req, _ := http.NewRequestWithContext(p.t.Context(), method, address, strings.NewReader(body))
	req.Header = http.Header{"Cookie": {p.cookies}, "Content-Type": {"application/x-www-form-urlencoded"}}
	// A redirect is followed here, since the client would give it the cookies that the server has set.
	response, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		p.t.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		p.t.Fatalf("%s %s: %s\n%s", method, address, response.Status, data)
	}
	return response.Header.Get("Location"), string(data)
}

func (p person) get(address string) string {
	p.t.Helper()
	_, text := p.send("GET", address, "")
	return text
}

func (p person) post(address, form string) (next string) {
	p.t.Helper()
	next, _ = p.send("POST", address, form)
	return next
}

func (p person) dial(page string) *websocket.Conn {
	p.t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(page, "http")+"/socket", http.Header{"Cookie": {p.cookies}})
	if err != nil {
		p.t.Fatal(page, ": ", err)
	}
	response.Body.Close()
	p.t.Cleanup(func() { conn.Close() })
	return conn
}

func match(t testing.TB, pattern, text string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("nothing is like %s in %.2000s", pattern, text)
	}
	return found[1]
}

// openClass makes a class that is shown a run, and has some students join it.
func openClass(instructor person, address, run string, size int) (class string, students []person) {
	class = instructor.post(address+"/classes", "name=Streams")
	instructor.post(address+class+"/present", "address="+url.QueryEscape(run))
	code := match(instructor.t, `class="code">([^<]+)`, instructor.get(address+class))
	for n := range size {
		students = append(students, newPerson(instructor.t))
		students[n].post(address+"/join", fmt.Sprintf("code=%s&name=Student+%d", code, n))
	}
	return class, students
}

// await reads until a message has some text, and returns it.
func await(t testing.TB, conn *websocket.Conn, text string) string {
	t.Helper()
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute)) // a failure shows in the read
	for {
		_, message, err := conn.ReadMessage()
		if err != nil {
			t.Fatalf("no message had %q: %v", text, err)
		}
		if strings.Contains(string(message), text) {
			return string(message)
		}
	}
}

func TestTheInstructorsLinkIsPrintedOnceAndCanBeReplaced(t *testing.T) {
	testenv.Long(t)
	data := "--data=" + t.TempDir()
	server := launch(t, "acklab", data)
	first := server.nextAddress(t)
	if !strings.HasPrefix(first, server.address+"/instructor/") || !strings.Contains(newInstructor(t, first).get(server.address+"/classes"), "Your classes") {
		t.Errorf("the link is %s", first)
	}
	second := match(t, `(https://lab.test/instructor/\w+)\n`, succeed(t, ".", "acklab", "instructor-link", data, "--public-url=https://lab.test/"))
	server.kill()
	server = launch(t, "acklab", data)
	newInstructor(t, second).get(server.address + "/classes")
	if status, _, _ := request('a', "GET", server.address+"/instructor/"+path.Base(first), ""); status != http.StatusForbidden {
		t.Errorf("the old link gets %d", status)
	}
	_ = server.Process.Kill() // so that its output ends
	for server.lines.Scan() {
		if strings.Contains(server.lines.Text(), "/instructor/") {
			t.Error("a second start printed a link")
		}
	}
	server.kill()
}

func TestKillingAReplicaLosesNothingThatWasConfirmed(t *testing.T) {
	testenv.Long(t)
	db := "--db=" + testenv.Postgres(t)
	doomed := launch(t, "acklab", db, everyKind)
	instructor := newInstructor(t, doomed.nextAddress(t))
	survivor := launch(t, "acklab", db, everyKind).address
	const size = 40
	class, students := openClass(instructor, doomed.address, "/scenarios/killed-worker?at=9", size)

	// One student follows, at the survivor, a presenter who is at the other replica.
	far, presenter := students[0].dial(survivor+class+"/room"), instructor.dial(doomed.address+class+"/present")
	await(t, far, `"frame":9`)
	_ = presenter.WriteJSON(map[string]string{"op": "step"}) // a failure shows in the next line
	ballot := match(t, `data-ballot=\\"([\w-]+)`, await(t, far, "data-ballot"))
	vote := func(conn *websocket.Conn, n int) (answer struct{ Op, Error string }) {
		for err := conn.WriteJSON(map[string]any{"op": "vote", "ballot": ballot, "choice": n % 2}); err == nil && answer.Op == ""; {
			err = conn.ReadJSON(&answer)
		}
		return answer
	}

	// Each of the others answers an exercise and votes, and the replica is killed in the midst of that.
	voted, graded, confirmations := make([]bool, size), make([]bool, size), make(chan bool, size)
	var all sync.WaitGroup
	conns := make([]*websocket.Conn, size)
	for n, s := range students {
		conns[n] = s.dial(doomed.address + class + "/room")
	}
	for n, s := range students {
		all.Go(func() {
			req, _ := http.NewRequest("POST", doomed.address+"/exercises/kinds-predict/attempts", strings.NewReader(`{"parts":["27"]}`))
			req.Header.Set("Cookie", s.cookies)
			if response, err := http.DefaultClient.Do(req); err == nil {
				var verdict struct{ Earned int }
				graded[n] = json.NewDecoder(response.Body).Decode(&verdict) == nil && verdict.Earned > 0
				response.Body.Close()
			}
			answer := vote(conns[n], n)
			voted[n] = answer.Op != "" && answer.Error == ""
			confirmations <- voted[n]
		})
	}
	for range size / 4 {
		if !<-confirmations {
			t.Error("a vote was refused before the kill")
		}
	}
	doomed.kill()
	all.Wait()

	for n, s := range students {
		if graded[n] && !strings.Contains(s.get(survivor+"/exercises/kinds-predict"), "Passed") {
			t.Errorf("student %d has lost a result", n)
		}
		conns[n] = s.dial(survivor + class + "/room")
		await(t, conns[n], ballot)
		if answer := vote(conns[n], n); !strings.Contains(answer.Error, "voted already") && (voted[n] || answer.Error != "") {
			t.Errorf("student %d, whose vote was confirmed (%t), votes again and gets %+v", n, voted[n], answer)
		}
	}
	_ = instructor.dial(survivor + class + "/present").WriteJSON(map[string]string{"op": "show"}) // as above
	for _, conn := range append(conns, far) {
		if results := await(t, conn, "Results"); strings.Count(results, strconv.Itoa(size/2)+" votes") != 2 {
			t.Fatalf("the results are %s", results)
		}
	}
}
