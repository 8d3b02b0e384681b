package scenario

import (
	"bytes"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/program/python"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Always is the count in Job.Fails of a message that fails every attempt.
const Always = math.MaxInt32

// decoder builds a Scenario from nodes.
type decoder struct {
	*Scenario
	clients []string // the undeclared senders so far
}

// Parse reads a scenario. Its error is a *yamlfile.Error that names file.
func Parse(file string, data []byte) (_ *Scenario, err error) {
	defer yamlfile.Catch(&err)
	start := yamlfile.Pos{File: file, Line: 1, Col: 1}
	if len(data) > yamlfile.MaxSize {
		start.Fail("the file is larger than %d KiB; use `times` for repeated commands", yamlfile.MaxSize>>10)
	}
	var warnings []yamlfile.Warning
	warn := func(w yamlfile.Warning) { warnings = append(warnings, w) }
	text := yamlfile.Decode(data)
	root := yamlfile.Parse(yamlfile.Source{File: file, Lines: yamlfile.Lines(file, text), Warn: warn})
	if root.Kind == yamlfile.Absent {
		start.Fail("the file is empty; a scenario needs `title` and `steps`")
	}
	root.Only("a scenario", keysOf("scenario")...)
	d := &decoder{Scenario: &Scenario{
		Name:      strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)),
		File:      file,
		Data:      bytes.Clone(data),
		Warnings:  warnings,
		Title:     root.Need("title", "a scenario").NonBlank(),
		Summary:   root.Get("summary").Text(),
		Needs:     needs(root.Get("needs")),
		Epoch:     epoch(root.Get("clock_starts")),
		Queues:    root.Get("queue").Texts(),
		DLQ:       root.Get("dlq").NonBlank(),
		NameField: root.Get("name_field").NonBlank(),
	}}
	d.NamesTimes = root.Get("clock_starts") != nil || namesTime(text, d.Epoch)
	d.Server = readServer(d.Scenario, root.Get("server"))
	d.jobs(root.Get("jobs"))
	actors := root.Get("actors").Entries("`actors`")
	d.Vars = varNames(actors)
	d.programs(root.Get("programs"))
	for _, e := range actors {
		d.Actors = append(d.Actors, d.actor(e))
	}
	steps := root.Need("steps", "a scenario")
	if d.Steps = d.steps(steps); len(d.Steps) == 0 {
		steps.Fail("`steps` is empty; add one, as in - {do: PING, reply: PONG}")
	}
	for _, n := range root.Get("exercises").List() {
		d.Exercises = append(d.Exercises, d.exercise(n))
	}
	d.explore(root.Get("explore"))
	checkServer(d.Scenario)
	return d.Scenario, nil
}

func needs(n *yamlfile.Node) Version {
	if n == nil {
		return Version{6, 2}
	}
	v, ok := ParseVersion(n.Text())
	if !ok {
		n.Fail("`needs` takes a Redis version such as \"7.0\", not %q", n.Raw)
	}
	return v
}

func (d *decoder) jobs(n *yamlfile.Node) {
	shared := slices.Clone(d.Queues)
	for _, e := range n.Entries("`jobs`") {
		e.Value.Only("a job", keysOf("job")...)
		job := &Job{
			Name:       e.Key.Raw,
			Takes:      millis(e.Value.Get("takes")),
			Fails:      attemptCounts(e.Value.Get("fails"), "fails"),
			Crashes:    attemptCounts(e.Value.Get("crashes"), "crashes"),
			Queues:     e.Value.Get("queue").Texts(),
			Groups:     e.Value.Get("group").Texts(),
			Processing: e.Value.Get("processing").Texts(),
		}
		if job.Queues == nil {
			job.Queues = shared
		}
		for _, queue := range job.Queues {
			if !slices.Contains(d.Queues, queue) {
				d.Queues = append(d.Queues, queue)
			}
		}
		d.Jobs = append(d.Jobs, job)
	}
}

func attemptCounts(n *yamlfile.Node, what string) map[string]int {
	counts := map[string]int{}
	if n != nil && n.Kind == yamlfile.Map {
		for _, e := range n.Entries(what) {
			counts[e.Key.Raw] = e.Value.Number(0, Always)
		}
		return counts
	}
	for _, name := range n.Texts() {
		counts[name] = Always
	}
	return counts
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// varNames lists every actor's vars, since `start` may give any actor any program.
func varNames(actors []yamlfile.Pair) []string {
	var all []string
	for _, actor := range actors {
		for _, e := range actor.Value.Get("vars").Entries("`vars`") {
			if !identifier.MatchString(e.Key.Raw) || slices.Contains(python.Globals, e.Key.Raw) {
				e.Key.Fail("%q cannot name a var; use letters, digits and _, and not a name that programs already have", e.Key.Raw)
			}
			all = append(all, e.Key.Raw)
		}
	}
	return all
}

func (d *decoder) actor(e yamlfile.Pair) *Actor {
	n := e.Value
	n.Only("an actor", keysOf("actor")...)
	a := &Actor{
		Name:     e.Key.Raw,
		Program:  pick(n.Get("program"), "program", d.Programs),
		Job:      pick(n.Get("job"), "job", d.Jobs),
		Restarts: n.Get("restart") != nil,
		Restart:  millis(n.Get("restart")),
	}
	if vars := n.Get("vars"); !vars.IsEmpty() {
		a.Vars, _ = plainValue(vars).(map[string]any)
	}
	return a
}

var slug = regexp.MustCompile(`^\w[\w.-]*$`)

func (d *decoder) exercise(n *yamlfile.Node) *Exercise {
	const what = "an exercise"
	n.Only(what, keysOf("exercise")...)
	id := n.Need("id", what)
	e := &Exercise{
		Pos:   n.Pos,
		ID:    id.NonBlank(),
		Title: n.Get("title").Text(),
		Task:  n.Need("task", what).NonBlank(),
		Goal:  d.conditions(n.Need("goal", what), "`goal`"),
		Hints: n.Get("hints").Texts(),
		Allow: actionKinds,
	}
	if !slug.MatchString(e.ID) || d.Exercise(e.ID) != nil {
		id.Fail("%q cannot be this exercise's id; give it one of its own, of letters, digits, - and _", e.ID)
	}
	if from := n.Get("from"); from != nil {
		e.From = d.after(from)
	}
	if !d.AboutServer { // a crash would be one more way to wipe out what the exercise is about
		e.Allow = slices.DeleteFunc(slices.Clone(e.Allow), func(kind Kind) bool { return kind == Redis })
	}
	if allow := n.Get("allow"); allow != nil {
		e.Allow = nil
		for _, kind := range allow.OneOrMore() {
			e.Allow = append(e.Allow, Kind(kind.OneOf("kind of action", kindNames(actionKinds))))
		}
	}
	e.Solution = d.answer(e, n.Get("solution"), "solution")
	e.Wrong = d.answer(e, n.Get("wrong"), "wrong")
	if then := n.Get("then"); then != nil {
		e.Then = d.then(then)
	}
	return e
}

// then reads the steps that let the world run on after an exercise.
func (d *decoder) then(n *yamlfile.Node) []Step {
	steps, checks := d.steps(n), false
	for _, step := range steps {
		if step.Kind == Reset || step.Kind == Ask {
			step.Pos.Fail("`then` goes on from the student's run with nobody watching, so it cannot `%s`; remove this step", step.Kind)
		}
		checks = checks || step.Kind == Expect || step.Reply != nil || step.Error != nil
	}
	if !checks {
		n.Fail("`then` checks nothing; end it with a step such as - expect: {lost: 0}")
	}
	return steps
}

// after returns the number of steps up to and including the one that n names.
func (d *decoder) after(n *yamlfile.Node) int {
	var ids []string
	for _, step := range d.Steps {
		if step.ID != "" {
			ids = append(ids, step.ID)
		}
	}
	if ids == nil {
		n.Fail("unknown step id %q; add `id: %s` to the step after which the student takes over", n.Text(), n.Raw)
	}
	id := n.OneOf("step id", ids)
	return 1 + slices.IndexFunc(d.Steps, func(s Step) bool { return s.ID == id })
}

func (d *decoder) answer(e *Exercise, n *yamlfile.Node, what string) []Step {
	steps := d.steps(n)
	for _, step := range steps {
		if !slices.Contains(e.Allow, step.Kind) && step.Kind != Say && step.Kind != Expect {
			step.Pos.Fail("a student may not take a `%s` step in this exercise; change `allow`, or the %s", step.Kind, what)
		}
	}
	return steps
}

func (d *decoder) explore(n *yamlfile.Node) {
	if n == nil {
		return
	}
	n.Only("`explore`", keysOf("explore")...)
	d.Explore = &Explore{Setup: d.steps(n.Get("setup")), Actors: d.cast(n, "actors"), Traffic: d.cast(n, "traffic")}
	d.Explore.Faults, d.Explore.MustSurvive = readServerFaults(d.Scenario, n.Get("faults")), n.Get("must_survive").Bool()
	if d.Explore.MustSurvive && d.Explore.Faults == nil {
		n.Get("must_survive").Fail("there is no failure of Redis to survive; list some under `faults`")
	}
}

func (d *decoder) cast(explore *yamlfile.Node, key string) []*Actor {
	var actors []*Actor
	for _, name := range explore.Get(key).OneOrMore() {
		actors = append(actors, pick(name, "actor", d.Actors))
	}
	return actors
}
