package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
)

// inspectWith runs acklab inspect in a folder, and returns all that it printed and its exit code.
func inspectWith(dir string, args ...string) (string, int) {
	cmd := exec.Command("acklab", append([]string{"inspect"}, args...)...)
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput()
	// On a slow machine, lines of progress come first.
	return regexp.MustCompile(`^(\d+:\d\d .*\n)+`).ReplaceAllString(string(out), ""), cmd.ProcessState.ExitCode()
}

func mustDo(t testing.TB, s benchServer, commands ...[]any) {
	t.Helper()
	for _, command := range commands {
		if err := s.Do(t.Context(), command...).Err(); err != nil {
			t.Fatalf("%.80q: %v", command, err)
		}
	}
}

func TestInspectReportsInEachForm(t *testing.T) {
	testenv.Long(t)
	s, dir := startBenchServer(t), t.TempDir()
	const key = "mail\x1b[2J\u009b<script>"
	mustDo(t, s, []any{"XADD", key, "1", "card", "SECRET"}, []any{"XGROUP", "CREATE", key, "g", "$"})
	if out, code := inspectWith(dir, "--redis", s.url); code != exitPassed || !strings.Contains(out, "\nDURABILITY  "+s.addr) {
		t.Errorf("with only a finding about the server, status %d:\n%s", code, out)
	}
	mustDo(t, s, []any{"XCLAIM", key, "g", "<b>pod", "0", "1", "IDLE", "3600000", "FORCE"})

	text, code := inspectWith(dir, "--redis", s.url, "--html", "page.html", "--scenario", "case.yaml")
	if code != exitFailed || !regexp.MustCompile(`(?s)\nABANDONED  "mail\\x1b.*XCLAIM .*Risk .*XAUTOCLAIM.*/lessons/recovery\n\nDURABILITY`).MatchString(text) {
		t.Errorf("status %d:\n%s", code, text)
	}
	asJSON, _ := inspectWith(dir, "--redis", s.url, "--json")
	var report struct{ Findings []map[string]any }
	if err := json.Unmarshal([]byte(asJSON), &report); err != nil || len(report.Findings) != 2 {
		t.Fatalf("%v:\n%s", err, asJSON)
	}
	if _, has := report.Findings[1]["key"]; has || report.Findings[0]["kind"] != "abandoned" || report.Findings[0]["key"] != key || report.Findings[0]["group"] != "g" {
		t.Error(asJSON)
	}
	page := readText(t, dir, "page.html")
	if strings.Contains(page, "<script") || strings.Contains(page, "<b>pod") || !strings.Contains(page, `class="board"`) || !strings.Contains(page, "&lt;b&gt;pod") {
		t.Error("the page lacks the board, or has a name as markup")
	}
	for _, written := range []string{text, asJSON, page, readText(t, dir, "case.yaml")} {
		if strings.ContainsAny(written, "\x1b\u009b") || strings.Contains(written, benchPassword) || strings.Contains(written, "SECRET") {
			t.Errorf("a control character, the password or a value is in:\n%.2000s", written)
		}
	}
	succeed(t, dir, "acklab", "check", "case.yaml")
}

func TestInspectSaysWhyItCannotLook(t *testing.T) {
	testenv.Long(t)
	t.Setenv("ACKLAB_REDIS", "")
	s := startBenchServer(t)
	mustDo(t, s, []any{"XADD", "s", "1", "f", "v"}, []any{"ACL", "SETUSER", "other", "on", ">hunter2", "~theirs", "+@all"})
	for args, want := range map[string]string{
		"":                                                "name the server with --redis",
		"redis://:hunter2@" + s.addr:                      "name the server with --redis",
		"--redis redis://" + s.addr:                       "needs a password",
		"--redis redis://:hunter22@" + s.addr:             "refused the user name or password",
		"--redis " + s.url + " --idle 0s":                 "--idle is at least",
		"--redis " + s.url + " --watch=-1s":               "--watch is",
		"--idle redis://:hunter2@" + s.addr:               "--idle",
		"--watch redis://h?password=hunter2":              "--watch",
		"--redis redis://other:hunter2@" + s.addr:         "Could not read s",
		"--redis " + s.url + " none --scenario case.yaml": "no stream was read",
	} {
		if out, code := inspectWith(t.TempDir(), strings.Fields(args)...); code != exitCannotRun || !strings.Contains(out, want) || strings.Contains(out, "hunter2") {
			t.Errorf("%s: status %d:\n%s", args, code, out)
		}
	}
}

func TestALongLookShowsItsProgress(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	set, stop := showStatus(log, 50*time.Millisecond)
	defer stop()
	set("Read 3 of 9 streams")
	if !eventually(func() bool { return strings.Contains(readText(t, log.Name()), "Read 3 of 9 streams\n") }) {
		t.Errorf("it showed %q", readText(t, log.Name()))
	}
}

func TestEachLessonThatInspectNamesExists(t *testing.T) {
	named := regexp.MustCompile(`Lesson\{"([^"]+)", "/lessons/([\w-]+)`).FindAllStringSubmatch(readText(t, repository, "sim/words/findings.go"), -1)
	if len(named) < 5 {
		t.Fatalf("only %d lessons are named", len(named))
	}
	for _, lesson := range named {
		files, _ := filepath.Glob(filepath.Join(repository, "lessons/en/[0-9][0-9]-"+lesson[2]+".md"))
		if len(files) != 1 || !strings.Contains(readText(t, files[0]), "\ntitle: "+lesson[1]+"\n") {
			t.Errorf("no lesson %s is called %q", lesson[2], lesson[1])
		}
	}
}
