package web_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web"
)

// largeClass serves the built-in course to a class in which everyone has given one
// wrong and one right answer to every exercise. It returns the assignment of all lessons.
func largeClass(b *testing.B, students int) (instructor, student *visitor, assignment string) {
	links := make(chan string, 1)
	config := web.Config{Data: b.TempDir(), Library: web.Library{Course: builtInCourse()}, Ready: func(link string) { links <- link }}
	base := serve(b, config)
	instructor, student = newVisitor(b, base), newVisitor(b, base)
	instructor.get(<-links)
	class := instructor.post("/classes", "name", "Large")
	student.post("/join", "code", find(b, `class="code">([^<]+)`, class.body), "name", "A real one")
	fields := []string{"title", "All", "due", "2099-01-01T00:00"}
	for _, l := range builtInCourse().Lessons {
		fields = append(fields, "lesson", l.Name)
	}
	assignment = instructor.post(class.path+"/assignments", fields...).path

	var exercises []string
	for _, e := range builtInCourse().Exercises() {
		exercises = append(exercises, fmt.Sprintf("('%s', '/%s')", e.ID, e.Version.BuiltIn))
	}
	db, err := sql.Open("sqlite", filepath.Join(config.Data, "acklab.db")+"?_pragma=busy_timeout(60000)")
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(fmt.Sprintf(`
		WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < %d) INSERT INTO students (id) SELECT 'made-' || n FROM n;
		INSERT INTO members (class, seat, student, name) SELECT '%s', id, id, 'Student ' || id FROM students WHERE id LIKE 'made-%%';
		INSERT INTO attempts (student, exercise, version, digest, answer, xp, told, first_at, last_at)
			SELECT id, e.column1, e.column2, printf('%%064d', passed.column1), '{"parts":["' || (students.rowid %% 7) || '"]}', 10 * passed.column1, passed.column1, 0, 0
			FROM students, (VALUES %s) AS e, (VALUES (0), (1)) AS passed WHERE id LIKE 'made-%%'`,
		students-1, path.Base(class.path), strings.Join(exercises, ", "))); err != nil {
		b.Fatal(err)
	}
	return instructor, student, assignment
}

// BenchmarkLargeClass has the first look at a gradebook as the baseline of its updates,
// and a save on a quiet server as that of saves beside an import or a deletion.
func BenchmarkLargeClass(b *testing.B) {
	all := builtInCourse().Exercises()
	e := all[slices.IndexFunc(all, func(e *lessons.Exercise) bool { return e.Kind == "predict" && e.Form.Scenario == nil })]
	for _, students := range []int{300, 2500} {
		b.Run(fmt.Sprint(students), func(b *testing.B) {
			instructor, student, assignment := largeClass(b, students)
			timed := func(name, path string) response {
				start := time.Now()
				r := instructor.get(path)
				if r.status != http.StatusOK {
					b.Fatalf("%s got %d", name, r.status)
				}
				b.ReportMetric(float64(time.Since(start).Milliseconds()), name+"-ms")
				b.ReportMetric(float64(len(r.body))/1000, name+"-kB")
				return r
			}
			// slowestSave saves answers for as long as something else takes.
			slowestSave := func(name string, beside func()) {
				done, start, slowest := make(chan struct{}), time.Now(), time.Duration(0)
				go func() {
					defer close(done)
					beside()
				}()
				for waiting := true; waiting; {
					before := time.Now()
					if g := student.attempt(e.ID, e.Wrong); g.Error != "" {
						b.Error(g.Error)
					}
					slowest = max(slowest, time.Since(before))
					select {
					case <-done:
						waiting = false
					case <-time.After(20 * time.Millisecond):
					}
				}
				b.ReportMetric(float64(time.Since(start).Milliseconds()), name+"-ms")
				b.ReportMetric(float64(slowest.Milliseconds()), name+"-slowest-save-ms")
			}
			var attempts []string
			for n := range 10_000 {
				attempts = append(attempts, fmt.Sprintf(`{"exercise": %q, "answer": {"parts": ["%d"]}}`, e.ID, n))
			}
			file := `{"format": "acklab-progress", "version": 1, "attempts": [` + strings.Join(attempts, ",") + "]}"
			for b.Loop() {
				update := assignment + "/grid?have=" + find(b, `data-have="([^"]+)"`, timed("first-look", assignment).body)
				timed("no-change", update)
				student.attempt(e.ID, e.Wrong)
				timed("one-answer", update)
				other := newVisitor(b, student.base)
				slowestSave("quiet", func() { time.Sleep(time.Second) })
				slowestSave("import", func() { other.expect(other.upload(file), http.StatusOK, "Imported 10000 answers") })
				slowestSave("delete", func() { other.expect(other.post("/progress/delete"), http.StatusOK, "is deleted") })
			}
		})
	}
}
