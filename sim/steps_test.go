package sim_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/stage"
)

func parse(t testing.TB, text string) *sim.Scenario {
	t.Helper()
	sc, err := sim.Parse("s.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func dial(t testing.TB, url string) *sim.Backend {
	t.Helper()
	backend, err := sim.Dial(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { backend.Close() })
	return backend
}

// onEveryBackend runs test on embedded Redis, and on each real server.
func onEveryBackend(t *testing.T, test func(t *testing.T, backend *sim.Backend)) {
	t.Run("embedded", func(t *testing.T) { test(t, nil) })
	t.Run("real", func(t *testing.T) {
		redistest.Each(t, func(t *testing.T, s redistest.Server) { test(t, dial(t, s.URL)) })
	})
}

func TestFilesThatPass(t *testing.T) {
	files, _ := filepath.Glob("testdata/pass/*.yaml")
	if len(files) == 0 {
		t.Fatal("no files")
	}
	onEveryBackend(t, func(t *testing.T, backend *sim.Backend) {
		for _, file := range files {
			sc, err := sim.Load(file)
			if err != nil {
				t.Fatal(err)
			}
			failures, err := sim.Check(t.Context(), sc, backend)
			if err != nil && (backend == nil || !errors.Is(err, sim.ErrSkipped)) {
				t.Errorf("%s: %v", file, err)
			}
			for _, f := range failures {
				t.Error(f)
			}
		}
	})
}

func TestStepsThatFail(t *testing.T) {
	const head = `title: t
queue: q
jobs: {email: {}}
programs: {idle: "while True:\n  sleep(1)", deaf: "r.blpop('q')\nwork('x')", wrong: "r.xreadgroup('g', me, {'q': '>'})"}
actors: {w: {job: email}, p: {program: idle, job: email}}
steps: `
	for _, c := range []struct{ steps, want, got string }{
		{`[{do: SET k 7}, {do: GET k, reply: 007}]`, "007", "7"},
		{`[{do: GET k, reply: "null"}]`, `"null"`, "null"},
		{`[{do: GET k, reply: ""}]`, `""`, "null"},
		{`[{do: LRANGE k 0 -1, reply: null}]`, "null", "[]"},
		{`[{do: RPUSH k a b}, {do: LRANGE k 0 -1, reply: [a]}]`, "[a]", "[a, b]"},
		{`[{do: RPUSH k a}, {do: LRANGE k 0 -1, reply: [a, _, ...]}]`, "[a, _, ...]", "[a]"},
		{`[{do: INCR k, times: 2, reply: "1{n}"}]`, "11", "1"},
		{`[{do: GET}]`, "no error", "(error) ERR wrong number"},
		{`[{do: GET, reply: _}]`, "_", "(error) ERR wrong number"},
		{`[{do: PING, error: ERR}]`, "(error) ERR", "PONG"},
		{`[{do: GET, error: WRONGTYPE}]`, "(error) WRONGTYPE", "(error) ERR"},
		{`[{do: BLPOP q 0, reply: _}]`, "_", "no reply"},
		{`[{do: BLPOP q 0, reply: null}, {kill: you}]`, "null", "no reply"},
		{`[{do: BLPOP q 0, reply: null}, {reset: next}]`, "null", "no reply"},
		{`[{as: a, do: BLPOP q 0, reply: [q, x]}, {do: RPUSH q y}]`, "[q, x]", "[q, y]"},
		{`[{do: BLPOP q 0}, {do: PING}]`, "you to be free", "you cannot send while still blocked in BLPOP q 0"},
		{`[{stall: w, for: 1s}, {as: w, work: x}]`, "w to be free", "w will be stalled for 1s"},
		{`[{run: p}]`, "one more request", "p has not been started"},
		{`[{start: p}, {run: p, until: work}]`, "it to reach work", "p is still"},
		{`[{start: p, program: deaf}, {run: p, until: work}]`, "it to reach work", "p is blocked with no timeout"},
		{`[{start: p, program: wrong}, {run: p, until: work}]`, "it to reach work", "p has crashed (NOGROUP"},
		{`[{do: RPUSH q a b}, {expect: {waiting: [a]}}]`, "[a]", "[a, b]"},
		{`[{as: w, work: b}, {as: w, work: a}, {expect: {order: [[a, b]]}}]`, "[a, b]", "[b, a]"},
		{`[{as: w, work: a}, {expect: {order: [[a, b]]}}]`, "[a, b]", "[a]"},
		{`[{as: w, work: a}, {expect: {attempts: {a: 2}}}]`, "2", "1"},
		{`[{as: w, do: SUBSCRIBE c}, {do: PUBLISH c x}, {expect: {received: {w: []}}}]`, "[]", "[x]"},
		{"[{do: RPUSH q a}]\nexercises: [{id: e, task: t, goal: {lost: 1}, solution: [{do: PING}]}]", "1", "0"},
		{"[{do: PING}]\nexercises: [{id: e, task: t, goal: {waiting: 1}, wrong: [{do: RPUSH q a}]}]", "it to be missed", "it is reached"},
	} {
		failures, err := sim.Check(t.Context(), parse(t, head+c.steps), nil)
		if err != nil || len(failures) != 1 || !strings.HasPrefix(failures[0].Want, c.want) || !strings.HasPrefix(failures[0].Got, c.got) || failures[0].Line < 6 {
			t.Errorf("%s\nwant one failure with want %q and got %q, have %v and error %v", c.steps, c.want, c.got, failures, err)
		}
	}
}

func TestANewerScenarioIsSkipped(t *testing.T) {
	_, err := sim.Check(t.Context(), parse(t, "title: t\nneeds: 8.10\nsteps: [{do: PING}]"), nil)
	if !errors.Is(err, sim.ErrSkipped) || !strings.Contains(err.Error(), "needs Redis 8.10") {
		t.Errorf("got %v", err)
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	data, err := os.ReadFile("testdata/pass/faults.yaml")
	if err != nil {
		t.Fatal(err)
	}
	clean := string(data)
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want, _ := stage.Play(t.Context(), parse(t, clean), nil)
	for name, text := range map[string]string{
		"BOM":             "\uFEFF" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          string(wide),
		"trailing spaces": strings.ReplaceAll(clean, "\n", "  \n"),
	} {
		if got, err := stage.Play(t.Context(), parse(t, text), nil); err != nil || len(got.Trace) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: another result, or error %v", name, err)
		}
	}
}

func TestCommandsAndDurationsMayBeTypedInOtherWays(t *testing.T) {
	for _, name := range []string{"pubsub-loss", "killed-worker", "poison-message", "list-queue"} {
		data, err := os.ReadFile("../scenarios/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		typed := regexp.MustCompile(`(do|until): "?[A-Z]+( CREATE)?`).ReplaceAllStringFunc(string(data), strings.ToLower)
		typed = regexp.MustCompile(`(wait|takes|for): (\d+)s`).ReplaceAllString(typed, "$1: 0m $2 s")
		clean, _ := stage.Play(t.Context(), parse(t, string(data)), nil)
		other, err := stage.Play(t.Context(), parse(t, typed), nil)
		want, _ := json.Marshal(clean)
		if got, _ := json.Marshal(other); err != nil || !bytes.EqualFold(got, want) || bytes.Equal(got, want) {
			t.Errorf("%s differs by more or less than case, or has the error %v", name, err)
		}
	}
}

func TestAnOutageIsReportedAndPasses(t *testing.T) {
	sc := parse(t, "title: t\nsteps: [{do: SET k 1}, {do: GET k, reply: 1}]")
	redistest.Each(t, func(t *testing.T, s redistest.Server) {
		proxy := s.Proxy(t)
		backend := dial(t, proxy.URL)
		run, err := stage.Start(t.Context(), sc, stage.Options{Backend: backend})
		if err != nil {
			t.Fatal(err)
		}
		proxy.Cut()
		if _, err := run.Next(); !errors.Is(err, sim.ErrUnavailable) {
			t.Errorf("in the middle of a run: got %v", err)
		}
		if failures, err := sim.Check(t.Context(), sc, backend); !errors.Is(err, sim.ErrUnavailable) || failures != nil {
			t.Errorf("at the start of one: got %v, %v", failures, err)
		}
		proxy.Restore()
		run.Close()
		if failures, err := sim.Check(t.Context(), sc, backend); err != nil || failures != nil {
			t.Errorf("afterwards: got %v, %v", failures, err)
		}
	})
}
