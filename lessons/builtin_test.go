package lessons_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
)

func serverURLs(t *testing.T) []string {
	t.Helper()
	urls := strings.FieldsFunc(os.Getenv("ACKLAB_TEST_REDIS"), func(r rune) bool { return r == ',' || r == ' ' })
	if len(urls) == 0 {
		testenv.Missing(t, "no real Redis: set ACKLAB_TEST_REDIS to comma-separated URLs")
	}
	return urls
}

func builtIn(t *testing.T) *lessons.Course {
	t.Helper()
	c := load()
	for _, mistake := range c.Mistakes {
		t.Error(mistake)
	}
	return c
}

// On embedded Redis, cmd/acklab's test of "acklab check" does this.
func TestLessonsOnRealRedis(t *testing.T) {
	testenv.Long(t)
	c := builtIn(t)
	for _, url := range serverURLs(t) {
		backend, err := sim.Dial(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { backend.Close() })
		t.Run(backend.String(), func(t *testing.T) {
			for _, l := range c.Lessons {
				t.Run(l.Name, func(t *testing.T) {
					t.Parallel()
					// A student's program runs on embedded Redis whatever the backend, so it is not tried again for each.
					l := *l
					l.Exercises = slices.DeleteFunc(slices.Clone(l.Exercises), func(e *lessons.Exercise) bool {
						return slices.Contains([]string{"fix", "order", "functions"}, e.Kind)
					})
					failures, _, err := c.Check(t.Context(), &l, backend)
					if err != nil {
						t.Fatal(err)
					}
					for _, f := range failures {
						t.Error(f)
					}
				})
			}
		})
	}
}

func TestTheCourseHasEveryKindOfExerciseAndMostlyRunsThem(t *testing.T) {
	all, kinds, myths := builtIn(t).Exercises(), map[string]int{}, 0
	for _, e := range all {
		if kinds[e.Kind]++; e.Myth != "" {
			myths++
		}
	}
	t.Logf("%d exercises, %d on myths: %v", len(all), myths, kinds)
	want := []string{"blanks", "break", "choice", "console", "fix", "functions", "order", "predict", "sort"}
	if got := slices.Sorted(maps.Keys(kinds)); !slices.Equal(got, want) {
		t.Errorf("the kinds are %v", got)
	}
	// Blanks in code are graded by their spelling, so none of that kind is counted as run.
	run := len(all) - kinds["choice"] - kinds["sort"] - kinds["blanks"]
	if len(all) < 70 || 2*run <= len(all) || myths < 16 {
		t.Errorf("of %d exercises, %d are graded by running and %d are on myths", len(all), run, myths)
	}
}
