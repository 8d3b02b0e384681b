package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/testenv"
)

const (
	repository = "../.."
	examples   = repository + "/docs/examples"
)

func readText(t testing.TB, elements ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elements...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// succeed runs a command in dir, and returns what it printed.
func succeed(t testing.TB, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func newStarter(t testing.TB, kind string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	succeed(t, dir, "acklab", "new", kind, ".")
	return dir
}

// tree lists everything below dir.
func tree(t *testing.T, dir string) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names[1:]
}

func TestNewWritesAWorkerAndSaysWhatToRun(t *testing.T) {
	for kind, want := range map[string][]string{
		"go":     {"README.md", "go.mod", "go.sum", "lab", "lab/lab.go", "main.go", "worker.go"},
		"python": {"README.md", "requirements.txt", "worker.py"},
		"node":   {"README.md", "package.json", "worker.js"},
	} {
		parent, dir := t.TempDir(), filepath.Join("class", "week1")
		said := succeed(t, parent, "acklab", "new", kind, dir)
		if got := tree(t, filepath.Join(parent, dir)); !slices.Equal(got, want) {
			t.Errorf("%s: wrote %q, want %q", kind, got, want)
		}
		commands := strings.Split(strings.ReplaceAll(said, "\n  ", "\n"), "\n\n")[1]
		cd, commands, _ := strings.Cut(commands, "\n")
		if cd != "cd "+dir || !strings.Contains(commands, "acklab grade --quick -- ") || !strings.Contains(readText(t, parent, dir, "README.md"), commands) {
			t.Errorf("%s: want cd and then the README's commands, got\n%s", kind, said)
		}
	}
}

func TestNewScenarioPassesItsChecks(t *testing.T) {
	dir := t.TempDir()
	if said := succeed(t, dir, "acklab", "new", "scenario", "course/mine"); !strings.Contains(said, "acklab check course/mine.yaml\n") {
		t.Errorf("it said\n%s", said)
	}
	if said := succeed(t, dir, "acklab", "check", "course"); !strings.Contains(said, "1 scenario, 0 lessons, 1 exercise") {
		t.Errorf("check said\n%s", said)
	}
}

func TestARefusedNewChangesNothing(t *testing.T) {
	for _, c := range []struct{ args, want string }{
		{"go taken", "main.go already exists, so nothing was written"},
		{"scenario taken/mine.yaml", "mine.yaml already exists"},
		{"scenario taken/mine", "mine.yaml already exists"},
		{"scenario taken", "is a folder; name a file"},
		{"scenario other/", "is a folder; name a file"},
		{"node taken/main.go", "cannot make the folder"},
		{"python a/b/" + strings.Repeat("x", 300), "cannot make the folder"},
		{"scenario a/b/" + strings.Repeat("x", 300), "xxx.yaml"},
		{"go ", "the path is empty"},
		{"rust here", `"go","python","node","scenario"`},
	} {
		dir := t.TempDir()
		if err := createAll(filepath.Join(dir, "taken"), []newFile{{"main.go", []byte("mine")}, {"mine.yaml", []byte("mine")}}); err != nil {
			t.Fatal(err)
		}
		before := tree(t, dir)
		cmd := exec.Command("acklab", strings.Split("new "+c.args, " ")...)
		cmd.Dir = dir
		said, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != exitCannotRun || !bytes.Contains(said, []byte(c.want)) {
			t.Errorf("new %s: want exit status 2 and %q, got %s and %q", c.args, c.want, cmd.ProcessState, said)
		}
		if after := tree(t, dir); !slices.Equal(after, before) || readText(t, dir, "taken/main.go")+readText(t, dir, "taken/mine.yaml") != "minemine" {
			t.Errorf("new %s changed the folder, which now has %q", c.args, after)
		}
	}
}

func TestAPrintedPathCanBePasted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	for _, name := range []string{"plain", "my worker", "it's $HOME; `x` *", "-p"} {
		dir := t.TempDir()
		said := succeed(t, dir, "acklab", "new", "--", "node", name)
		cd := strings.Split(said, "\n")[2]
		succeed(t, dir, "sh", "-c", cd+" && test -f worker.js")
	}
}

// The starter and the reference are modules of their own, which "go vet ./..." does not reach.
func TestGoModulesAreCleanAndUseOurVersions(t *testing.T) {
	testenv.Long(t)
	ourModule := readText(t, repository, "go.mod")
	ourModule = strings.ReplaceAll(ourModule, " // indirect", "")
	for name, dir := range map[string]string{"starters/go": newStarter(t, "go"), "docs/examples/go": examples + "/go"} {
		var module struct {
			Go      string
			Require []struct{ Path, Version string }
		}
		if err := json.Unmarshal([]byte(succeed(t, dir, "go", "mod", "edit", "-json")), &module); err != nil || module.Require == nil {
			t.Fatalf("%s requires nothing: %v", name, err)
		}
		lines := []string{"go " + module.Go}
		for _, required := range module.Require {
			lines = append(lines, required.Path+" "+required.Version)
		}
		for _, line := range lines {
			if !strings.Contains(ourModule, line+"\n") {
				t.Errorf("%s has %q, and acklab does not; bring its go.mod and go.sum into step", name, line)
			}
		}
		succeed(t, dir, "go", "vet", "-mod=readonly", "./...")
		if unformatted := succeed(t, dir, "gofmt", "-l", "."); unformatted != "" {
			t.Errorf("%s needs gofmt: %s", name, unformatted)
		}
	}
}

func TestNodePackagesUseOurVersion(t *testing.T) {
	version := func(dir string) string {
		var manifest struct{ Dependencies, DevDependencies struct{ Redis string } }
		if err := json.Unmarshal([]byte(readText(t, dir, "package.json")), &manifest); err != nil {
			t.Fatal(err)
		}
		return manifest.Dependencies.Redis + manifest.DevDependencies.Redis
	}
	for _, dir := range []string{"starters/node", examples + "/node"} {
		if got, want := version(dir), version(repository); got != want {
			t.Errorf("%s asks for node-redis %q, and the tests run %q", dir, got, want)
		}
	}
}
