package workers

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/redis/go-redis/v9/logging"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/stage/listings"
)

type function = func(*worker, context.Context) error

// functions has the listing of each program, by scenario.
var functions = map[string]map[string]function{
	"pubsub-loss":      {"subscriber": (*worker).subscriber, "group-reader": (*worker).groupReader},
	"readers-vs-group": {"own-cursor": (*worker).ownCursor, "in-a-group": (*worker).groupReader},
	"forgotten-xack":   {"forgetful": (*worker).forgetful, "claims-only": (*worker).claimsOnly, "acknowledges": (*worker).acknowledges},
	"killed-worker":    {"reads-only": (*worker).readsOnly, "claims": (*worker).claims},
	"poison-message":   {"retries-for-ever": (*worker).retriesForEver, "gives-up": (*worker).givesUp},
	"reliable-queue": {
		"trims": (*worker).trimsToFit, "waits": (*worker).waitsForRoom,
		"worker": (*worker).mailer, "reclaimer": (*worker).reclaimer, "janitor": (*worker).janitor,
	},
}

func TestMain(m *testing.M) {
	logging.Disable()
	os.Exit(m.Run())
}

// life is the requests of one run of a program, from its start to its end or the script's.
type life struct {
	actor  string
	events []stage.Event
}

// play returns the text of a scenario's programs, and the lives that its script gives each.
func play(t *testing.T, name string) (sources map[string]string, lives map[string][]*life) {
	t.Helper()
	data, err := os.ReadFile("../../../../../scenarios/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Programs map[string]string }
	if err := yaml.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	sc, err := sim.Parse(name+".yaml", data)
	if err != nil {
		t.Fatal(err)
	}
	result, err := stage.Play(t.Context(), sc, nil)
	if err != nil || result.Failures != nil {
		t.Fatal(err, result.Failures)
	}
	lives, living := map[string][]*life{}, map[string]*life{}
	for _, e := range result.Trace {
		if program, ok := strings.CutPrefix(e.Text, e.Actor+" starts "); ok && e.Kind == "start" {
			living[e.Actor] = &life{actor: e.Actor}
			lives[program] = append(lives[program], living[e.Actor])
		} else if l := living[e.Actor]; l != nil && e.Line > 0 {
			l.events = append(l.events, e)
		}
	}
	return file.Programs, lives
}

func funcOf(f function) *runtime.Func { return runtime.FuncForPC(reflect.ValueOf(f).Pointer()) }

// Each listing runs on go-redis, and is given the replies that its program got from Redis. It
// must make the same requests in the same order, each from the line that the stage would mark.
func TestEachListingSendsWhatItsProgramSends(t *testing.T) {
	for name, programs := range functions {
		sources, lives := play(t, name)
		for program, source := range sources {
			t.Run(name+"/"+program, func(t *testing.T) {
				listing, ok := listings.For(source)
				f := programs[program]
				if !ok || f == nil {
					t.Fatalf("no listing has this program's text; write or update one, under //acklab:listing %.6x", sha256.Sum256([]byte(strings.TrimRight(source, "\n"))))
				}
				if _, method, _ := strings.Cut(funcOf(f).Name(), ")."); !strings.HasPrefix(listing.Source, "func (w *worker) "+method+"(") {
					t.Fatalf("the test runs %s, but the stage shows:\n%s", method, listing.Source)
				}
				reached := map[int]bool{}
				for _, l := range lives[program] {
					if err := replay(t.Context(), f, l, listing.Line); err != nil {
						t.Errorf("as %s: %v", l.actor, err)
					}
					for _, e := range l.events {
						reached[e.Line] = true
					}
				}
				for line := range strings.Count(source, "\n") + 1 {
					if listing.Line(line) != 0 && !reached[line] {
						t.Errorf("the script never reaches line %d, so nothing checks the listing there", line)
					}
				}
			})
		}
	}
}

func TestAWrongListingIsCaught(t *testing.T) {
	for _, c := range []struct {
		what, scenario, program string
		listing                 function
		lineOff                 int
		want                    string
	}{
		{"no XACK", "forgotten-xack", "acknowledges", (*worker).claimsOnly, 0, "where the program has XACK"},
		{"an XACK too many", "forgotten-xack", "claims-only", (*worker).acknowledges, 0, "the listing has xack"},
		{"another count", "forgotten-xack", "forgetful", (*worker).readsOnly, 0, "count 3"},
		{"another idle time", "forgotten-xack", "acknowledges", (*worker).claims, 0, "60000"},
		{"no dead letters", "poison-message", "gives-up", (*worker).retriesForEver, 0, "where the program has XPENDING"},
		{"an early end", "killed-worker", "claims", func(*worker, context.Context) error { return nil }, 0, "the listing ends"},
		{"a marker on the wrong line", "killed-worker", "claims", (*worker).claims, 1, "the stage would mark"},
	} {
		t.Run(c.what, func(t *testing.T) {
			sources, lives := play(t, c.scenario)
			var lineOf func(int) int
			if listing, _ := listings.For(sources[c.program]); c.lineOff != 0 {
				lineOf = func(line int) int { return listing.Line(line) + c.lineOff }
			}
			if err := replay(t.Context(), c.listing, lives[c.program][0], lineOf); !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("want an error with %q, got %v", c.want, err)
			}
		})
	}
}

func TestAnEditedProgramHasNoListing(t *testing.T) {
	sources, _ := play(t, "killed-worker")
	if _, ok := listings.For(strings.Replace(sources["claims"], "60000", "6000", 1)); ok {
		t.Error("it has one")
	}
}
