package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"text/template"

	"github.com/acklab/acklab/sim/project"
)

// The Go starter ends in .txt here, since it compiles only in its project.
//
//go:embed starters/*.* starters/*/*.*
var starterFiles embed.FS

type newCmd struct {
	Kind string `arg:"" enum:"go,python,node,scenario,lesson" help:"One of go, python, node, scenario and lesson."`
	Path string `arg:"" name:"dir|file" help:"The folder for a worker, or the file for a scenario or a lesson. Nothing is overwritten."`
}

// starter is what its README and the next steps say about a worker.
type starter struct {
	Language, Client, Source string
	Setup                    []string
	Command                  string
}

func starterFor(kind string) starter {
	switch kind {
	case "go":
		return starter{"Go", "go-redis", "worker.go", []string{"go mod download"}, "go run ."}
	case "node":
		return starter{"JavaScript", "node-redis", "worker.js", []string{"npm install"}, "node worker.js"}
	}
	system, python := "python3", ".venv/bin/python"
	if runtime.GOOS == "windows" {
		system, python = "py", `.venv\Scripts\python`
	}
	setup := []string{system + " -m venv .venv", python + " -m pip install -r requirements.txt"}
	return starter{"Python", "redis-py", "worker.py", setup, python + " worker.py"}
}

func (c newCmd) Run(out io.Writer) error {
	if c.Path == "" {
		return fmt.Errorf(`the path is empty; give one, as in "acklab new %s mine"`, c.Kind)
	}
	switch c.Kind {
	case "scenario":
		return newDocument(out, c.Path, "scenario", []string{".yaml", ".yml"}, "Its comments explain each part", "run FILE", "check FILE", "explore FILE")
	case "lesson":
		return newDocument(out, c.Path, "lesson", []string{".md"}, "Its text explains each part", "check FILE", "--lessons DIR")
	}
	return newWorker(out, c.Kind, c.Path)
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// newDocument writes a scenario or a lesson. The next commands have FILE and DIR for its place.
func newDocument(out io.Writer, file, kind string, extensions []string, remark string, next ...string) error {
	if info, err := os.Stat(file); err == nil && info.IsDir() || os.IsPathSeparator(file[len(file)-1]) {
		return fmt.Errorf("%s is a folder; name a file, such as %s", file, filepath.Join(file, "mine"+extensions[0]))
	}
	// Without it the file would be passed over when its folder is checked.
	if !slices.Contains(extensions, extension(file)) {
		file += extensions[0]
	}
	text, err := starterFiles.ReadFile("starters/" + kind + extensions[0])
	if err != nil {
		return err
	}
	// The ids of a lesson's exercises and terms must differ from those of every other.
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	id := cmp.Or(strings.Trim(notInID.ReplaceAllString(strings.ToLower(name), "-"), "-"), fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(name))))
	text = bytes.ReplaceAll(text, []byte("NAME-"), []byte(id[:min(len(id), 60)]+"-"))
	if err := createAll(filepath.Dir(file), []newFile{{filepath.Base(file), text}}); err != nil {
		return err
	}
	places := strings.NewReplacer("FILE", shellPath(file), "DIR", shellPath(filepath.Dir(file)))
	_, err = fmt.Fprintf(out, "Wrote %s. %s. Next:\n\n  acklab %s\n", file, remark, places.Replace(strings.Join(next, "\n  acklab ")))
	return err
}

func newWorker(out io.Writer, kind, dir string) error {
	s := starterFor(kind)
	files, err := workerFiles(kind, s)
	if err != nil {
		return err
	}
	if err := createAll(dir, files); err != nil {
		return err
	}
	next := append(slices.Clone(s.Setup), "acklab grade --quick -- "+s.Command)
	if filepath.Clean(dir) != "." {
		next = slices.Insert(next, 0, "cd "+shellPath(dir))
	}
	_, err = fmt.Fprintf(out, "Wrote %s, a worker with one flaw. Let the grader find it:\n\n  %s\n\nREADME.md has the rest.\n",
		filepath.Join(dir, s.Source), strings.Join(next, "\n  "))
	return err
}

func workerFiles(kind string, s starter) ([]newFile, error) {
	var readme bytes.Buffer
	if err := template.Must(template.ParseFS(starterFiles, "starters/README.md.tmpl")).Execute(&readme, s); err != nil {
		return nil, err
	}
	files := []newFile{{"README.md", readme.Bytes()}}
	if kind == "go" {
		return withGoProject(files)
	}
	sources, err := fs.Glob(starterFiles, "starters/"+kind+"/*")
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		file := newFile{name: path.Base(source)}
		if file.text, err = starterFiles.ReadFile(source); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// withGoProject adds what "Download as a project" gives, with the starter as its program.
func withGoProject(files []newFile) ([]newFile, error) {
	source, err := starterFiles.ReadFile("starters/go/worker.go.txt")
	if err != nil {
		return nil, err
	}
	more, err := project.Files(string(source), nil)
	for _, file := range more {
		files = append(files, newFile{filepath.FromSlash(file.Name), file.Text})
	}
	return files, err
}

var plainPath = regexp.MustCompile(`^[\pL\pN_./:+@-]+$`)

// shellPath writes a path so that it can be pasted as a command's argument.
func shellPath(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	switch {
	case plainPath.MatchString(filepath.ToSlash(name)):
		return name
	case runtime.GOOS == "windows":
		return `"` + name + `"`
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
