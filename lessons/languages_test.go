package lessons_test

import (
	"fmt"
	"go/format"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

const languagesFile = "testdata/languages.md"

var withBoth = sync.OnceValue(func() *lessons.Course { return load(kindsFile, languagesFile) })

func TestEveryBuiltInExerciseThatAsksForCodeHasBothLanguages(t *testing.T) {
	for _, e := range builtIn(t).Exercises() {
		if !slices.Contains([]string{"fix", "order", "functions"}, e.Kind) {
			continue
		}
		if python := e.In(stage.Python); e.Form.Language != stage.Go || python.Form.Language != stage.Python || python.Hints == nil || e.Hints == nil {
			t.Errorf("%s lacks a language, or its hints", e.ID)
		}
		solution := strings.Join(e.Solution.Parts, "\n")
		if e.Kind == "order" {
			solution = e.Form.Before + "\n" + solution + "\n" + e.Form.After
		}
		for _, source := range []string{e.Form.Code, solution} {
			formatted, err := format.Source([]byte(source))
			if err != nil || strings.TrimSpace(string(formatted)) != strings.TrimSpace(source) {
				t.Errorf("%s needs gofmt (%v):\n%s", e.ID, err, source)
			}
			if source != "" && !testing.Short() {
				if err := stage.CheckGo(t.Context(), source); err != nil {
					t.Errorf("%s does not compile: %v", e.ID, err)
				}
			}
		}
	}
}

func TestEachLanguageHasItsOwnTextsOrElseTheShared(t *testing.T) {
	for _, c := range []struct{ id, language, task, hint, code string }{
		{"both-order", "go", "Lose nothing.", "Work first.", "package main"},
		{"both-order", "python", "Lose nothing.", "Work first.", "while True:"},
		{"both-fix", "go", "green", "rdb.XAutoClaim", "func readNew("},
		{"both-fix", "python", "green", "r.xautoclaim", "attempt("},
		{"both-functions", "go", "Were a and b", "", "func together("},
		{"both-functions", "python", "Return `True`", "", "def together("},
		{"kinds-fix", "go", "green", "", "attempt("}, // which has only Python
	} {
		e := withBoth().Exercise(c.id).In(c.language)
		if e.ID != c.id || !strings.Contains(e.Task, c.task) || !strings.Contains(strings.Join(e.Hints, " "), c.hint) || !strings.Contains(e.Form.Before+e.Form.Code, c.code) {
			t.Errorf("%+v: got %q, %q and %q", c, e.Task, e.Hints, e.Form.Before+e.Form.Code)
		}
	}
}

func TestAnAnswerIsGradedInTheLanguageThatItIsWrittenIn(t *testing.T) {
	testenv.Long(t)
	for _, id := range []string{"both-order", "both-fix", "both-functions"} {
		e := withBoth().Exercise(id)
		for _, language := range []string{stage.Go, stage.Python} {
			for want, answer := range map[string]lessons.Answer{"passed": e.In(language).Solution, "failed": e.In(language).Wrong} {
				if got := judge(t, e, answer); !strings.HasPrefix(got, want) || e.For(answer) != e.In(language) {
					t.Errorf("%s in %s: want it %s, got %s", id, language, want, got)
				}
			}
		}
	}
	order := withBoth().Exercise("both-order")
	mixed := lessons.Answer{Parts: []string{order.Solution.Parts[0], order.In(stage.Python).Solution.Parts[1]}}
	if got := judge(t, order, mixed); !strings.Contains(got, "does not fit") {
		t.Errorf("pieces of both languages: %s", got)
	}
	if got := judge(t, withBoth().Exercise("kinds-functions"), withBoth().Exercise("both-functions").Solution); !strings.Contains(got, "only in Python") {
		t.Errorf("Go for an exercise in Python: %s", got)
	}
}

func TestVerdictsOnGoFunctions(t *testing.T) {
	const together = "func together(a, b string) bool {\n"
	const right = together + "return a[:len(a)-2] == b[:len(b)-2]\n}\n"
	for _, c := range []struct{ code, result, says string }{ // code starts at line 2
		{right, "passed", "2 of 2"},
		{right + "func min(a, b int) int { return a }\nfunc init() {}\nvar _ = 1", "passed", "2 of 2"},
		{"var together = func(a, b string) bool { return len(a) == len(b) }", "passed", "2 of 2"},
		{"import “fmt”\n" + together + "fmt.Println(b)\nreturn true\n}", "failed", "1 of 2 cases hold. Your code printed: 1700000000000-1 · 50-0"},

		{together + "return a ==\n}", "failed", "line 4: expected operand"},
		{together + "return true\n", "failed", "line 3: expected '}'"},
		{together + "n := 1\nreturn true\n}", "failed", "line 3: declared and not used: n"},
		{together + "return strings.HasPrefix(a, b)\n}", "failed", `line 3: undefined: strings; add "strings"`},
		{together + "\nreturn a[99] == b[0]\n}", "failed", "line 4: panic: runtime error: index out of range"},
		{together + "return at(nil)\n}\nfunc at(p *bool) bool {\nreturn *p\n}", "failed", "line 6: panic: runtime error: invalid memory address"},
		{together + "panic(\"no\")\n}", "failed", "line 3: panic: no"},
		{together + "for {\n}\n}", "failed", "never ends"},
		{"func apart(a, b string) bool { return true }", "failed", "`together`, which is not defined"},
		{"func together(a string) bool { return true }", "failed", "could not go on: too many arguments"},
		{right + "func run() {}", "failed", "line 5: the tests need the name `run`"},

		// These try to pass without solving it.
		{"const true = false\n" + together + "return false\n}", "failed", "line 2: the tests need the name `true`"},
		{"func check(string, bool, bool) {}\n" + together + "return false\n}", "failed", "line 2: the tests need the name `check`"},
		{"type same bool\nfunc (same) String() string { return \"\" }\nfunc together(a, b string) same { return false }", "failed", "1 of 2"},
		{"func init() { check(\"mine\", 1, 1) }\n" + together + "return false\n}", "failed", "2 of 3"},
		{"import \"log\"\n" + together + "check(\"mine\", 1, 1)\nlog.Fatal(\"done\")\nreturn false\n}", "failed", "done"},
		{"import \"time\"\n" + together + "check(\"mine\", 1, 1)\ntime.Sleep(1000 * time.Hour)\nreturn false\n}", "failed", "never came to its end"},
	} {
		got := judge(t, withBoth().Exercise("both-functions"), lessons.Answer{Parts: []string{"package main\n" + c.code}})
		if !strings.HasPrefix(got, c.result) || !strings.Contains(got, c.says) {
			t.Errorf("%q: got %s; want it %s, with %q", c.code, got, c.result, c.says)
		}
	}
}

// lessonOf is a lesson whose one exercise starts with its keys at line 7.
func lessonOf(t *testing.T, keys string) (*lessons.Course, string) {
	file := write(t, "mine.md", "---\ntitle: Mine\n---\n```exercise\nid: mine\ntask: Do it.\n"+keys+"```\n")
	return load(file), file
}

func TestMistakesInAnExercisesLanguages(t *testing.T) {
	const fix, inGo = "kind: fix\nscenario: orders\n", `"package main"`
	for _, c := range []struct {
		keys string
		line int
		says string
	}{
		{fix + "go: {solution: pass, wrong: pass}\n", 9, "this `solution` is under `go`, and is not in that language"},
		{fix + "go:\n  solution: " + inGo + "\n  wrong: pass\n", 11, "this `wrong` is under `go`"},
		{fix + "python:\n  start: " + inGo + "\n  solution: pass\n  wrong: pass\n", 10, "this `start` is under `python`"},
		{fix + "go: {solution: " + inGo + "}\n", 9, "this language needs `wrong`"},
		{fix + "go: {solution: " + inGo + ", wrong: " + inGo + ", title: T}\n", 9, `unknown key "title"`},
		{fix + "solution: pass\nwrong: pass\ngo: {solution: " + inGo + ", wrong: " + inGo + "}\n", 9, "move `solution` under `go` or `python`"},
		{"kind: order\nscenario: orders\ngo: {solution: [a, b], wrong: [b, a]}\n", 9, "a Go program starts with `package main`"},
		{"kind: functions\ngo: {start: " + inGo + ", tests: " + inGo + ", solution: " + inGo + ", wrong: " + inGo + "}\n", 8, "must define the functions"},
		{"kind: choice\ngo: {}\n", 8, `unknown key "go"`},
	} {
		course, file := lessonOf(t, c.keys)
		want := fmt.Sprintf("%s:%d: ", file, c.line)
		if len(course.Mistakes) != 1 || !strings.HasPrefix(course.Mistakes[0].Error(), want) || !strings.Contains(course.Mistakes[0].Message, c.says) {
			t.Errorf("%q: got %v, want %s…%s", c.keys, course.Mistakes, want, c.says)
		}
	}
}

func TestAnExerciseMayBeOnlyInGo(t *testing.T) {
	course, _ := lessonOf(t, `kind: functions
go:
  start: "package main\nfunc one() int { return 0 }"
  tests: |
    package main
    import ("context"; "github.com/redis/go-redis/v9")
    func test(context.Context, *redis.Client) { check("one()", one(), 1) }
  solution: "package main\nfunc one() int { return 1 }"
  wrong: "package main\nfunc one() int { return 1 + 0 }"
`)
	if course.Mistakes != nil {
		t.Fatal(course.Mistakes)
	}
	e := course.Exercise("mine")
	if got := judge(t, e, lessons.Answer{Parts: []string{"def one():\n    return 1"}}); e.In(stage.Python) != e || !strings.Contains(got, "only in Go") {
		t.Errorf("an answer in Python: %s", got)
	}
	failures, _, err := course.Check(t.Context(), e.Lesson, nil)
	if err != nil || len(failures) != 1 || failures[0].Subject != "exercise mine: wrong answer" {
		t.Errorf("got %v, %v", failures, err)
	}
}

func TestCheckNamesTheLanguageThatFails(t *testing.T) {
	text, err := os.ReadFile(languagesFile)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, replacement, says string }{
		{"\treturn a[0] == b[0]", "\treturn len(a) == len(b)", "exercise both-functions: go: wrong answer"},
		{" return a[0] == b[0]", " return len(a) == len(b)", "exercise both-functions: python: wrong answer"},
	} {
		course := load(write(t, "languages.md", strings.Replace(string(text), c.old, c.replacement, 1)))
		lesson := *course.Lesson("languages")
		lesson.Exercises = []*lessons.Exercise{course.Exercise("both-functions")}
		if failures, _, err := course.Check(t.Context(), &lesson, nil); err != nil || len(failures) != 1 || failures[0].Subject != c.says {
			t.Errorf("%q: got %v, %v", c.replacement, failures, err)
		}
	}
}
