package inspect_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/inspect"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/stage"
)

// rebuild plays a report's scenario, and returns the replies to some commands at its end.
func rebuild(t *testing.T, report *inspect.Report, commands ...string) (replies []string) {
	t.Helper()
	text, err := report.Scenario(t.Context())
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	for _, command := range commands {
		text = fmt.Appendf(text, "  - do: %q\n", command)
	}
	sc, err := sim.Parse("case.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	result, err := stage.Play(t.Context(), sc, nil)
	if err != nil || result.Failures != nil {
		t.Fatal(err, result.Failures)
	}
	for _, e := range result.Trace[len(result.Trace)-len(commands):] {
		replies = append(replies, e.Reply.String())
	}
	return replies
}

func valueOf(reply any) resp.Value {
	switch reply := reply.(type) {
	case nil:
		return resp.Nil
	case []any:
		var elems []resp.Value
		for _, e := range reply {
			elems = append(elems, valueOf(e))
		}
		return resp.Array(elems...)
	default:
		return resp.Bulk(fmt.Sprint(reply))
	}
}

// An idle time goes on growing on the real server, so only its hundreds of seconds are compared.
var idleTime = regexp.MustCompile(`, (\d*?)\d{1,5}(, \d+\])`)

func TestAScenarioRebuildsAShortStreamExactly(t *testing.T) {
	t.Parallel()
	s := shared(t, redistest.Redis88(t))
	opts := s.options()
	opts.Copy, opts.Payloads = true, true
	for name, state := range states {
		if regexp.MustCompile(`ADD \d{3}`).MatchString(state.build) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, opts, key := server{s.Client, t, s.url, s.prefix}, opts, s.prefix+name
			s.do(name, strings.ReplaceAll(state.build, "590000", "500000"))
			opts.Patterns = []string{key}
			commands := [][]string{{"XRANGE", key, "-", "+"}, {"XINFO", "GROUPS", key}}
			if strings.Contains(state.build, "XGROUP") {
				commands = append(commands, []string{"XPENDING", key, "g", "-", "+", "99"})
			}
			var lines []string
			for _, command := range commands {
				lines = append(lines, resp.Join(command))
			}
			for i, got := range rebuild(t, s.inspect(opts), lines...) {
				want := valueOf(s.send(commands[i]...)).String()
				if idleTime.ReplaceAllString(got, "$1$2") != idleTime.ReplaceAllString(want, "$1$2") {
					t.Errorf("%s\n  want %s\n  got  %s", lines[i], want, got)
				}
			}
		})
	}
}

func TestAReducedScenarioKeepsWhatWasFound(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, each redistest.Server) {
		t.Parallel()
		s := shared(t, each)
		s.do("s", group+"XGROUP CREATECONSUMER K g early; ADD 3000; XREADGROUP GROUP g a COUNT 2000 STREAMS K >; XDEL K 1500")
		time.Sleep(100 * time.Millisecond)
		s.do("s", "XCLAIM K g b 0 1700 IDLE 7200000 RETRYCOUNT 33 JUSTID")
		opts, key := s.options(), s.prefix+"s"
		opts.Copy = true
		report := s.inspect(opts)
		got := rebuild(t, report, "XPENDING "+key+" g 1500 1700 9", "XRANGE "+key+" 1500 1500", "XINFO CONSUMERS "+key+" g", "XREADGROUP GROUP g a COUNT 1 STREAMS "+key+" >", "XLEN "+key)
		for i, want := range []string{`^\[\[1500-0, a, \d+, 1\], \[1700-0, b, 72\d{5}, 33\]\]$`, `^\[\]$`, `early, pending, 0, idle, \d{3}`, `2001-0`, `^\d{2,3}$`} {
			if !regexp.MustCompile(want).MatchString(got[i]) {
				t.Errorf("want %s, got %s", want, got[i])
			}
		}
		if text, _ := report.Scenario(t.Context()); !strings.Contains(string(text), "The copy is reduced") {
			t.Error("it does not say that it is reduced")
		}
	})
}
