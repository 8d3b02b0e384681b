package web_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web"
)

// In each of these, Python is the baseline of Go.

// remarks make each text a new one, so that no cache answers for it.
var remarks = map[string]string{stage.Go: "// %d\n", stage.Python: "# %d\n"}

// BenchmarkEdit times what the editor asks for at a pause in the typing.
func BenchmarkEdit(b *testing.B) {
	v := newVisitor(b, serve(b, web.Config{}))
	reference := builtIn("orders").Programs[0]
	for _, c := range []struct{ name, language, path, more, want string }{
		{"table/go", stage.Go, "/scenarios/orders/explore", "", "Passed"},
		{"table/python", stage.Python, "/scenarios/orders/explore", "", "Passed"},
		{"mistake/go", stage.Go, "/editor/colours", "var n int = `one`\n", "cannot use"},
		{"mistake/python", stage.Python, "/scenarios/orders/explore", "n = one\n", "undefined"},
	} {
		b.Run(c.name, func(b *testing.B) {
			edits, slowest := 0, time.Duration(0)
			edit := func() time.Duration {
				edits++
				start := time.Now()
				if got := v.post(c.path, "source", reference.In(c.language)+c.more+fmt.Sprintf(remarks[c.language], edits)); !strings.Contains(got.body, c.want) {
					b.Fatalf("got %.500s", got.body)
				}
				return time.Since(start)
			}
			first := edit()
			for b.Loop() {
				slowest = max(slowest, edit())
			}
			b.ReportMetric(float64(first.Milliseconds()), "first-ms")
			b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
		})
	}
}

// BenchmarkAClassSubmits has 100 students each send a right answer of their own at once, to the exercise that is the costliest to grade.
func BenchmarkAClassSubmits(b *testing.B) {
	course := builtInCourse()
	for _, language := range []string{stage.Go, stage.Python} {
		e, costliest := (*lessons.Exercise)(nil), time.Duration(0)
		for _, other := range course.Exercises() {
			if other = other.In(language); other.Kind == "fix" {
				start := time.Now()
				if _, _ = other.Grade(b.Context(), other.Solution); time.Since(start) > costliest {
					e, costliest = other, time.Since(start)
				}
			}
		}
		for _, e := range []*lessons.Exercise{e, firstFix(course).In(language)} {
			b.Run(language+"/"+e.ID, func(b *testing.B) {
				base := serve(b, web.Config{Library: web.Library{Course: course}, Data: b.TempDir()})
				for b.Loop() {
					var students sync.WaitGroup
					for n := range 100 {
						students.Go(func() {
							answer := lessons.Answer{Parts: []string{e.Solution.Parts[0] + fmt.Sprintf(remarks[language], n)}}
							if g := newVisitor(b, base).attempt(e.ID, answer); !g.Passed {
								b.Errorf("student %d got %+v", n, g)
							}
						})
					}
					students.Wait()
				}
			})
		}
	}
}
