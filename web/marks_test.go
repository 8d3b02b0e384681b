package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/web"
)

const ownLesson = "---\ntitle: My lesson\n---\n```exercise\n" + `id: pick
kind: choice
title: Pick one
task: Which?
choices:
  - {text: XACK, correct: true, why: So.}
  - {text: XDEL, correct: false, why: So.}
` + "```\n```exercise\n" + `id: bins
kind: sort
task: Sort these.
bins: [Left, Right]
items:
  - {text: one, bin: Left, why: So.}
  - {text: two, bin: Right, why: So.}
  - {text: three, bin: Right, why: So.}
` + "```\n"

// author is an instructor who edits a lesson, called mine, while the server runs.
type author struct {
	*class
	file    string
	course  *lessons.Course
	reloads chan web.Library
}

func newAuthor(t *testing.T, config web.Config) *author {
	a := &author{file: filepath.Join(t.TempDir(), "mine.md"), reloads: make(chan web.Library)}
	config.Library, config.Reloads = a.load(t, ownLesson), a.reloads
	a.class = newClass(t, config)
	return a
}

func (a *author) load(t *testing.T, text string) web.Library {
	if err := os.WriteFile(a.file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	a.course = &lessons.Course{Lessons: slices.Clone(kindsCourse().Lessons)}
	if own := loadCourse(a.file).Lesson("mine"); own != nil {
		a.course.Lessons = append(a.course.Lessons, own)
	}
	return web.Library{Scenarios: scenarios.All(), Course: a.course}
}

// edit saves the lesson with some texts replaced, and returns once the server has it.
func (a *author) edit(oldAndNew ...string) {
	a.reloads <- a.load(a.t, strings.NewReplacer(oldAndNew...).Replace(ownLesson))
	a.reloads <- web.Library{} // which it passes over
}

func (a *author) assignLessons(names ...string) string {
	fields := []string{"title", "Week 1", "due_at", nextWeek().Format(time.RFC3339)}
	for _, name := range names {
		fields = append(fields, "lesson", name)
	}
	return a.instructor.post(a.path+"/assignments", fields...).path
}

// awaits asks for a page until it has some text.
func (v *visitor) awaits(path, text string) {
	v.t.Helper()
	for start := time.Now(); !strings.Contains(v.get(path).text(), text); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > timeLimit {
			v.t.Fatalf("%s never has %q: %.1500s", path, text, v.get(path).text())
		}
	}
}

func TestMarksFollowACorrectedKey(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		a := newAuthor(t, config)
		assignment := a.assignLessons("mine")
		ack, del, both := a.join("Ack"), a.join("Del"), a.join("Both")
		for _, v := range []*visitor{ack, both} {
			v.attempt("pick", parts("XACK"))
		}
		for _, v := range []*visitor{del, both} {
			v.attempt("pick", parts("XDEL"))
		}
		before := map[string]string{"Ack": "pick:passed", "Del": "pick:tried", "Both": "pick:passed"}
		a.mustHaveMarks(assignment, before)

		a.edit("true", "false", "false", "true")
		a.instructor.awaits(assignment, "2 marks have changed")
		a.mustHaveMarks(assignment, map[string]string{"Ack": "pick:tried", "Del": "pick:passed", "Both": "pick:passed"})
		ack.expect(ack.get("/lessons/mine"), http.StatusOK, "graded again, since the exercise changed")
		work := a.instructor.get(find(t, `class="cell tried changed" href="([^"]+)"`, a.instructor.get(assignment).body))
		ack.expect(work, http.StatusOK, "It passed at first.")
		if got := []int{ack.xp(), del.xp(), both.xp()}; !slices.Equal(got, []int{0, 10, 10}) {
			t.Errorf("they have %v XP", got)
		}

		a.edit()
		if a.mustHaveMarks(assignment, before); strings.Contains(a.instructor.get(assignment).body, "changed") {
			t.Error("marks that are as they were are called changed")
		}
	})
}

func TestRewordingTakesNoPassAway(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		a := newAuthor(t, config)
		assignment, student := a.assignLessons("mine"), a.join("Ann")
		student.solve(a.course, "pick")
		student.solve(a.course, "bins")
		given, moved := a.course.Exercise("bins").Solution.Parts, false
		for _, word := range []string{"first", "One", "uno"} {
			a.edit("XACK", "Send XACK", "text: one", "text: "+word)
			moved = moved || !slices.Equal(given, a.course.Exercise("bins").Solution.Parts)
			a.mustHaveMarks(assignment, map[string]string{"Ann": "pick:passed bins:passed"})
		}
		if !moved {
			t.Error("no rewording put the items in another order")
		}
	})
}

func TestANewReleaseTakesNoPassAway(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		config.Library.Course = builtInCourse()
		all := builtInCourse().Exercises()
		e := all[slices.IndexFunc(all, func(e *lessons.Exercise) bool { return e.Kind == "choice" })]
		base, stop := serveAt(t, "127.0.0.1:0", config)
		lucky, wronged := newVisitor(t, base), newVisitor(t, base)
		lucky.attempt(e.ID, e.Wrong)
		wronged.attempt(e.ID, e.Solution)
		stop()
		// An earlier release had the opposite key.
		execute(t, config, fmt.Sprintf("UPDATE attempts SET xp = %d - xp, told = 1 - told, version = '/earlier'", e.XP))

		base = serve(t, config)
		lucky.base, wronged.base = base, base
		wronged.awaits("/progress", fmt.Sprintf("passed, and %d XP", e.XP))
		lucky.expect(lucky.upload(lucky.get("/progress/export").body), http.StatusOK, "do not pass here. They are kept as attempts. "+e.Title)
		if g := lucky.attempt(e.ID, e.Wrong); g.Passed || lucky.xp() != e.XP {
			t.Errorf("the answer now gets %+v, and the student has %d XP", g, lucky.xp())
		}
	})
}

func TestAnImportKeepsAttemptsAtAnExerciseThatIsAway(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		a := newAuthor(t, config)
		first, second := newVisitor(t, a.base), newVisitor(t, a.base)
		first.solve(a.course, "pick")
		first.attempt("pick", parts("XDEL"))
		first.attempt("pick", parts("XDEL"))
		file := first.get("/progress/export").body
		a.edit("kind: sort", "kind: srot")
		for range 2 {
			second.expect(second.upload(file), http.StatusOK, "for 0 XP more. This course has no exercise called “pick”.")
		}
		a.edit()
		second.awaits("/progress", "1 of 13 exercises passed")
		if got := second.get("/progress/export").body; got != file {
			t.Errorf("the file was\n%s\nand is now\n%s", file, got)
		}
	})
}

func TestALessonWithATypoStaysInItsAssignment(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		a := newAuthor(t, config)
		assignment, student := a.assignLessons("kinds", "mine"), a.join("Ann")
		student.solve(a.course, "pick")
		save := func(more ...string) {
			a.instructor.expect(a.instructor.post(assignment, append(more, "title", "Renamed", "due", "2099-01-01T12:00", "lesson", "kinds")...), http.StatusOK, "Renamed")
		}

		a.edit("kind: sort", "kind: srot")
		a.instructor.expect(a.instructor.get(assignment+"/edit"), http.StatusOK, "does not have “mine” just now")
		save()
		a.instructor.expect(a.instructor.get(assignment+"/grades.csv"), http.StatusConflict, "would lack the columns of “mine”")
		a.edit()
		save("missing", "mine") // from a form that was opened before the typo was mended
		a.mustHaveMarks(assignment, map[string]string{"Ann": "pick:passed"})

		a.edit("kind: sort", "kind: srot")
		save("missing", "mine", "drop", "mine")
		a.mustHaveMarks(assignment, map[string]string{"Ann": ""})
	})
}

func TestTheWholeDueMinuteIsInTimeAndLatenessIsShown(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c, due := newClass(t, config), time.Date(2020, 1, 5, 23, 59, 0, 0, time.UTC)
		student, assignment := c.join("Ann"), c.assign(due)
		for id, after := range map[string]time.Duration{"kinds-sort": time.Minute - time.Millisecond, "kinds-predict": time.Minute} {
			student.solve(kindsCourse(), id)
			execute(t, c.config, fmt.Sprintf("UPDATE attempts SET received_at = %d WHERE exercise = '%s'", due.Add(after).UnixMilli(), id))
		}
		c.mustHaveMarks(assignment, map[string]string{"Ann": "sort:passed predict:late"})
		student.expect(student.get("/course"), http.StatusOK, "2 of 11 passed · 1 of them late")
		if lesson := student.get("/lessons/kinds").text(); strings.Count(lesson, "late for") != 1 || !strings.Contains(lesson, "About five Passed late for Неделя 1") {
			t.Errorf("the lesson says %s", lesson)
		}
		grid := c.instructor.get(assignment).body
		for mark, late := range map[string]bool{"passed": false, "late": true} {
			if work := c.instructor.get(find(t, `class="cell `+mark+`" href="([^"]+)"`, grid)).text(); strings.Contains(work, "It was late for Неделя 1") != late {
				t.Errorf("the attempt that is %s has %s", mark, work)
			}
		}
	})
}

func TestTheSameWrongAnswerTwiceIsTwoAttempts(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := newClass(t, config)
		student := c.join("Ann")
		student.attempt("kinds-predict", parts("5"))
		student.attempt("kinds-predict", parts("5"))
		grid := c.instructor.get(c.assign(nextWeek()))
		work := c.instructor.get(find(t, `href="([^"]+)" aria-label="not passed yet, 2 attempts"`, grid.body))
		student.expect(work, http.StatusOK, "It was given 2 times")
		student.expect(grid, http.StatusOK, "1 student About five 5")
	})
}

func TestTheGridSendsOnlyWhatHasChanged(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := newClass(t, config)
		assignment, first, last := c.assign(nextWeek()), c.join("Student 1"), c.join("Student 999")
		for n := 2; n <= 101; n++ {
			c.join(fmt.Sprint("Student ", n))
		}
		page := c.instructor.get(assignment)
		c.instructor.expect(page, http.StatusOK, "1 to 100 of 102")
		have := find(t, `data-have="([^"]+)"`, page.body)
		poll := func(want ...string) {
			t.Helper()
			var u struct {
				Regions map[string]string
				Have    string
			}
			if err := json.Unmarshal([]byte(c.instructor.get(find(t, `data-book="([^"]+)"`, page.body)+"&have="+have).body), &u); err != nil {
				t.Fatal(err)
			}
			var got []string
			for id := range u.Regions {
				name, _, _ := strings.Cut(id, "-")
				got = append(got, name)
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("want %v to be sent, got %v", want, got)
			}
			have = u.Have
		}
		poll()
		first.attempt("kinds-predict", parts("5"))
		poll("blunders", "row")
		last.solve(kindsCourse(), "kinds-sort")
		poll("totals")
		poll()
		c.join("Another")
		poll("grid", "pages")
		c.instructor.expect(c.instructor.get(assignment+"?page=9"), http.StatusOK, "Student 999 1/11 Passed of 103")
		c.instructor.expect(c.instructor.get(assignment+"?student=STUDENT+10"), http.StatusOK, "3 students have that in their name")
		if got := len(c.marks(assignment)); got != 103 {
			t.Errorf("the export has %d students", got)
		}
	})
}
