package inspect_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/acklab/acklab/sim/inspect"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/testenv"
)

// documentedUser makes the user that the manual gives, and returns the server as that user.
func documentedUser(s server) server {
	manual, err := os.ReadFile("../../docs/inspect.md")
	if err != nil {
		s.t.Fatal(err)
	}
	rule := regexp.MustCompile(`ACL SETUSER .*`).FindString(string(manual))
	if s.isOld() {
		rule = strings.Replace(rule, "+eval_ro", "+eval", 1)
	}
	s.do("", rule)
	return s.as("inspector:PASSWORD")
}

func (s server) as(user string) server {
	s.url = fmt.Sprintf("redis://%s@%s", user, s.Options().Addr)
	return s
}

func TestMonitorSeesOnlyCommandsThatRead(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	opts := buildStates(s)
	opts.Copy = true
	monitor, err := net.Dial("tcp", s.addr())
	if err != nil {
		t.Fatal(err)
	}
	defer monitor.Close()
	lines := bufio.NewScanner(monitor)
	if fmt.Fprint(monitor, "MONITOR\r\n"); !lines.Scan() {
		t.Fatal(lines.Err())
	}
	for _, opts.Payloads = range []bool{false, true} {
		s.inspect(during(opts, func() {}))
	}
	s.send("ECHO", "the end")

	seen := map[string]int{}
	for lines.Scan() && !strings.Contains(lines.Text(), "the end") {
		_, command, _ := strings.Cut(lines.Text(), "] ")
		seen[strings.ToUpper(split(t, command)[0])]++
	}
	// CONFIG GET is one that MONITOR does not show. What a script sends is shown too.
	reads := []string{"HELLO", "INFO", "SCAN", "PTTL", "XLEN", "XINFO", "XPENDING", "XRANGE", "XREVRANGE", "EVAL_RO"}
	if s.isOld() {
		reads[len(reads)-1] = "EVAL"
	}
	for _, command := range reads {
		if seen[command] == 0 {
			t.Errorf("%s was not seen", command)
		}
		delete(seen, command)
	}
	if len(seen) > 0 {
		t.Errorf("it also sent %v", seen)
	}
}

// overhear returns the server behind a proxy, and a function that returns all that it has sent through that.
func overhear(s server) (server, func() string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		s.t.Fatal(err)
	}
	var mu sync.Mutex
	var heard bytes.Buffer
	var work sync.WaitGroup
	target := s.Options().Addr
	work.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if upstream, err := net.Dial("tcp", target); err == nil {
				work.Go(func() { _, _ = io.Copy(upstream, client); upstream.Close() })
				work.Go(func() {
					var own bytes.Buffer
					_, _ = io.Copy(io.MultiWriter(&own, client), upstream)
					client.Close()
					mu.Lock()
					defer mu.Unlock()
					heard.Write(own.Bytes())
				})
			}
		}
	})
	s.url = strings.Replace(s.url, target, listener.Addr().String(), 1)
	return s, func() string {
		listener.Close()
		work.Wait()
		return heard.String()
	}
}

func TestNoValueLeavesTheServerWithoutPayloads(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, each redistest.Server) {
		t.Parallel()
		s := shared(t, each)
		opts := buildStates(s)
		opts.Copy = true
		for _, opts.Payloads = range []bool{false, true} {
			proxied, heard := overhear(s)
			text, err := proxied.inspect(opts).Scenario(t.Context())
			if sent := strings.Contains(heard(), "SECRET"); err != nil || sent != opts.Payloads || bytes.Contains(text, []byte("SECRET")) != opts.Payloads {
				t.Errorf("with payloads %t, a value was sent: %t; %v", opts.Payloads, sent, err)
			}
		}
	})
}

func TestAUserWithFewRightsIsToldWhatWasNotChecked(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	opts := buildStates(s)
	opts.Copy = true
	report := documentedUser(s).inspect(opts)
	if checkStates(s, report, s.isOld()); hasNote(report, "will not show") || hasNote(report, "Not checked") {
		t.Errorf("the manual's user is told %q", report.Notes)
	}

	s.do("", "ACL SETUSER reader on >pw ~* +@read; ACL SETUSER narrow on >pw ~poison +@all -config; ACL SETUSER blind on >pw ~* +@all -scan")
	proxied, heard := overhear(s.as("reader:pw"))
	report = proxied.inspect(opts)
	if kinds(report, "abandoned") != "abandoned 2" || !hasNote(report, "Not checked") || !hasNote(report, "will not show its settings") || strings.Contains(heard(), "SECRET") {
		t.Errorf("with no scripts and no INFO: %q, %q", kinds(report, "abandoned"), report.Notes)
	}
	for key, state := range states {
		if got := kinds(report, key); got != "" && state.want+strings.TrimPrefix(state.old, same) == "" {
			t.Errorf("with no IDs, %s is %s", key, got)
		}
	}
	if _, err := report.Scenario(t.Context()); err == nil || !strings.Contains(err.Error(), "--payloads") {
		t.Errorf("a scenario with no IDs: %v", err)
	}
	report = s.as("narrow:pw").inspect(opts)
	if kinds(report, "poison") != "poison 1" || report.Refused != len(states)-1 || !hasNote(report, "Could not read abandoned") || !hasNote(report, "refuses CONFIG GET") {
		t.Errorf("with one key and no CONFIG: %d refused, %q", report.Refused, report.Notes)
	}
	if _, err := inspect.Run(t.Context(), s.as("blind:pw").url, opts); err == nil || !strings.Contains(err.Error(), "scan") {
		t.Errorf("with no SCAN: %v", err)
	}
	opts.Patterns, opts.Payloads = []string{"pending, deleted"}, true
	for _, user := range []string{"blind:pw", "reader:pw"} {
		if got := kinds(s.as(user).inspect(opts), "pending, deleted"); got != "pending-deleted 2" {
			t.Errorf("%s, by name and with payloads: %q", user, got)
		}
	}
}

func TestNoErrorShowsAPassword(t *testing.T) {
	t.Parallel()
	s, nowhere := start(t, ""), "127.0.0.1:"+freePort(t)
	s.do("", "ACL SETUSER me on >secret")
	for url, want := range map[string]string{
		"redis://me:secret-2@" + s.addr():                                "refused the user name or password",
		"redis://me:secret@" + s.addr() + "/1":                           "NOPERM",
		"redis://:secret@" + nowhere:                                     "nothing is listening",
		"redis://:secret/x@" + nowhere:                                   "not valid",
		"redis://" + nowhere + "?password=secret":                        "not valid",
		"redis://:secret@" + nowhere + "?master_name=m&password=secret":  "no Sentinel",
		"redis://:secret@" + s.addr() + "?master_name=m&password=secret": "no Sentinel",
		"redis://" + nowhere + "?master_name=m&pasword=secret":           "not valid",
		"redis://secret:1/x@" + nowhere + "?master_name=m":               "not valid",
	} {
		if _, err := inspect.Run(t.Context(), url, s.options()); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

var hostileNames = []string{
	"", " ", "two words", "line\r\nFLUSHALL", "\x1b[2J\a", "\xff\x00\xfe", "\u009b\u202e\u2028", `"'\`, `back\slash`, "$(exit 3)", "`exit 3`", "a;b|c&d>e",
	"!!", "*", "~", "{a,b}", "#x", "<script>", "{n}", "{key}", "- x: [", "заказы", strings.Repeat("long", 200),
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		testenv.Missing(t, "needs sh")
	}
	s := start(t, "")
	for names := range slices.Chunk(hostileNames, 12) {
		s.send("FLUSHALL")
		for _, name := range names {
			s.send("XADD", name, "1", "f", name)
			s.send("XGROUP", "CREATE", name, name, "$")
			s.send("XCLAIM", name, name, name, "0", "1", "IDLE", "600000", "FORCE")
		}
		opts := s.options()
		opts.Copy, opts.Payloads = true, true
		report := s.inspect(opts)
		var texts []string
		for _, f := range report.Findings[:len(names)] {
			claim := f.Repair[0].Commands[0]
			texts = append(texts, f.Subject, f.Story, f.Evidence[0], claim)
			// A shell must see the command's six words, and run none of them.
			if out, err := exec.Command("sh", "-ec", "set -- "+claim+"; echo $#").CombinedOutput(); err != nil || string(out) != "6\n" {
				t.Errorf("sh makes %q of %s: %v", out, claim, err)
			}
		}
		for _, text := range texts {
			if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
				t.Errorf("%q is not safe to print", text)
			}
		}
		if text, err := json.Marshal(report); err != nil || bytes.Contains(text, []byte(`\ufffd`)) {
			t.Errorf("a name is mangled in %s: %v", text, err)
		}
		if got := rebuild(t, report, "DBSIZE")[0]; got != fmt.Sprint(len(names)) {
			t.Errorf("%s of %d keys are rebuilt", got, len(names))
		}
		if repair(s, report); s.inspect(opts).Pending != 0 {
			t.Error("a suggested command missed its key")
		}
	}
}
