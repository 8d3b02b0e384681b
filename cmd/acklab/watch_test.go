package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheServerLogsWarningsAsItLoads(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"cut.yaml": "title: Order #1\nsteps: [{do: PING}]\n", "cut.md": "---\ntitle: Order #1\n---\nText.\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var log strings.Builder
	lib, _ := watch(t.Context(), []string{dir}, &log)
	// With just two lines, nothing built in has a warning.
	if got := log.String(); lib.Mistakes != nil || strings.Count(got, "\n") != 2 ||
		!strings.Contains(got, "cut.yaml:1:14: warning: ") || !strings.Contains(got, "cut.md:2:14: warning: ") {
		t.Errorf("the mistakes are %v, and the log is\n%s", lib.Mistakes, got)
	}
}
