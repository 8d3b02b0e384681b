package sim_test

import (
	"strings"
	"testing"

	"github.com/acklab/acklab/sim"
)

const withSteps = "title: t\nqueue: q\njobs: {email: {}}\nactors: {worker-1: {job: email}}\nsteps:\n"

// withProgram puts source at line 5, column 5.
func withProgram(source string) string {
	return "title: t\njobs: {email: {}}\nprograms:\n  p: |\n    " + strings.ReplaceAll(source, "\n", "\n    ") +
		"\nactors: {w: {program: p, job: email}, other: {vars: {limit: 3}}}\nsteps:\n  - start: w\n  - wait: 1s\n"
}

func TestMistakesAreReportedWithTheirPlaceAndFix(t *testing.T) {
	for _, c := range []struct{ name, text, at, fix string }{
		{"unknown key", "title: t\nsummarry: s\nsteps: [{say: hi}]", "2:1", `did you mean "summary"?`},
		{"unknown step key", withSteps + "  - {do: PING, replay: PONG}", "6:16", `did you mean "reply"?`},
		{"caption with a comma", withSteps + "  - {say: It dies, and nobody knows.}", "6:20", `say: "It dies, and nobody knows."`},
		{"caption with a comma before code", withSteps + "  - {say: It dies, `XACK` is not sent}", "6:20", "put quotes around text that has a comma"},
		{"caption with a comma before a key's name", withSteps + "  - {say: First read, work}", "6:23", `say: "First read, work"`},
		{"caption with a colon", withSteps + "  - say: Note: this", "6:10", "put quotes around"},
		{"caption in bold", withSteps + "  - say: **Look** here", "6:11", "put quotes around"},
		{"{n} in braces", withSteps + "  - {do: XADD q * n {n}, times: 2}", "6:21", "put quotes around text that has {n}"},
		{"bad duration", withSteps + "  - wait: soon", "6:11", "as in 500ms, 90s or 1m30s"},
		{"duration with no unit", withSteps + "  - wait: 60", "6:11", "write 60s for seconds"},
		{"negative duration", withSteps + "  - wait: -1s", "6:11", "from 0s"},
		{"unknown actor", withSteps + "  - kill: wroker-1", "6:11", `did you mean "worker-1"?`},
		{"unknown actor in expect", withSteps + "  - expect: {performed: {worker1: 1}}", "6:26", `did you mean "worker-1"?`},
		{"unknown job", withSteps + "  - heal: mail", "6:11", `did you mean "email"?`},
		{"unknown fate", withSteps + "  - expect: {duplicate: 1}", "6:14", `did you mean "duplicated"?`},
		{"unknown until", withSteps + "  - {run: worker-1, until: XAKC}", "6:28", `did you mean "XACK"?`},
		{"two verbs", withSteps + "  - {kill: worker-1, wait: 1s}", "6:6", "make them two steps"},
		{"a key of another verb", withSteps + "  - {wait: 1s, as: shop}", "6:16", "does not go with `wait`"},
		{"no space after a colon", withSteps + "  - wait:1s", "6:5", "or the space after it"},
		{"open quote in a command", withSteps + "  - do: SET k \"v", "6:9", "never closed"},
		{"empty expect", withSteps + "  - expect: {}", "6:13", "checks nothing"},
		{"fates with no job", "title: t\nsteps:\n  - expect: {lost: 0}", "3:14", "declare one under `jobs`"},
		{"no right choice", withSteps + "  - ask: {question: q, choices: [{text: a}]}", "6:33", "correct: true"},
		{"misspelt bound", withSteps + "  - expect: {done: {at_lest: 1}}", "6:21", `did you mean "at_least"?`},
		{"no bound", withSteps + "  - expect: {done: {}}", "6:20", "checks nothing"},
		{"bound that always holds", withSteps + "  - expect: {done: {at_least: 0}}", "6:31", "always holds"},
		{"bound on no names", withSteps + "  - expect: {done: {at_least: []}}", "6:31", "empty list"},
		{"bounds that never hold", withSteps + "  - expect: {done: {at_least: 2, at_most: 1}}", "6:20", "swap the two"},
		{"nobody running", withSteps + "  - expect: {running: []}", "6:23", "names nobody"},
		{"then that checks nothing", withSteps + "  - say: hi\nexercises: [{id: e, task: t, goal: {done: 1}, then: [{wait: 1s}]}]", "7:53", "checks nothing"},
		{"then that resets", withSteps + "  - say: hi\nexercises: [{id: e, task: t, goal: {done: 1}, then: [{reset: x}]}]", "7:54", "cannot `reset`"},
		{"comment in braces", withSteps + "  - {say: Order #1 is read}\n  - say: hi", "6:17", "hides the closing bracket"},
		{"unknown from", withSteps + "  - {say: hi, id: crash}\nexercises: [{id: e, task: t, from: crahs, goal: {done: 1}}]", "7:36", `did you mean "crash"?`},
		{"solution that is not allowed", withSteps + "  - say: hi\nexercises: [{id: e, task: t, allow: [do], goal: {done: 1}, solution: [{wait: 1s}]}]", "7:71", "change `allow`"},
		{"tab", "title: t\nsteps:\n\t- say: hi", "3:1", "indent with spaces"},
		{"no-break space", "title:\u00a0t\nsteps: [{say: hi}]", "1:7", "type an ordinary space"},
		{"Markdown fence", "```yaml\ntitle: t\n```", "1:1", "remove it"},
		{"no steps", "title: t", "1:1", "needs `steps`"},
		{"empty file", "# nothing\n", "1:1", "needs `title` and `steps`"},
		{"a bare star", withSteps + "  - {do: ECHO x, reply: *}", "6:", "put quotes around"},
		{"a star in a list", withSteps + "  - {do: ECHO x, reply: [a, *]}", "6:", "put quotes around"},
		{"too large", "#" + strings.Repeat("x", 1<<20), "1:1", "larger than 1024 KiB"},
		{"too many brackets", "a: " + strings.Repeat("[", 200_000), "1:68", "more than 64 deep"},
		{"too many dashes", strings.Repeat("- ", 200_000), "1:129", "more than 64 deep"},
		{"too many aliases", "a: &a x\nb:\n" + strings.Repeat("- *a\n", 1001), "1003:3", "more than 1000 aliases"},
		{"alias bomb", "a: &a [x, x, x, x, x, x, x, x]\nb: &b [*a, *a, *a, *a, *a, *a, *a, *a]\nc: &c [*b, *b, *b, *b, *b, *b, *b, *b]\n" +
			"d: &d [*c, *c, *c, *c, *c, *c, *c, *c]\ne: &e [*d, *d, *d, *d, *d, *d, *d, *d]\nf: &f [*e, *e, *e, *e, *e, *e, *e, *e]\ng: [*f, *f, *f, *f]", "1:", "aliases are expanded"},

		{"undefined name", withProgram("x = 1\nwark(x)"), "6:5", "undefined: wark"},
		{"unknown method", withProgram("if False:\n    r.xakc('q')"), "6:11", `did you mean "xack"?`},
		{"missing colon", withProgram("while True\n    pass"), "5:15", "needs a `:`"},
		{"unknown argument", withProgram("r.xread({'q': '0'}, cuont=1)"), "5:12", "cuont"},
		{"index of nothing", withProgram("x = 1\nx = r.xread({'q': '0'})[0]"), "6:28", "test it first"},
		{"another actor's var", withProgram("print(limit)"), "5:", "give it in this actor's `vars`"},
		{"never yields", withProgram("while True:\n    pass"), "", "look for a loop that never ends"},
		{"never yields, under attempt", withProgram("def f():\n    while True:\n        pass\nwhile True:\n    attempt(f)"), "", "look for a loop that never ends"},
		{"endless recursion", withProgram("def f():\n    f()\nf()"), "", "stack overflow"},
		{"try", withProgram("try:\n    pass"), "5:5", "attempt("},
		{"class", withProgram("class A:\n    pass"), "5:5", "use functions"},
		{"import", withProgram("import redis"), "5:5", "already there"},
		{"is", withProgram("x = me is None"), "5:12", "== None"},
		{"with", withProgram("with r.pipeline() as p:\n    pass"), "5:5", "pipe.execute()"},
		{"raise", withProgram("raise Exception('x')"), "5:5", "fail("},
		{"del", withProgram("d = {}\ndel d['x']"), "6:5", "d.pop(key)"},
		{"global", withProgram("def f():\n    global x"), "6:9", "in a dict"},
		{"assert", withProgram("assert me"), "5:5", "if not condition"},
		{"power", withProgram("x = 2 ** 3"), "5:9", "1 << n"},
		{"f-string", withProgram(`x = f"{me} is here"`), "5:9", ".format("},
		{"chained comparison", withProgram("x = 1 < 2 < 3"), "5:", "a < b and b < c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			sc, err := sim.Parse("s.yaml", []byte(c.text))
			if err == nil {
				_, err = sim.Check(t.Context(), sc, nil)
			}
			if err == nil || !strings.HasPrefix(err.Error(), "s.yaml:"+c.at) || !strings.Contains(err.Error(), c.fix) {
				t.Errorf("want an error at s.yaml:%s with %q, got %v", c.at, c.fix, err)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withSteps + "  - {do: 'XADD q * n {n}', times: 2, reply: [_, ...]}\n  - expect: {done: [a], order: [[a, b]]}")
	f.Add(withProgram("for x in r.xrange('q'):\n    work(x[0])"))
	f.Add("a: &a {b: 1}\n<<: *a\n? [x]\n: !t &y |\n z")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := sim.Parse("s.yaml", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "s.yaml:") {
			t.Errorf("the error has no place: %v", err)
		}
	})
}
