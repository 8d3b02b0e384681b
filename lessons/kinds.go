package lessons

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
)

// exerciseKind has the keys that it adds to commonKeys. read fills in the exercise's Form,
// Solution and Wrong from them.
type exerciseKind struct {
	keys []string
	// code are more keys. They, and proseKeys, may be given once for each language.
	code []string
	read func(*exerciseReader) grader
}

var exerciseKinds = map[string]exerciseKind{
	"choice":    {keys: []string{"choices"}, read: readChoice},
	"sort":      {keys: []string{"bins", "items"}, read: readSort},
	"predict":   {keys: []string{"run", "pick", "scenario", "count", "at", "solution", "wrong"}, read: readPredict},
	"blanks":    {keys: []string{"run", "then", "text", "language", "accept", "any_case", "mistakes", "solution", "wrong"}, read: readBlanks},
	"order":     {keys: []string{"scenario", "program", "restart"}, code: []string{"before", "after", "distractors", "solution", "wrong"}, read: readOrder},
	"fix":       {keys: []string{"scenario", "program", "restart"}, code: []string{"start", "solution", "wrong"}, read: readFix},
	"functions": {code: []string{"start", "tests", "solution", "wrong"}, read: readFunctions},
	"console":   {keys: []string{"scenario", "exercise"}, read: readOnStage},
	"break":     {keys: []string{"scenario", "exercise"}, read: readOnStage},
}

var (
	languages = []string{stage.Go, stage.Python}
	proseKeys = []string{"task", "hints", "why"}
)

var commonKeys = []string{"id", "kind", "title", "difficulty", "task", "hints", "why", "myth", "needs"}

var difficulties = []string{"easy", "medium", "hard"}

const xpPerLevel = 10

func readExercise(r *reader, f fence) Block {
	node := r.yaml(f.lines, f.line+1)
	node.Entries("an exercise")
	name := node.Need("kind", "this exercise").OneOfAnyCase(slices.Sorted(maps.Keys(exerciseKinds))...)
	kind := exerciseKinds[name]
	keys := slices.Concat(commonKeys, kind.keys, kind.code)
	if kind.code != nil {
		keys = append(keys, languages...)
	}
	node.Only("a `"+name+"` exercise", keys...)

	var all []*Exercise
	for _, language := range languages {
		if own := node.Get(language); own != nil {
			own.Only("`"+language+"`", slices.Concat(kind.code, proseKeys)...)
			x := &exerciseReader{node: node, own: own, lesson: r}
			x.refuseSharedCode(kind.code)
			all = append(all, readOne(x, name, f))
			x.needLanguage(language)
		}
	}
	if all == nil {
		all = append(all, readOne(&exerciseReader{node: node, lesson: r}, name, f))
	}
	if len(all) > 1 {
		all[0].python = all[1]
	}
	r.lesson.Exercises = append(r.lesson.Exercises, all[0])
	return all[0]
}

// readOne reads an exercise in one language.
func readOne(x *exerciseReader, kind string, f fence) *Exercise {
	r := x.lesson
	e, links := &Exercise{Kind: kind, Lesson: r.lesson, line: f.line + 1}, &r.lesson.links
	x.exercise = e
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

	e.grader = exerciseKinds[kind].read(x)
	if e.Task == "" { // a kind may have supplied one
		x.need("task")
	}
	e.Title = cmp.Or(e.Title, e.ID)
	e.Version = versionOf(e, f.lines, r.file)
	return e
}

// exerciseReader reads the keys of one exercise block.
type exerciseReader struct {
	exercise *Exercise
	node     *yamlfile.Node
	own      *yamlfile.Node // the keys of one language, which come before those of node; or nil
	lesson   *reader
}

func (x *exerciseReader) get(key string) *yamlfile.Node {
	return cmp.Or(x.own.Get(key), x.node.Get(key))
}

func (x *exerciseReader) need(key string) *yamlfile.Node {
	if x.own == nil || x.node.Get(key) != nil && x.own.Get(key) == nil {
		return x.node.Need(key, "this exercise")
	}
	return x.own.Need(key, "this language")
}

// refuseSharedCode is for an exercise that has a key for a language. Code outside such a key would be dropped, or mixed into both.
func (x *exerciseReader) refuseSharedCode(keys []string) {
	for _, key := range keys {
		if v := x.node.Get(key); v != nil {
			v.Fail("this exercise gives its code by language, so move `%s` under `go` or `python`", key)
		}
	}
}

// needLanguage checks that the code which has been read is in the language of its key.
func (x *exerciseReader) needLanguage(language string) {
	const rule = "a Go program starts with `package main`, and a Python one does not"
	form := x.exercise.Form
	wholePrograms := []string{"start", "tests", "solution", "wrong"}
	if x.exercise.Kind == "order" {
		wholePrograms = nil
	}
	for _, key := range wholePrograms {
		if v := x.own.Get(key); v != nil && stage.LanguageOf(v.Text()) != language {
			v.Fail("this `%s` is under `%s`, and is not in that language; "+rule, key, language)
		}
	}
	switch {
	case form.Language != language:
		x.own.Fail("the code under `%s` is not in that language; "+rule, language)
	case form.Code != "" && stage.LanguageOf(form.Code) != language:
		x.own.Fail("the scenario's program is not in this language, so `%s` needs a `start`", language)
	}
}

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
