package lessons_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim/testenv"
)

const kindsFile = "testdata/kinds.md"

func load(files ...string) *lessons.Course {
	return lessons.Load(append(scenarios.All(), scenarios.Tasks()...), files...)
}

var withKinds = sync.OnceValue(func() *lessons.Course { return load(kindsFile) })

func kindsText(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(kindsFile)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// write saves a lesson beside a copy of the samples, and returns its path.
func write(t *testing.T, name, text string) string {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, name)
	if err := os.CopyFS(filepath.Join(dir, "samples"), os.DirFS("testdata/samples")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

// edited returns the lesson of every kind with one change, and the line of that change.
func edited(t *testing.T, old, replacement string) (file string, line int) {
	t.Helper()
	before, after, found := strings.Cut(kindsText(t), old)
	if !found {
		t.Fatalf("the lesson has no %q", old)
	}
	return write(t, "kinds.md", before+replacement+after), strings.Count(before, "\n") + 1
}

func show(t *lessons.Transcript) string {
	var lines []string
	for _, line := range t.Lines {
		text := strings.TrimSpace(fmt.Sprint(line.Sender, " ", line.Command, " ", line.Remark))
		if line.Reply != nil {
			text += " → " + line.Reply.String()
		}
		lines = append(lines, text)
	}
	return strings.Join(lines, "\n")
}

// outline is all that a lesson's blocks show.
func outline(l *lessons.Lesson) string {
	var parts []string
	for _, block := range l.Blocks {
		switch b := block.(type) {
		case *lessons.Transcript:
			parts = append(parts, show(b))
		case lessons.Listing:
			parts = append(parts, b.In("python"))
		case lessons.Stage:
			parts = append(parts, "stage "+b.Scenario.Name)
		case lessons.Sample:
			parts = append(parts, show(b.CLI), fmt.Sprintf("%s: %s prints %s", b.Tabs[0].Language, b.Tabs[0].Excerpt, b.Tabs[0].Output))
		case *lessons.Exercise:
			parts = append(parts, fmt.Sprint(b.ID, " ", b.Title, " ", b.XP, b.Solution))
		default:
			parts = append(parts, fmt.Sprint(b))
		}
	}
	return strings.Join(parts, "\n")
}

func TestALessonShowsWhatItsCommandsGet(t *testing.T) {
	course := withKinds()
	if course.Mistakes != nil {
		t.Fatal(course.Mistakes)
	}
	got := outline(course.Lesson("kinds"))
	for _, want := range []string{
		"{2 blocks Blocks}\nstage killed-worker\nwhile True:",
		`reader XREAD BLOCK 0 STREAMS orders $ blocked: no reply yet
listener SUBSCRIBE news → [subscribe, news, 1]
Both wait.
XADD orders 4-0 order "<i>four</i>" → 4-0
reader → [[orders, [[4-0, [order, `,
		"PUBLISH news hello → 1\nlistener → [message, news, hello]\nXADD orders 1-0 order late → (error) ERR The ID",
		"60s later\nXLEN orders → 4\n",
		"GET name → shop\npython: print(\"hello\") prints hello\n[{Why? Because.}]",
		"kinds-console Rescue the orders 10", "kinds-fix Mend it 30", "{2 the-end The end}",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("it lacks:\n%s\nin:\n%s", want, got)
		}
	}
	if failures, skipped, err := course.Check(t.Context(), course.Lesson("kinds"), nil); failures != nil || skipped > 0 || err != nil {
		t.Error(failures, skipped, err)
	}
}

func TestALessonReadsTheSameHoweverItWasSaved(t *testing.T) {
	text, want := kindsText(t), outline(withKinds().Lesson("kinds"))
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
	for name, variant := range map[string]string{
		"BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": string(wide),
		"trailing spaces": strings.ReplaceAll(text, "\n", "  \n"), "a space in a duration": strings.ReplaceAll(text, "(wait 60s)", "(wait 60 s)"),
		"a duration in two units": strings.ReplaceAll(text, "(wait 60s)", "(wait 0m60s)"),
		"a blank line first":      "\n" + text, "spaces after fences": strings.NewReplacer("```\n", "```  \n", "```exercise\n", "```Exercise \n").Replace(text),
	} {
		course := load(write(t, "03-kinds.md", variant))
		// A lesson shows a duration as it was typed.
		plain := strings.NewReplacer("60 s", "60s", "0m60s", "60s").Replace
		if course.Mistakes != nil || plain(outline(course.Lesson("kinds"))) != plain(want) {
			t.Errorf("with %s it differs: %v", name, course.Mistakes)
		}
	}
}

func TestALessonsCommandsMayBeInLowerCase(t *testing.T) {
	text := regexp.MustCompile(`\b(X[A-Z]{3,}|PUBLISH|SUBSCRIBE) `).ReplaceAllStringFunc(kindsText(t), strings.ToLower)
	course := load(write(t, "kinds.md", text))
	if text == kindsText(t) || course.Mistakes != nil {
		t.Fatal(course.Mistakes)
	}
	if want, got := outline(withKinds().Lesson("kinds")), outline(course.Lesson("kinds")); !strings.EqualFold(want, got) {
		t.Errorf("want %s\ngot  %s", want, got)
	}
}

func TestAMistakeHasItsLineAndTheOtherLessonsLoad(t *testing.T) {
	testenv.Long(t)
	others := len(withKinds().Lessons) - 1
	for _, c := range []struct {
		old, replacement, says string
		offset                 int // of the line to blame from the changed one
	}{
		{"---\ntitle", "title", "starts with front matter", 0},
		{"minutes: 5", "minutes: five", "takes a whole number", 0},
		{"minutes: 5", "minutes: *", "put quotes around", 0},
		{"minutes: 5", "minutes: " + strings.Repeat("[", 100_000), "nested more than 64 deep", 0},
		{"minutes: 5", "minutes:\n" + strings.Repeat("- ", 100_000), "nested more than 64 deep", 1},
		{"minutes: 5", "minuets: 5", `unknown key "minuets"`, 0},
		{"minutes: 5", "\tminutes: 5", "not tabs", 0},
		{"killed-worker\n", "killed-wroker\n", `no scenario called "killed-wroker"`, 0},
		{"killed-worker/claims", "killed-worker/clams", "killed-worker.yaml, has: reads-only, claims", 0},
		{"# Both wait.", "(integer) 3", "leave replies out", 0},
		{"# Both wait.", `SET a "b`, "cannot read the command", 0},
		{"(wait 60s)", "(wait 60)", "has no unit", 0},
		{"continue needs", "contnu needs", `unknown option "contnu"`, 0},
		{"greet\n", "great\n", `no sample "great"`, 0},
		{"```exercise", "```exrcise", "no kind of block", 0},
		{"kind: sort", "kind: sorting", "write one of: blanks, break", 0},
		{"id: kinds-sort", "id: kinds-choice", "already", 0},
		{"why: It is owed.", "why: It is owed, always", "a comma ended `why` early", 0},
		{"bin: Streams", "bin: Lists", `unknown bin "Lists"`, 0},
		{"task: Sort these.", "task: *Sort* these.", "put quotes around", 0},
		{"solution: 27", "pick: [lag]\nsolution: 27", "`pick` finds no", -1},
		{"solution: [MAXLEN, 2]", "solution: [MAXLEN]", "1 items, for 2 blanks", 0},
		{"exercise: rescue", "exercise: resque", "rescue, send-it-twice", 0},
		{"The end\n-------\n", "```redis\nPING\n", "never ends", 0},
		{"The end\n", "caf\xe9\n", "not UTF-8", 0},
	} {
		file, line := edited(t, c.old, c.replacement)
		course := load(file)
		want := fmt.Sprintf("%s:%d: ", file, line+c.offset)
		if len(course.Mistakes) != 1 || !strings.HasPrefix(course.Mistakes[0].Error(), want) || !strings.Contains(course.Mistakes[0].Message, c.says) {
			t.Errorf("%q: got %v, want %s…%s", c.replacement, course.Mistakes, want, c.says)
		}
		if len(course.Lessons) != others {
			t.Errorf("%q: %d lessons loaded, want %d", c.replacement, len(course.Lessons), others)
		}
	}
}

func TestEachCheckCanFail(t *testing.T) {
	testenv.Long(t)
	for _, c := range []struct{ old, replacement, says string }{
		{"term:kinds-term", "term:nothing", "kinds.md:10:1: the link to term:nothing"},
		{"scenario:killed-worker", "scenario:nothing", "the link to scenario:nothing"},
		{"scenario:killed-worker", "lesson:kinds#nothing", "a heading or an exercise"},
		{"#the-end", "other.md", "the link to other.md"},
		{"why: Only commands do.", "why: See [this](lesson:nothing).", "the link to lesson:nothing"},
		{"late (error)", "late", "end the line with (error)"},
		{"PUBLISH news hello", "PUBLISH news hello (error)", "want (error)"},
		{"solution: 27", "solution: 5", "kinds-predict: solution\n  want it to pass\n  got  The last reply is 27."},
		{"wrong: 0", "wrong: three", "kinds-fate: wrong answer\n  want it to fail"},
		{"wrong: [MINID, 2]", "wrong: [MINID, 4]", "kinds-command: wrong answer"},
		{"(read[0][1] if read else []) + stale", "(read[0][1] if read else [])", "kinds-fix: solution"},
		{"program: starter", "program: reference", "kinds-fix: start"},
		{"return a < b", "return a < c", "fails for what it does"},
	} {
		file, _ := edited(t, c.old, c.replacement)
		course := load(file)
		if course.Mistakes != nil {
			t.Fatal(course.Mistakes)
		}
		failures, _, err := course.Check(t.Context(), course.Lesson("kinds"), nil)
		if err != nil || len(failures) != 1 || !strings.Contains(failures[0].String(), c.says) {
			t.Errorf("%q: got %v, %v; want %s", c.replacement, failures, err, c.says)
		}
	}
}

func TestAFileReplacesTheBuiltInLessonOfItsName(t *testing.T) {
	names := func(c *lessons.Course) (all []string) {
		for _, l := range c.Lessons {
			all = append(all, l.Name)
		}
		return all
	}
	mine, twin := write(t, "lists.md", "---\ntitle: Mine\n---\n"), write(t, "2-lists.md", "---\ntitle: Twin\n---\n")
	course := load(mine, twin)
	if !slices.Equal(names(course), names(load())) || course.Lesson("lists").Title != "Mine" {
		t.Errorf("the lessons are %v", names(course))
	}
	if len(course.Mistakes) != 1 || course.Mistakes[0].File != twin {
		t.Errorf("the mistakes are %v", course.Mistakes)
	}
}

func TestALessonsHeadingsSkipNoLevel(t *testing.T) {
	file := write(t, "levels.md", "---\ntitle: Levels\n---\n### First\n### Second\n# Third\n")
	var levels []int
	for _, block := range load(file).Lesson("levels").Blocks {
		levels = append(levels, block.(lessons.Heading).Level)
	}
	if !slices.Equal(levels, []int{2, 3, 2}) {
		t.Errorf("the levels are %v", levels)
	}
}
