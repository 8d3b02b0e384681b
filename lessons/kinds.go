package lessons

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/yamlfile"
)

// exerciseKind has the keys that it adds to commonKeys. read fills in the exercise's Form,
// Solution and Wrong from them.
type exerciseKind struct {
	keys []string
	read func(*exerciseReader) grader
}

var exerciseKinds = map[string]exerciseKind{
	"choice":    {[]string{"choices"}, readChoice},
	"sort":      {[]string{"bins", "items"}, readSort},
	"predict":   {[]string{"run", "pick", "scenario", "count", "at", "solution", "wrong"}, readPredict},
	"blanks":    {[]string{"run", "then", "text", "language", "accept", "any_case", "solution", "wrong"}, readBlanks},
	"order":     {[]string{"scenario", "program", "restart", "before", "after", "distractors", "solution", "wrong"}, readOrder},
	"fix":       {[]string{"scenario", "program", "restart", "start", "solution", "wrong"}, readFix},
	"functions": {[]string{"start", "tests", "solution", "wrong"}, readFunctions},
	"console":   {[]string{"scenario", "exercise"}, readOnStage},
	"break":     {[]string{"scenario", "exercise"}, readOnStage},
}

var commonKeys = []string{"id", "kind", "title", "difficulty", "task", "hints", "why", "myth", "needs"}

var difficulties = []string{"easy", "medium", "hard"}

const xpPerLevel = 10

func readExercise(r *reader, f fence) Block {
	e, links := &Exercise{Lesson: r.lesson, line: f.line + 1}, &r.lesson.links
	x := &exerciseReader{exercise: e, node: r.yaml(f.lines, e.line), lesson: r}
	x.node.Entries("an exercise")
	e.Kind = x.need("kind").OneOfAnyCase(slices.Sorted(maps.Keys(exerciseKinds))...)
	kind := exerciseKinds[e.Kind]
	x.node.Only("a `"+e.Kind+"` exercise", slices.Concat(commonKeys, kind.keys)...)

	e.ID = readID(x.need("id"))
	e.Title = x.get("title").Trimmed()
	e.needs = x.get("needs").Trimmed()
	for _, other := range slices.Concat(r.course.Exercises(), r.lesson.Exercises) {
		if other.ID == e.ID {
			x.get("id").Fail("the exercise at %s:%d has the id %q already; give this one another", other.Lesson.File, other.line, e.ID)
		}
	}
	e.Difficulty = cmp.Or(x.get("difficulty").OneOfAnyCase(difficulties...), "easy")
	e.XP = xpPerLevel * (1 + slices.Index(difficulties, e.Difficulty))
	e.Task = links.markdown(x.get("task"))
	e.Hints = links.markdownList(x.get("hints"))
	e.Why = links.markdown(x.get("why"))
	e.Myth = links.markdown(x.get("myth"))

	e.grader = kind.read(x)
	if e.Task == "" { // a kind may have supplied one
		x.need("task")
	}
	e.Title = cmp.Or(e.Title, e.ID)
	e.Version = versionOf(e, f.lines, r.file)
	r.lesson.Exercises = append(r.lesson.Exercises, e)
	return e
}

// exerciseReader reads the keys of one exercise block.
type exerciseReader struct {
	exercise *Exercise
	node     *yamlfile.Node
	lesson   *reader
}

func (x *exerciseReader) get(key string) *yamlfile.Node { return x.node.Get(key) }

func (x *exerciseReader) need(key string) *yamlfile.Node { return x.node.Need(key, "this exercise") }

// needWithout checks that the exercise has a key, and none of those that do not go with it.
func (x *exerciseReader) needWithout(key string, others ...string) {
	x.need(key)
	for _, other := range others {
		if v := x.get(other); v != nil {
			v.Fail("`%s` does not go with `%s`; remove one", other, key)
		}
	}
}

// scenario reads the key of that name, and puts the scenario in the form.
func (x *exerciseReader) scenario() *sim.Scenario {
	v := x.need("scenario")
	x.exercise.Form.Scenario = x.lesson.scenario(v.Trimmed(), v.TextLine())
	return x.exercise.Form.Scenario
}

// commands reads a key that holds the lines of a redis block.
func (x *exerciseReader) commands(key string) *commandBlock {
	v := x.need(key)
	return parseCommands(strings.Split(v.Text(), "\n"), v.TextLine(), x.exercise.needs)
}

// answers reads `solution` and `wrong`, each into the parts of an answer.
func (x *exerciseReader) answers(parts func(*yamlfile.Node) []string) {
	x.exercise.Solution.Parts = parts(x.need("solution"))
	x.exercise.Wrong.Parts = parts(x.need("wrong"))
}
