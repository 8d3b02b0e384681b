package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/yamlfile"
)

// reader reads one lesson. Like all that reads a part of one, it reports a mistake by
// panicking with a *yamlfile.Error, which readLesson returns as a Mistake.
type reader struct {
	file         lessonFile
	course       *Course // the lessons before this one
	lesson       *Lesson
	lastCommands *commandBlock // of the latest redis block
}

func failAt(line int, format string, args ...any) { yamlfile.Pos{Line: line}.Fail(format, args...) }

// yaml parses some lines, the first of which has that number in the file.
func (r *reader) yaml(lines []string, firstLine int) *yamlfile.Node {
	// The last line has its end too, which a `|` block keeps.
	lines = append(slices.Clip(lines), "")
	warn := func(w yamlfile.Warning) { r.lesson.Warnings = append(r.lesson.Warnings, w.String()) }
	return yamlfile.Parse(yamlfile.Source{File: r.file.path, Lines: lines, LinesAbove: firstLine - 1, Prose: true, Warn: warn})
}

var idForm = regexp.MustCompile(`^\w[\w.-]{0,99}$`)

func readID(v *yamlfile.Node) string {
	if !idForm.MatchString(v.Trimmed()) {
		v.Fail("%q cannot be an id; use up to 100 letters, digits, - and _", v.Text())
	}
	return v.Trimmed()
}

var numbered = regexp.MustCompile(`^\d+[-_. ]+`)

func lessonName(file string) string {
	return numbered.ReplaceAllString(strings.TrimSuffix(file, path.Ext(file)), "")
}

func readLesson(c *Course, file lessonFile) (*Lesson, *Mistake) {
	r := &reader{file: file, course: c, lesson: &Lesson{Name: lessonName(file.name), File: file.path}}
	if mistake, failed := errors.AsType[*yamlfile.Error](r.read()); failed {
		return nil, &Mistake{File: file.path, Line: mistake.Pos.Line, Message: mistake.Msg}
	}
	return r.lesson, nil
}

func (r *reader) read() (err error) {
	defer yamlfile.Catch(&err)
	text, err := readText(r.file.folder, r.file.name)
	if err != nil {
		failAt(0, "%v", err)
	}
	lines := yamlfile.Lines(r.file.path, text)
	if strings.Trim(r.lesson.Name, ".") == "" {
		failAt(0, "the file's name is only a number; add a word, as in 01-refunds.md")
	}
	r.body(lines, r.frontMatter(lines))
	return nil
}

// readText returns a file's text. Its error does not repeat the file's name.
func readText(folder fs.FS, name string) (string, error) {
	f, err := folder.Open(name)
	var data []byte
	if err == nil {
		defer f.Close()
		data, err = io.ReadAll(io.LimitReader(f, yamlfile.MaxSize+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "", pathErr.Err
	}
	if len(data) > yamlfile.MaxSize {
		return "", fmt.Errorf("the file is larger than %d KiB", yamlfile.MaxSize>>10)
	}
	return yamlfile.Decode(data), err
}

// frontMatter returns the index of the first line after it.
func (r *reader) frontMatter(lines []string) int {
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	start := max(0, slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" }))
	if !isRule(lines[start]) {
		failAt(start+1, "a lesson starts with front matter: a line of ---, `title: …`, and another line of ---")
	}
	length := slices.IndexFunc(lines[start+1:], isRule)
	if length < 0 {
		failAt(start+1, "the front matter never ends; close it with a line of ---")
	}
	v, l := r.yaml(lines[start+1:][:length], start+2), r.lesson
	v.Only("the front matter", "title", "summary", "minutes", "aims", "assumes", "terms")
	l.Title = v.Need("title", "the front matter").Trimmed()
	l.Summary = l.links.markdown(v.Get("summary"))
	l.Minutes = v.Get("minutes").Number(0, math.MaxInt32)
	l.Aims = l.links.markdownList(v.Get("aims"))
	l.Assumes = l.links.markdown(v.Get("assumes"))
	for _, item := range v.Get("terms").OneOrMore() {
		l.Terms = append(l.Terms, r.term(item))
	}
	return start + length + 2
}

func (r *reader) term(item *yamlfile.Node) *Term {
	item.Only("a term", "id", "term", "means")
	t := &Term{
		ID:     readID(item.Need("id", "this item")),
		Name:   item.Need("term", "this item").Trimmed(),
		Means:  r.lesson.links.markdown(item.Need("means", "this item")),
		Lesson: r.lesson,
	}
	for _, other := range slices.Concat(r.course.Terms(), r.lesson.Terms) {
		if other.ID == t.ID {
			item.Fail("the term %q is defined in %s already; link to it, or give this one another id", t.ID, other.Lesson.File)
		}
	}
	return t
}

func (r *reader) scenario(name string, line int) *sim.Scenario {
	sc := r.course.scenario(name)
	if sc == nil {
		failAt(line, "there is no scenario called %q; \"acklab list\" names the built-in ones, "+
			"and one of yours is named after its file, which must load", name)
	}
	return sc
}

// findProgram returns a scenario's program of that name, or with "" its first.
func findProgram(sc *sim.Scenario, name string, line int) sim.Program {
	var names []string
	for _, p := range sc.Programs {
		if p.Name == name || name == "" {
			return p
		}
		names = append(names, p.Name)
	}
	// The file is named, since it may be one of the reader's that has replaced a built-in scenario.
	failAt(line, "%s has no worker's program %q; its file, %s, has: %s", sc.Name, name, sc.Spec.File, cmp.Or(strings.Join(names, ", "), "none"))
	return sim.Program{}
}
