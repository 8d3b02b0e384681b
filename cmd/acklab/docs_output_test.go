package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/testenv"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^````\\w*\n.*?^````$|^```\\w*\n.*?^```$")
	// A block is a file if it starts with a comment that names one. In a lesson, the comment is in the front matter.
	fileComment = regexp.MustCompile(`\A(?:---\n)?# (\S+\.(?:yaml|md))\n`)
	// These need a server or a real process, so what they print may differ each time.
	notRepeatable = regexp.MustCompile(`(?m)^\$ (redis-cli|acklab (grade|inspect)) `)
)

// Each page's files are written, and its console blocks run, in order in one empty folder.
func TestTheOutputThatTheDocsShowIsWhatAcklabPrints(t *testing.T) {
	testenv.Long(t)
	if runtime.GOOS == "windows" {
		t.Skip("the docs are written for a Unix shell")
	}
	compared := 0
	for file, text := range pages(t, "README.md", "docs/*.md") {
		dir := t.TempDir()
		for _, block := range fencedBlock.FindAllString(text, -1) {
			fence, body, _ := strings.Cut(strings.TrimRight(block, "`"), "\n")
			if name := fileComment.FindStringSubmatch(body); name != nil {
				if err := createAll(filepath.Join(dir, filepath.Dir(name[1])), []newFile{{filepath.Base(name[1]), []byte(body)}}); err != nil {
					t.Fatal(err)
				}
			} else if fence == "```console" && !notRepeatable.MatchString(body) {
				t.Run(filepath.Base(file), func(t *testing.T) { compareShown(t, dir, body) })
				compared++
			}
		}
	}
	if compared == 0 {
		t.Error("no output was found in the docs")
	}
}

// compareShown runs the lines that start with "$ ", and wants the others as their output. A line with only "…" stands for any lines.
func compareShown(t *testing.T, dir, shown string) {
	var script, want string
	for line := range strings.Lines(shown) {
		if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
			script += command
		} else if line == "…\n" {
			want += `(?:.*\n)+`
		} else {
			want += regexp.QuoteMeta(line)
		}
	}
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	// Some examples show a failure, so the exit code says nothing.
	if got, _ := cmd.CombinedOutput(); !regexp.MustCompile(`\A` + want + `\z`).Match(got) {
		t.Errorf("the page shows\n%s\nand acklab prints\n%s", shown, got)
	}
}
