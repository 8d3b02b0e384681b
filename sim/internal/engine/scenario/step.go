package scenario

import (
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/internal/spell"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Kind is the verb of a step.
type Kind string

// The kinds of step.
const (
	Do     Kind = "do"
	Work   Kind = "work"
	Start  Kind = "start"
	Run    Kind = "run"
	Wait   Kind = "wait"
	Kill   Kind = "kill"
	Stall  Kind = "stall"
	Drop   Kind = "drop"
	Heal   Kind = "heal"
	Redis  Kind = "redis"
	Reset  Kind = "reset"
	Expect Kind = "expect"
	Ask    Kind = "ask"
	Say    Kind = "say"
)

// actionKinds are the steps that a student can take.
var actionKinds = []Kind{Do, Work, Start, Run, Wait, Kill, Stall, Drop, Heal, Redis}

// The values of `until` that are not command names, and of `what`.
const (
	UntilWork    = "work"
	UntilSleep   = "sleep"
	UntilBlocked = "blocked"
	DropRequest  = "request"
	DropReply    = "reply"
)

const maxTimes = 100_000

// Step is one step of a script, or a student's action. Only the fields of its Kind are set.
type Step struct {
	Pos  yamlfile.Pos
	Kind Kind
	ID   string
	Say  string

	Actor      string
	Args       []string          // do
	Times      int               // do; 0 if {n} is not to be replaced
	Reply      *Pattern          // do
	Error      *string           // do
	Name, Key  string            // work; Key also for redis
	Program    *Program          // start
	Until      string            // run; "" for one request
	Millis     int64             // wait, stall, redis
	What       string            // drop
	Job        *Job              // heal
	Failure    sandbox.Failure   // redis
	Title      string            // reset
	Server     *sandbox.Settings // reset; nil for the scenario's
	Conditions []Condition
	Question   *Question
}

// Question is a prediction.
type Question struct {
	Text    string
	Choices []Choice
}

// Choice is one answer to a Question.
type Choice struct {
	Text, Why string
	Correct   bool
}

// IsAction reports whether the step came from ParseAction, and not from a file.
func (s *Step) IsAction() bool { return s.Pos.Line == 0 }

// ServerFault is what a redis step does.
func (s *Step) ServerFault() ServerFault { return ServerFault{s.Failure, s.Millis, s.Key} }

// Numbered replaces {n} in text, for repetition n of a step with `times`.
func (s *Step) Numbered(text string, n int) string {
	if s.Times == 0 {
		return text
	}
	return strings.ReplaceAll(text, "{n}", strconv.Itoa(n))
}

// verb says which other keys a kind of step takes, and reads them. v is the verb's own value.
type verb struct {
	kind Kind
	keys []string
	read func(d *decoder, s *Step, n, v *yamlfile.Node)
}

var verbs = []verb{
	{Do, []string{"as", "times", "reply", "error"}, (*decoder).do},
	{Work, []string{"as", "key"}, (*decoder).work},
	{Start, []string{"program"}, func(d *decoder, s *Step, n, v *yamlfile.Node) {
		s.Actor, s.Program = d.actorName(v), pick(n.Get("program"), "program", d.Programs)
	}},
	{Run, []string{"until"}, (*decoder).run},
	{Wait, nil, func(_ *decoder, s *Step, _, v *yamlfile.Node) { s.Millis = millis(v) }},
	{Kill, nil, func(d *decoder, s *Step, _, v *yamlfile.Node) { s.Actor = d.actorName(v) }},
	{Stall, []string{"for"}, func(d *decoder, s *Step, n, v *yamlfile.Node) {
		s.Actor, s.Millis = d.actorName(v), millis(n.Need("for", "`stall`"))
	}},
	{Drop, []string{"what"}, func(d *decoder, s *Step, n, v *yamlfile.Node) {
		s.Actor = d.actorName(v)
		s.What = n.Need("what", "`drop`").OneOf("thing to drop", []string{DropRequest, DropReply})
	}},
	{Heal, nil, func(d *decoder, s *Step, _, v *yamlfile.Node) { s.Job = pick(v, "job", d.Jobs) }},
	{Redis, []string{"for", "key"}, readFailure},
	{Reset, []string{"server"}, func(d *decoder, s *Step, n, v *yamlfile.Node) {
		s.Title, s.Server = v.NonBlank(), readServer(d.Scenario, n.Get("server"))
	}},
	{Expect, nil, func(d *decoder, s *Step, _, v *yamlfile.Node) { s.Conditions = d.conditions(v, "`expect`") }},
	{Ask, nil, func(_ *decoder, s *Step, _, v *yamlfile.Node) { s.Question = question(v) }},
	{Say, nil, func(*decoder, *Step, *yamlfile.Node, *yamlfile.Node) {}},
}

var verbNames = func() (names []string) {
	for _, v := range verbs {
		names = append(names, string(v.kind))
	}
	return names
}()

func kindNames(kinds []Kind) []string {
	all := make([]string, len(kinds))
	for i, kind := range kinds {
		all[i] = string(kind)
	}
	return all
}

func (d *decoder) steps(n *yamlfile.Node) []Step {
	var steps []Step
	ids := map[string]bool{}
	for _, item := range n.List() {
		step := d.step(item)
		if step.ID != "" && ids[step.ID] {
			item.Get("id").Fail("an earlier step has the id %q; give this one another", step.ID)
		}
		ids[step.ID] = true
		steps = append(steps, step)
	}
	return steps
}

func (d *decoder) step(n *yamlfile.Node) Step {
	n.Only("a step", keysOf("step")...)
	i := slices.IndexFunc(verbs, func(v verb) bool { return n.Get(string(v.kind)) != nil })
	if i < 0 {
		n.Fail("this step does nothing; give it one of: %s", strings.Join(verbNames, ", "))
	}
	v := verbs[i]
	for _, e := range n.Pairs {
		switch key := e.Key.Raw; {
		case key == string(v.kind), key == "say", key == "id", slices.Contains(v.keys, key):
		case slices.Contains(verbNames, key):
			e.Key.Fail("a step cannot both `%s` and `%s`; make them two steps", v.kind, key)
		default:
			e.Key.Fail("`%s` does not go with `%s`; remove it", key, v.kind)
		}
	}
	s := Step{Pos: n.Pos, Kind: v.kind, ID: n.Get("id").NonBlank(), Say: n.Get("say").Trimmed()}
	v.read(d, &s, n, n.Get(string(v.kind)))
	return s
}

// actorName reads the name of a declared actor, or of a client that has sent something.
func (d *decoder) actorName(n *yamlfile.Node) string {
	return n.OneOf("actor", slices.Concat(names(d.Actors), d.clients, []string{You}))
}

func (d *decoder) sender(n *yamlfile.Node) string {
	if n == nil {
		return You
	}
	name := n.NonBlank()
	if name != You && d.Actor(name) == nil && !slices.Contains(d.clients, name) {
		d.clients = append(d.clients, name)
	}
	return name
}

func (d *decoder) do(s *Step, n, v *yamlfile.Node) {
	s.Actor = d.sender(n.Get("as"))
	var err error
	if s.Args, err = resp.Split(v.NonBlank()); err != nil {
		v.Fail("cannot read the command: %v", err)
	}
	if times := n.Get("times"); times != nil {
		s.Times = times.Number(1, maxTimes)
	}
	if reply := n.Get("reply"); reply != nil {
		s.Reply = new(pattern(reply))
	}
	if text := n.Get("error"); text != nil {
		if s.Reply != nil {
			text.Fail("a command has a `reply` or an `error`, not both; remove one")
		}
		s.Error = new(text.Text())
	}
}

func (d *decoder) work(s *Step, n, v *yamlfile.Node) {
	s.Actor, s.Name, s.Key = You, v.Text(), n.Get("key").Text()
	if as := n.Get("as"); as != nil {
		s.Actor, v = pick(as, "actor", d.Actors).Name, as
	}
	if actor := d.Actor(s.Actor); actor == nil || actor.Job == nil {
		v.Fail("%s has no job to perform; name in `as` an actor that has a `job`", s.Actor)
	}
}

func (d *decoder) run(s *Step, n, v *yamlfile.Node) {
	s.Actor = d.actorName(v)
	until := n.Get("until")
	if until == nil {
		return
	}
	events := []string{UntilWork, UntilSleep, UntilBlocked}
	events = append(events, program.Accept, program.Put, program.Delete, program.Commit, program.Get, program.Rows)
	if s.Until = strings.ToLower(until.NonBlank()); slices.Contains(events, s.Until) {
		return
	}
	if s.Until = strings.ToUpper(s.Until); !command.Known(s.Until) {
		until.Fail("cannot run until %q; %s", until.Raw,
			spell.Or(s.Until, append(events, command.Names()...), "write a command's name, work, sleep or blocked"))
	}
}

func question(n *yamlfile.Node) *Question {
	n.Only("`ask`", keysOf("ask")...)
	q := &Question{Text: n.Need("question", "`ask`").NonBlank()}
	choices := n.Need("choices", "`ask`")
	for _, c := range choices.List() {
		c.Only("a choice", keysOf("choice")...)
		q.Choices = append(q.Choices, Choice{
			Text:    c.Need("text", "a choice").NonBlank(),
			Why:     c.Get("why").Text(),
			Correct: c.Get("correct").Bool(),
		})
	}
	if !slices.ContainsFunc(q.Choices, func(c Choice) bool { return c.Correct }) {
		choices.Fail("no choice is right; add `correct: true` to one")
	}
	return q
}
