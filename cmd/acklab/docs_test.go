package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/testenv"
)

func pages(t *testing.T, patterns ...string) map[string]string {
	texts := map[string]string{}
	for _, pattern := range patterns {
		files, _ := filepath.Glob(filepath.Join(repository, pattern))
		for _, file := range files {
			texts[file] = readText(t, file)
		}
	}
	if len(texts) < 10 {
		t.Fatalf("only %d pages were found", len(texts))
	}
	return texts
}

// commandOf returns which command a line of the shell gives acklab.
func commandOf(line string) (string, error) {
	line, _, _ = strings.Cut(line, " > ")
	_, args, _ := strings.Cut(line, "acklab")
	parsed, err := newParser().Parse(shellWord.FindAllString(args, -1))
	if err != nil {
		return "", err
	}
	return parsed.Selected().Name, nil
}

var comment, shellWord = regexp.MustCompile(`\s+#.*`), regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// Each page's blocks run in order in one empty folder. A server gets free ports on loopback, and a data folder of the test's own.
func TestTheCommandsThatTheDocsShowRun(t *testing.T) {
	testenv.Long(t)
	if runtime.GOOS == "windows" {
		t.Skip("the docs are written for a Unix shell")
	}
	for file, text := range pages(t, "README.md", "docs/*.md") {
		dir := t.TempDir()
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(text, -1) {
			for line := range strings.SplitSeq(comment.ReplaceAllString(block[1], ""), "\n") {
				t.Run(filepath.Base(file)+"/"+line, func(t *testing.T) { runShown(t, dir, line) })
			}
		}
	}
}

func runShown(t *testing.T, dir, line string) {
	wantStatus, want := 0, ""
	line = strings.TrimPrefix(line, "ACKLAB_TEST_ALL=true ")
	switch command, _ := commandOf(line); {
	case line == "go test ./...":
		return // it is running
	case strings.HasPrefix(line, "go test "):
		// Benchmarks and the soak take minutes or more, so only their names are checked.
		name := "Test" + match(t, `-run (\S+)`, line)
		if strings.Contains(line, " -bench ") {
			name = "Benchmark" + match(t, `-bench (\w+)`, line)
		}
		if sources, _ := filepath.Glob(filepath.Join(repository, strings.Fields(line)[2], "*_test.go")); exec.Command("grep", append([]string{"-qE", "func " + name + `\(`}, sources...)...).Run() != nil {
			t.Error("there is no such benchmark or test")
		}
		return
	case line == "go run ./cmd/acklab":
		// The go command passes no signal on, so -exec has the program stop itself once it has printed its address.
		t.Setenv("ACKLAB_ADDR", "127.0.0.1:0")
		t.Setenv("ACKLAB_RESP_ADDR", "127.0.0.1:0")
		t.Setenv("ACKLAB_DATA", dir)
		const briefly = `"$1" >"$ACKLAB_DATA/out" & for _ in $(seq 600); do grep http:// "$ACKLAB_DATA/out" && break; sleep 0.1; done; kill $! && wait $!`
		if err := os.WriteFile(filepath.Join(dir, "briefly"), []byte(briefly), 0o666); err != nil {
			t.Fatal(err)
		}
		line, want = fmt.Sprintf("cd %q && go run -race=false -exec 'sh %s/briefly' ./cmd/acklab", absolute(repository), dir), "    http://127.0.0.1:"
	case command == "serve" && strings.HasPrefix(line, "acklab"):
		if example := regexp.MustCompile(`postgres://\S+`).FindString(line); example != "" {
			line = strings.Replace(line, example, "'"+testenv.Postgres(t)+"'", 1)
		}
		line = strings.NewReplacer("/var/lib/", "./", ":8080", "127.0.0.1:0").Replace(line)
		server := launch(t, "sh", "-c", fmt.Sprintf("cd %q && exec %s", dir, line))
		if public := regexp.MustCompile(`https://\S+`).FindString(line); public != "" && server.address != public {
			t.Errorf("it printed %s", server.address)
		} else if public == "" && !strings.Contains(page(t, 'a', server.address+"/course"), "Start with lesson 1") {
			t.Error("it does not serve the course")
		}
		return
	case strings.HasPrefix(line, "curl "):
		if _, err := exec.LookPath("curl"); err != nil {
			testenv.Missing(t, "needs curl")
		}
		line, want = strings.Replace(line, "http://127.0.0.1:8080", "--noproxy '*' "+startServer(t), 1), `"redis_url":"redis://`
	case command == "explore":
		wantStatus, want = exitFailed, "STUCK"
	case command == "grade" && strings.Contains(line, "--produce"):
		return // they need the reader's own producer, and TestLibraries runs those of the examples
	case command == "grade":
		// The reader's own workers: the reference in Python, as it is and with other names. Each makes just one run.
		pythonWithRedis(t)
		renamed := strings.NewReplacer(`"orders:dlq"`, `"invoices:dead"`, `"orders"`, `"invoices"`, `"workers"`, `"billing"`, `"order"`, `"id"`)
		worker := readText(t, examples, "python", "worker.py")
		if err := errors.Join(
			os.WriteFile(filepath.Join(dir, "worker.py"), []byte(worker), 0o666),
			os.WriteFile(filepath.Join(dir, "billing"), []byte("#!/usr/bin/env python3\n"+renamed.Replace(worker)), 0o777),
		); err != nil {
			t.Fatal(err)
		}
		line = strings.Replace(line, " -- ", " --budget 1 -- ", 1)
	}
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = dir
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != wantStatus || !strings.Contains(string(out), want) {
		t.Errorf("want status %d and %q, got %d:\n%s", wantStatus, want, cmd.ProcessState.ExitCode(), out)
	}
}

func TestEveryCommandInTheTextOrTheHelpIsOneThatAcklabTakes(t *testing.T) {
	testenv.Long(t)
	var lines []string
	for _, text := range pages(t, "README.md", "docs/*.md", "lessons/en/*.md") {
		for _, code := range regexp.MustCompile("`(acklab [a-z-]+ [^`|…A-Z]+)`").FindAllStringSubmatch(text, -1) {
			if !strings.Contains(code[1], "--help") {
				lines = append(lines, code[1])
			}
		}
	}
	for _, example := range helpExamples {
		lines = append(lines, example.line)
		if got, _ := commandOf(example.line); got != example.command || !strings.Contains(succeed(t, ".", "acklab", got, "--help"), "\n  "+example.line+" ") {
			t.Errorf("the help of %s lacks %q, or it is an example of %q", example.command, example.line, got)
		}
	}
	for _, line := range lines {
		if _, err := commandOf(line); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
	help, reference := succeed(t, ".", "acklab", "--help"), readText(t, repository, "docs/cli.md")+readText(t, repository, "docs/grading.md")+readText(t, repository, "docs/inspect.md")
	for _, command := range newParser().Model.Children {
		if !regexp.MustCompile(`(?s)Examples:.*  acklab ` + strings.TrimSuffix(command.Name, "serve")).MatchString(help) {
			t.Errorf("the help has no example of %s", command.Name)
		}
		for _, flag := range command.Flags {
			if !strings.Contains(reference, "`--"+flag.Name) {
				t.Errorf("the docs lack --%s of %s", flag.Name, command.Name)
			}
		}
	}
	if got := succeed(t, ".", "acklab", "version"); !strings.HasSuffix(got, runtime.GOOS+"/"+runtime.GOARCH+")\n") || got != succeed(t, ".", "acklab", "--version") {
		t.Errorf("the version is %q", got)
	}
}

func TestTheDocsLinkOnlyToWhatIsThere(t *testing.T) {
	code, notInAnchors := regexp.MustCompile("(?s)```.*?```|`[^`]*`"), regexp.MustCompile(`[^\w #\n-]`)
	for file, text := range pages(t, "README.md", "CHANGELOG.md", "docs/*.md") {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target := text
			if _, err := os.Stat(filepath.Join(filepath.Dir(file), link[1])); err != nil {
				t.Errorf("%s: %v", file, err)
			} else if link[1] != "" && link[2] != "" {
				target = readText(t, filepath.Dir(file), link[1])
			}
			headings := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(target), ""), " ", "-")
			if link[2] != "" && !strings.Contains(headings, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", file, link[1], link[2])
			}
		}
	}
}
