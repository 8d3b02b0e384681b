package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/acklab/acklab/web"
)

const noMemory = "no more memory for you"

// A server with no memory is as busy as can be: it has room for no run at all.
func TestABusyServerBlamesNobodyAndKeepsNoAttempt(t *testing.T) {
	v := newVisitor(t, serve(t, web.Config{Library: web.Library{Course: kindsCourse()}, Data: t.TempDir(), Memory: 1}))
	for _, id := range []string{"kinds-predict", "kinds-fate", "kinds-command", "kinds-console", "kinds-break"} {
		body, _ := json.Marshal(kindsCourse().Exercise(id).Solution)
		if r := v.send("POST", "/exercises/"+id+"/attempts", string(body)); r.status != http.StatusServiceUnavailable || strings.Contains(r.body, `"passed"`) {
			t.Errorf("%s got %d %.200s", id, r.status, r.body)
		}
	}
	if kept := v.get("/progress/export").body; strings.Contains(kept, "kinds-") {
		t.Errorf("an attempt was kept: %s", kept)
	}
	for _, page := range []string{"/scenarios/orders/explore", "/scenarios/killed-worker?at=8", "/playground"} {
		v.expect(v.get(page), http.StatusServiceUnavailable, noMemory)
	}
}

// fill writes to a sandbox until it is refused, and returns how many MiB it took.
func fill(t *testing.T, s sandbox) (taken int) {
	c := redisClient(t, s.RedisURL)
	for ; ; taken++ {
		if err := c.SetRange(t.Context(), fmt.Sprint(taken), 1<<20, "x").Err(); err != nil {
			if !strings.Contains(err.Error(), "share of the server's memory") {
				t.Fatal(err)
			}
			return taken
		}
	}
}

func (v *visitor) openSandbox() (s sandbox) {
	v.t.Helper()
	if r := v.send("POST", "/api/sandboxes", "{}"); r.status != http.StatusCreated || json.Unmarshal([]byte(r.body), &s) != nil {
		v.t.Fatalf("got %d %s", r.status, r.body)
	}
	return s
}

func TestAVisitorsSandboxesShareOnePartOfTheMemory(t *testing.T) {
	base := serve(t, web.Config{Memory: 64 << 20})
	greedy, student := newVisitor(t, base), newVisitor(t, base)
	// Her share is three quarters of 7/16 of the memory, and a byte of data counts as three.
	if first, second := fill(t, greedy.openSandbox()), fill(t, greedy.openSandbox()); first != 6 || second != 0 {
		t.Errorf("her sandboxes took %d and %d MiB", first, second)
	}
	greedy.expect(greedy.get("/scenarios/killed-worker"), http.StatusOK, "worker-1")
	if err := redisClient(t, student.openSandbox().RedisURL).SetRange(t.Context(), "k", 2<<20, "x").Err(); err != nil {
		t.Errorf("another visitor gets %v", err)
	}
}

func TestAStageThatWasEvictedComesBackByReplay(t *testing.T) {
	base := serve(t, web.Config{Memory: 64 << 20})
	stage := newVisitor(t, base).connect("/scenarios/killed-worker")
	if u := stage.send(`{"op":"act","step":{"do":"SETRANGE k 3400000 x"}}`); u.Error != "" {
		t.Fatal(u.Error)
	}
	var others []sandbox
	for range 6 {
		others = append(others, newVisitor(t, base).openSandbox())
		if err := redisClient(t, others[len(others)-1].RedisURL).SetRange(t.Context(), "k", 1<<20, "x").Err(); err != nil {
			t.Fatalf("visitor %d gets %v", len(others), err)
		}
	}
	if u := stage.send(`{"op":"next"}`); !strings.Contains(u.Error, noMemory) {
		t.Errorf("while the others have the memory, the stage gets %q", u.Error)
	}
	for _, s := range others {
		redisClient(t, s.RedisURL).Del(t.Context(), "k")
	}
	if u := stage.send(`{"op":"act","step":{"do":"STRLEN k"}}`); u.Error != "" || !strings.Contains(stage.all(), "3400001") {
		t.Errorf("afterwards it gets %q", u.Error)
	}
}

func TestUnusedSandboxesLockNobodyOut(t *testing.T) {
	base := serve(t, web.Config{})
	student := newVisitor(t, base)
	before := student.get("/playground").path
	for range 2001 {
		create(t, base, "{}")
	}
	student.expect(student.get(before), http.StatusOK, "redis-cli")
	newcomer := newVisitor(t, base)
	newcomer.expect(newcomer.get("/playground"), http.StatusOK, "redis-cli")
}

func TestALiveExerciseThatCannotBePlayedAgainIsNoAttempt(t *testing.T) {
	v, e := newVisitor(t, serve(t, web.Config{Library: web.Library{Course: kindsCourse()}, Data: t.TempDir(), Memory: 64 << 20})), kindsCourse().Exercise("kinds-console")
	path, _, _ := strings.Cut(stagePath(e, nil), "?")
	live := v.connect(v.get(path + "/live").path)
	for _, command := range []string{"MULTI", "SETRANGE k 60000000 x", "EXEC"} {
		live.send(`{"op":"act","step":{"do":"` + command + `"}}`)
	}
	if u := live.send(`{"op":"grade"}`); !strings.Contains(u.Error, "does not count for the course") {
		t.Errorf("got %q", u.Error)
	}
	if kept := v.get("/progress/export").body; strings.Contains(kept, e.ID) {
		t.Errorf("an attempt was kept: %s", kept)
	}
}
