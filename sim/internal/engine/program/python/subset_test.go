package python

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/testenv"
)

// printedBy runs a program that sends no command, and returns what it printed, with a space after each line but the last.
func printedBy(source string) (string, error) {
	compiled, err := Compile(source, nil)
	if err != nil {
		return "", err
	}
	process := compiled.Start(program.Env{Me: "me"})
	defer process.Stop()
	var printed []string
	for req, ok := process.Resume(resp.Nil); ok; req, ok = process.Resume(resp.Nil) {
		printed = append(printed, req.Name)
	}
	return strings.Join(printed, " "), process.Err()
}

const loud = "def loud(n):\n    print(n)\n    return n\n"

// accepted is Python that must do what it does in Python.
var accepted = []struct{ source, prints string }{
	{`print(tuple(int(x) for x in "5-10".split("-")))`, "(5, 10)"},
	{"ms, seq = (int(x) for x in \"5-10\".split(\"-\"))\nprint(ms, seq)", "5 10"},
	{`print(sum(n for n in range(5) if n % 2), min((n for n in [3, 10]), key=str))`, "4 10"},
	{`print("-".join(str(n) for n in [1, 2]), *(n for n in [3, 4]))`, "1-2 3 4"},
	{"print(sorted(\n    a * b  # each product\n    for a in [2, 1]\n    for b in (10, 1)\n))", "[1, 2, 10, 20]"},
	{`print(dict((n, n + 1) for n in [1]), list(sum(b for b in a) for a in [[1, 2], [3]]))`, "{1: 2} [3, 3]"},
	{loud + `print(any(loud(n) > 1 for n in [1, 2, 3]))`, "1 2 True"},
	{loud + `print(all(loud(n) for n in [1, 0, 3]))`, "1 0 False"},
	{loud + `print(next(n for n in [1, 2, 3] if loud(n) > 1))`, "1 2 2"},
	{`print(next((n for n in [] if n), None), any(n for n in []), all(n for n in []))`, "None False True"},
	{`print(any(all(n > m for m in [1, 2]) for n in [1, 3]), next((n, 1_0) for n in [7]))`, "True (7, 10)"},
	{"items = [1, 2]\nany(n for n in items)\nitems.append(3)\nprint(items)", "[1, 2, 3]"},

	{"def parse(id: str) -> tuple[int, int]:\n    return 1, 2\nprint(parse(\"\"))", "(1, 2)"},
	{"def f(a: dict[str, int] | None = None, *b: int, c: int=3, **d: \"T\") -> None: print(a, b, c, d)\nf()", "None () 3 {}"},
	{"def f(\n    a: list[int],  # the items\n    key=lambda n: -n,\n) -> list[\n    int\n]:\n    return sorted(a, key=key)\nprint(f([1, 2]))", "[2, 1]"},
	{"ids: list[str] = []\nn: int\nif ids: n = 1\nelse: n = 2\nprint(ids, n, [1, 2][n - 1:], {n: n})", "[] 2 [2] {2: 2}"},
	{"def f():\n    '''Returns x: int = 1_0, (a for a in b), {c}.'''\n    return \"x: 1_0 {c} (a for a in b) # \\\"\"\nprint(f())", `x: 1_0 {c} (a for a in b) # "`},

	{`print(tuple(map(int, "5-10".split("-"))), list(map(lambda a, b: a + b, [1, 2], [10, 20, 30])))`, "(5, 10) [11, 22]"},
	{`print(list(filter(None, [0, 1])), list(filter(lambda n: n > 1, [1, 2])))`, "[1] [2]"},
	{`print(sum([1, 2], 10), sum([[1], [2]], []), sum(n > 1 for n in [1, 2, 3]), sum([0.5]))`, "13 [1, 2] 2 0.5"},
	{`print(round(2.5), round(3.5), round(-0.6), round(2.675, 2), round(7), round(7.0, 0), round(7.4, None))`, "2 4 -1 2.67 7 7.0 7"},
	{`print(isinstance("a", str), isinstance(1, (str, float)), isinstance(True, int), isinstance({}, dict))`, "True False True True"},
	{`print(divmod(-7, 2), pow(2, 70), pow(2, -1), pow(5, 0), abs(-1))`, "(-4, 1) 1180591620717411303424 0.5 1 1"},
	{`print(math.ceil(7 / 2), math.floor(-0.5), -(-7 // 2), 1 < float("inf"))`, "4 -1 4 True"},
	{`print(300_000, 1_0.2_5, 0xF_F)`, "300000 10.25 255"},
	{"print(\"a\" in {\"a\", \"b\"}, sorted({n % 2 for n in range(5)}), len({1, 1} | {2}), {\n})", "True [0, 1] 2 {}"},
	{`print({n: n for n in [1]}, {1: {2}}[1] == set([2]), {1: 2} | {3: 4})`, "{1: 1} True {1: 2, 3: 4}"},
	{"def main():\n    print(1)\nif __name__ == \"__main__\":\n    main()", "1"},
	{"sum, map = 1, 2\ndef next(n): return n + 1\nprint(next(sum + map))", "4"},
	{"for i, (a, b) in enumerate(zip([1], reversed([2])), 1): print(i, a, b)", "1 1 2"},
	{"n = 1 + \\\n    2; print(n if n else None)\r\nx: int = 1\r\nprint(x)  # done", "3 1"},
}

func TestCorrectPythonIsAccepted(t *testing.T) {
	for _, c := range accepted {
		if got, err := printedBy(c.source); got != c.prints || err != nil {
			t.Errorf("%s\nprints %q, with error %v; want %q", c.source, got, err, c.prints)
		}
	}
}

func TestPythonItselfPrintsTheSame(t *testing.T) {
	testenv.Long(t)
	if _, err := exec.LookPath("python3"); err != nil {
		testenv.Missing(t, "needs a python3 on PATH")
	}
	const runEach = "import math, sys\nfor source in sys.argv[1:]:\n exec(source, {'math': math, '__name__': '__main__'})\n print('|')"
	args, want := []string{"-c", runEach}, ""
	for _, c := range accepted {
		args, want = append(args, c.source), want+c.prints+" | "
	}
	out, err := exec.Command("python3", args...).CombinedOutput()
	if got := strings.ReplaceAll(string(out), "\n", " "); got != want || err != nil {
		t.Errorf("want %s\ngot  %s (%v)", want, got, err)
	}
}

func TestPythonThatIsLackingSaysWhatToWrite(t *testing.T) {
	for _, c := range []struct{ source, says string }{ // the mistake is in the last line
		{"if (n := 1) > 0: pass", "assign on a line of its own"},
		{"@cache", "name = decorator(name)"},
		{"for n in []:\n    pass\nelse: pass", "set a flag"},
		{"def f():\n    while False:\n        pass\n    else: pass", "set a flag"},
		{"match me:", "`if` and `elif`"},
		{"def f(): ...", "write `pass`"},
		{"first, *rest = [1, 2]", "items[0], items[1:]"},
		{"both = [*[1], *[2]]", "`a + b` for lists"},
		{`fields = {**{}, "n": 1}`, "`a | b`"},
		{`fields = {"n": 1, **{}}`, "`a | b`"},
		{"a = b = 0", "each on a line of its own"},
		{`print("a" "b")`, "not joined"},
		{"print(\"a\"\n      \"b\")", "not joined"},
		{"items = [1]\nitems[:] = []", "build a new list"},
		{"for n in (m for m in []): pass", "make it a list"},
		{"print(list(zip((m for m in []), [])))", "make it a list"},
		{"print(2 ** 3)", "pow(base, n)"},
		{`print(f"{me}")`, `"order-%s" % n`},
		{"print(1 < 2 < 3)", "a < b and b < c"},
		{"print(me is None)", "== None"},
		{"print(type(me) == str)", "isinstance(value, str)"},
		{"try:", "attempt("},
		{"class Worker: pass", "functions and a dict"},
		{"with r.pipeline() as p: pass", "pipe.execute()"},
		{`raise ValueError("no")`, "fail("},
		{"d = {}\ndel d[1]", "d.pop(key)"},
		{"def f():\n    global n", "keep the value in a dict"},
		{"assert me", "if not condition"},
		{"def f():\n    yield 1", "plain function"},

		{"import time", "sleep(seconds)"},
		{"print(time.time())", "r.time()"},
		{"time.sleep(1)", "sleep(seconds)"},
		{"from datetime import datetime", "r.time()"},
		{"from math import ceil", "already there"},
		{"import json", "already there"},
		{"from typing import Optional", "remove this line"},
		{"from collections import defaultdict", "setdefault"},
		{"import itertools", "no `import`"},
		{"client = redis.Redis()", "`r` is already there"},
		{"print(random.random())", "every run is the same"},
		{"print(uuid.uuid4())", "every run is the same"},
		{`print(os.environ["CONSUMER"])`, "`me`"},
		{"exit(1)", "fail("},
		{"print(next([1]))", "items[0]"},
		{"first = iter([1])", "list(items)[0]"},
		{"print(next(n for n in []))", "give it a default"},

		{"me.decode()", "text already"},
		{"[].sort()", "sorted(items)"},
		{"[].reverse()", "[::-1]"},
		{"[].count(1)", "len([x for x"},
		{"{}.copy()", "dict(items)"},
		{"dict.fromkeys([1])", "for key in keys"},
		{"print(math.inf)", `float("inf")`},
		{"me.zfill(5)", "pad with"},
		{`print("%05d" % 1)`, "pad with"},
		{`print("{:.1f}".format(1))`, "round"},
		{"for c in me: pass", "text.elems()"},
		{"print(sum(map(ord, me)))", "text.elems()"},
		{"print(list(me))", "text.elems()"},
		{"max([], default=0)", "items or [default]"},
		{`print(1, end="")`, "leave it out"},
		{`me.split("-", maxsplit=1)`, "by position"},
		{"enumerate([], start=1)", "by position"},
		{"items = [1]\nfor n in items: items.remove(n)", "list(items)"},
		{"print(1 + (1 > 0))", "int(flag)"},

		// These are mistakes in Python too, and must not be taken for something else.
		{"def f(a: int) -> int", "needs a `:`"},
		{"def f(a: int) -> int:\n    return tuple(n for n in nothing)", "undefined: nothing"},
		{"print(any(n for n in [1]\n          if 1 // 0))", "division by zero"},
		{"ids = []\nr.xack(nothing, *ids)  # import is := @", "undefined: nothing"},
	} {
		_, err := printedBy(c.source)
		mistake, _ := errors.AsType[*program.Error](err)
		if mistake == nil || !strings.Contains(mistake.Msg, c.says) || mistake.Line != strings.Count(c.source, "\n")+1 {
			t.Errorf("%s\ngets %v; want %q at its last line", c.source, err, c.says)
		}
	}
}

func FuzzTranslateKeepsEveryLine(f *testing.F) {
	for _, c := range accepted {
		f.Add(c.source)
		f.Add(c.source[:len(c.source)/2])
		f.Add(c.source[len(c.source)/2:])
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got := translate(source); strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("%q becomes %q", source, got)
		}
	})
}
