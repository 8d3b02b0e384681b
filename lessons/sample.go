package lessons

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/acklab/acklab/sim/yamlfile"
)

// sampleFiles are a sample's programs, in the order of their tabs.
var sampleFiles = []struct{ name, language string }{{"main.go", "go"}, {"main.py", "python"}, {"main.js", "javascript"}}

func readSample(r *reader, f fence) Block {
	s := Sample{Name: f.word()}
	read := func(name string) (string, bool) {
		file := path.Join("samples", s.Name, name)
		text, err := readText(r.file.folder, file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			failAt(f.line+1, "cannot read %s: %v", file, err)
		}
		return text, err == nil
	}
	if text, ok := read("cli.txt"); ok {
		lines, needs := strings.Split(text, "\n"), ""
		if version, ok := strings.CutPrefix(lines[0], "# needs "); ok {
			lines[0], needs = "", strings.TrimSpace(version)
		}
		s.CLI = r.transcript(parseSampleCommands(lines, needs, f.line+1))
	}
	for _, file := range sampleFiles {
		if source, ok := read(file.name); ok {
			output, _ := read(file.name + ".out")
			whole, excerpt := cutExcerpt(source)
			s.Tabs = append(s.Tabs, Tab{Language: file.language, Source: whole, Excerpt: excerpt, Output: strings.TrimRight(output, "\n")})
		}
	}
	if s.CLI == nil && s.Tabs == nil {
		failAt(f.line+1, "there is no sample %q; beside the lesson, make samples/%s with a cli.txt, main.go, main.py or main.js", s.Name, s.Name)
	}
	return s
}

// parseSampleCommands reads a cli.txt, and blames the lesson's line for all of it.
func parseSampleCommands(lines []string, needs string, line int) *commandBlock {
	defer func() {
		cause := recover()
		if mistake, ok := cause.(*yamlfile.Error); ok {
			failAt(line, "line %d of its cli.txt: %s", mistake.Pos.Line, mistake.Msg)
		} else if cause != nil {
			panic(cause)
		}
	}()
	commands := parseCommands(lines, 1, needs)
	commands.mustPlay()
	for i := range commands.steps {
		commands.steps[i].line = line
	}
	return commands
}

var marker = regexp.MustCompile(`^\s*(?://|#)\s*(end )?excerpt\s*$`)

// cutExcerpt returns a program without its markers, and the parts between them, or else the same again.
func cutExcerpt(source string) (whole, excerpt string) {
	var all, parts []string
	inside, margin := false, ""
	for line := range strings.SplitSeq(strings.TrimRight(source, "\n"), "\n") {
		if m := marker.FindStringSubmatch(line); m != nil {
			inside, margin = m[1] == "", line[:strings.IndexAny(line, "/#")]
			if inside && parts != nil {
				parts = append(parts, "")
			}
			continue
		}
		all = append(all, line)
		if inside {
			parts = append(parts, strings.TrimPrefix(line, margin))
		}
	}
	if parts == nil {
		parts = all
	}
	return strings.Join(all, "\n"), strings.Trim(strings.Join(parts, "\n"), "\n")
}
