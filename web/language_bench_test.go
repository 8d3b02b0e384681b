package web_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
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

// BenchmarkAClassSubmits has 100 students each send a right answer of their own at once: to the task orders, and to the
// exercise that is the costliest to grade. One who is told that the server is busy sends it again, as the page does.
func BenchmarkAClassSubmits(b *testing.B) {
	course := builtInCourse()
	for _, id := range []string{"worker-task-orders", "server-fix-the-shop"} {
		for _, language := range []string{stage.Go, stage.Python} {
			b.Run(id+"/"+language, func(b *testing.B) {
				base, solution := serve(b, web.Config{Library: web.Library{Course: course}, Data: b.TempDir()}), course.Exercise(id).In(language).Solution
				var sent atomic.Int64
				for b.Loop() {
					var students sync.WaitGroup
					for range 100 {
						students.Go(func() {
							student, answer := newVisitor(b, base), lessons.Answer{Parts: []string{solution.Parts[0] + fmt.Sprintf(remarks[language], sent.Add(1))}}
							g := student.attempt(id, answer)
							for ; strings.Contains(g.Error, sim.ErrBusy.Error()); sent.Add(1) {
								g = student.attempt(id, answer)
							}
							if !g.Passed {
								b.Errorf("a student got %+v", g)
							}
						})
					}
					students.Wait()
				}
				b.ReportMetric(float64(sent.Load())/float64(b.N)-100, "sent-again")
			})
		}
	}
}
