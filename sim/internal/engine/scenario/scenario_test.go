package scenario

import (
	"maps"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const head = `title: t
queue: q
jobs: {email: {}}
programs: {p: pass}
actors: {worker: {program: p, job: email}, feeder: {program: p}, shop: {}}
`

func parse(t *testing.T, text string) *Scenario {
	t.Helper()
	sc, err := Parse("t.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func asWritten(text string) string { return text }

func TestAPatternMatchesWhatItSays(t *testing.T) {
	a, one := resp.Bulk("a"), resp.Int(1)
	for _, c := range []struct {
		pattern    string
		fits, does resp.Value // and does not
	}{
		{"1", one, resp.Int(2)},
		{"1", resp.Bulk("1"), resp.Array(one)},
		{"007", resp.Bulk("007"), resp.Int(7)},
		{"null", resp.Nil, resp.Bulk("null")},
		{`""`, resp.Bulk(""), resp.Nil},
		{"{at_least: 1}", resp.Bulk("2"), resp.Int(0)},
		{"{at_most: 1}", one, resp.Nil},
		{"[{at_least: 1, at_most: 2}]", resp.Array(one), resp.Array(resp.Int(3))},
		{"[]", resp.Array(), resp.Nil},
		{"[a, _]", resp.Array(a, resp.Array(one)), resp.Array(a)},
		{"[a, ...]", resp.Array(a, one, one), resp.Array(one, a)},
		{"[[a], ...]", resp.Array(resp.Array(a)), resp.Array()},
	} {
		p := parse(t, head+"steps: [{do: PING, reply: "+c.pattern+"}]").Steps[0].Reply
		if !p.Matches(c.fits, asWritten) || p.Matches(c.does, asWritten) {
			t.Errorf("%s is to match %s, and not %s", c.pattern, c.fits, c.does)
		}
	}
}

func TestAWrittenExpectationMatchesItsReply(t *testing.T) {
	for _, reply := range []resp.Value{
		resp.Nil, resp.Bulk("null"), resp.Bulk("a: b # c"), resp.Bulk("it's \"so\"\n"), resp.Bulk("\xff"),
		resp.Bulks("...", "*", ""), resp.Bulks(make([]string, 2*valuesWritten)...),
	} {
		text := WriteHead("t", firstEpoch, nil) + WriteStep(map[string]string{"do": "PING"}) + WriteExpectation(reply)
		if !parse(t, text).Steps[0].Reply.Matches(reply, asWritten) {
			t.Errorf("%s does not match\n%s", reply, text)
		}
	}
}

func TestAStepIsReadBackFromItsFields(t *testing.T) {
	sc := parse(t, head+`steps:
  - {as: shop, do: 'SET k "two words"'}
  - {as: worker, work: m, key: k}
  - {start: worker, program: p}
  - {run: worker, until: XACK}
  - {wait: 90s}
  - {kill: worker}
  - {stall: worker, for: 2m}
  - {drop: worker, what: reply}
  - {heal: email}
  - {redis: crash, for: 5s}`)
	if len(sc.Steps) != len(actionKinds) {
		t.Errorf("a student has %d kinds of step, and this test tries %d", len(actionKinds), len(sc.Steps))
	}
	for _, step := range sc.Steps {
		fields := step.Fields(1)
		again, err := sc.ParseAction(fields, nil)
		if err != nil || again.Kind != step.Kind || again.Millis != step.Millis || !maps.Equal(again.Fields(1), fields) {
			t.Errorf("%v came back as %v, %v", fields, again.Fields(1), err)
		}
	}
}

func TestTheSetUpAndTheCastHaveDefaults(t *testing.T) {
	const steps = "steps: [{do: PING}, {say: hi}, {do: TIME}, {start: worker}, {do: DBSIZE}]\n"
	for explore, want := range map[string]string{
		"": "PING TIME | worker feeder |",
		"explore: {setup: [{do: DBSIZE}], traffic: [feeder]}": "DBSIZE | worker | feeder",
		"explore: {actors: [worker]}":                         "PING TIME | worker |",
	} {
		sc := parse(t, head+steps+explore)
		var words []string
		for _, step := range sc.Setup() {
			words = append(words, step.Args[0])
		}
		actors, traffic := sc.Cast()
		words = append(append(words, "|"), names(actors)...)
		words = append(append(words, "|"), names(traffic)...)
		if got := strings.Join(words, " "); got != want {
			t.Errorf("with %q: want %s, got %s", explore, want, got)
		}
	}
}

func TestADurationIsWrittenAsAFileWouldHaveIt(t *testing.T) {
	for millis, want := range map[int64]string{500: "500ms", 1500: "1.5s", 60_000: "60s", 90_000: "90s", 600_000: "10m"} {
		got := Duration(millis)
		if again := parse(t, head+"steps: [{wait: "+got+"}]").Steps[0].Millis; got != want || again != millis {
			t.Errorf("%d ms is written %s, and read as %d", millis, got, again)
		}
	}
}

func TestVersionsAreComparedAsNumbers(t *testing.T) {
	for _, c := range [][2]string{{"8.8", "8.10"}, {"6.2.14", "7"}, {"7", "7.0.1"}} {
		older, _ := ParseVersion(c[0])
		newer, _ := ParseVersion(c[1])
		if !older.Before(newer) || newer.Before(older) || older.Before(older) {
			t.Errorf("%s is to be before %s, and only that", older, newer)
		}
	}
}
