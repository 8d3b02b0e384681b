package web_test

import (
	"encoding/csv"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web"
)

func parts(texts ...string) lessons.Answer { return lessons.Answer{Parts: texts} }

// marks returns each student's marks in an assignment's export, as in "first:passed second:tried".
func (c *class) marks(assignment string) map[string]string {
	c.t.Helper()
	r := c.instructor.get(assignment + "/grades.csv")
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(r.body, "\ufeff"))).ReadAll()
	if err != nil || r.status != http.StatusOK {
		c.t.Fatalf("%v; the export is %d %s", err, r.status, r.text())
	}
	const firstExercise = 5
	byName := map[string]string{}
	for _, row := range rows[1:] {
		var marks []string
		for i := firstExercise; i < len(row); i++ {
			if row[i] != "" {
				marks = append(marks, strings.TrimPrefix(rows[0][i], "kinds-")+":"+row[i])
			}
		}
		byName[row[0]] = strings.Join(marks, " ")
	}
	return byName
}

func (c *class) mustHaveMarks(assignment string, want map[string]string) {
	c.t.Helper()
	if got := c.marks(assignment); !maps.Equal(got, want) {
		c.t.Errorf("want the marks %q, got %q", want, got)
	}
}

func nextWeek() time.Time { return time.Now().AddDate(0, 0, 7) }

func TestDeleteLeavesNothingOfEitherBrowser(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := newClass(t, config)
		presenter := c.present(atQuestion)
		c.join("Bystander").attempt("kinds-predict", parts("kept-answer"))
		a, b := c.join("Private Name"), newVisitor(t, c.base)
		a.attempt("kinds-predict", parts("private-first"))
		follower := a.connect(c.path + "/room")
		follower.vote(follower.ballot(), 1)
		presenter.sees("caption", "1 of 2 voted")
		b.attempt("kinds-predict", parts("private-second"))
		b.send("PUT", "/exercises/kinds-fix/program", `{"parts":["# private-program"]}`)
		links := []string{a.recoveryLink(), b.recoveryLink()}
		b.post(links[0])
		links = append(links, b.recoveryLink())

		b.expect(b.post("/progress/delete"), http.StatusOK, "Your progress is deleted.")
		presenter.sees("caption", "0 of 1 voted")
		if stored := strings.ToLower(everythingStored(t, c.config)); strings.Contains(stored, "private") || !strings.Contains(stored, "kept-answer") {
			t.Errorf("%d traces are left, and %d of the bystander", strings.Count(stored, "private"), strings.Count(stored, "kept-answer"))
		}
		db := database(t, c.config)
		for table, want := range map[string]int{"students": 1, "browsers": 1, "members": 1, "attempts": 1, "links": 0, "votes": 0, "programs": 0} {
			if got := len(column(t, db, "SELECT 1 FROM "+table)); got != want {
				t.Errorf("%s has %d rows, and should have %d", table, got, want)
			}
		}
		a.solve(kindsCourse(), "kinds-sort")
		b.solve(kindsCourse(), "kinds-predict")
		if a.recoveryLink() == b.recoveryLink() || a.xp() != 10 || b.xp() != 20 {
			t.Errorf("the browsers should each start afresh, and have %d and %d XP", a.xp(), b.xp())
		}
		for _, link := range links {
			a.expect(a.get(link), http.StatusNotFound, "no progress at this link")
		}
	})
}

func TestASharedComputerLeavesTheSeatedStudentWhole(t *testing.T) {
	for name, arrive := range map[string]func(c *class, computer *visitor){
		"a second name": func(c *class, computer *visitor) {
			computer.expect(computer.get("/join/"+c.code), http.StatusOK, "This browser is in the class as Ann")
			for range 2 { // as by a double click
				computer.expect(computer.post("/join", "code", c.code, "name", "Bob"), http.StatusOK, "")
			}
		},
		"a second name, in another class first": func(c *class, computer *visitor) {
			computer.post("/join", "code", c.another("Queues").code, "name", "Bob")
			computer.post("/join", "code", c.code, "name", "bob")
			computer.post("/join", "code", c.code, "name", "Bob", "me", "too")
		},
		"a classmate's link": func(c *class, computer *visitor) {
			link := c.join("Bob").recoveryLink()
			computer.expect(computer.get(link), http.StatusOK, "as Ann , with 10 XP")
			computer.post(link)
		},
		"the link of one who has not joined": func(c *class, computer *visitor) {
			bob := newVisitor(c.t, c.base)
			bob.post("/flashcards", "term", "kinds-term", "rating", "easy")
			computer.post(bob.recoveryLink())
			computer.post("/join", "code", c.code, "name", "Bob")
		},
		"leaving first": func(c *class, computer *visitor) {
			computer.expect(computer.post("/progress/leave"), http.StatusOK, "You have left this computer")
			computer.expect(computer.get(c.path+"/room"), http.StatusForbidden, "has not joined")
			computer.post("/join", "code", c.code, "name", "Bob")
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBothDatabases(t, func(t *testing.T, config web.Config) {
				c := newClass(t, config)
				computer, phone := c.join("Ann"), newVisitor(t, c.base)
				computer.solve(kindsCourse(), "kinds-sort")
				link := computer.recoveryLink()
				arrive(c, computer)
				computer.solve(kindsCourse(), "kinds-predict")
				c.mustHaveMarks(c.assign(nextWeek()), map[string]string{"Ann": "sort:passed", "Bob": "predict:passed"})
				if computer.recoveryLink() == link {
					t.Error("the second student is shown the first one's link")
				}
				computer.post("/progress/delete")
				phone.expect(phone.post(link), http.StatusOK, "You are in this class as Ann")
				if got := phone.xp(); got != 10 {
					t.Errorf("the first student has %d XP", got)
				}
			})
		})
	}
}

func TestAStudentOnTwoDevicesBecomesOne(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := newClass(t, config)
		presenter, assignment := c.present(atQuestion), c.assign(nextWeek())
		phone, laptop := c.join("Ann"), c.join("Ann (laptop)")
		for _, device := range []*visitor{phone, laptop} {
			follower := device.connect(c.path + "/room")
			follower.vote(follower.ballot(), 1)
			device.attempt("kinds-predict", parts("5"))
		}
		presenter.sees("caption", "2 of 2 voted")
		phone.solve(kindsCourse(), "kinds-sort")
		laptop.solve(kindsCourse(), "kinds-choice")
		laptop.solve(kindsCourse(), "kinds-sort")
		laptopsLink := laptop.recoveryLink()

		laptop.post(phone.recoveryLink(), "me", "too")
		presenter.sees("caption", "1 of 1 voted")
		c.mustHaveMarks(assignment, map[string]string{"Ann": "choice:passed sort:passed predict:tried"})
		phone.expect(phone.get(laptopsLink), http.StatusOK, "This browser has it already")
		if grid := c.instructor.get(assignment).body; phone.xp() != 20 || !strings.Contains(grid, "not passed yet, 2 attempts") {
			t.Errorf("she has %d XP, or not both wrong answers", phone.xp())
		}

		phone.post("/join", "code", c.code, "name", "Ann Lee", "me", "too")
		laptop.expect(laptop.get("/course"), http.StatusOK, "You are in this class as Ann Lee")
	})
}

func TestNamesThatDifferOnlyInCaseAreOne(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := newClass(t, config)
		for first, second := range map[string]string{"Ann": "aNN", "Zoë Strauß": "ZOË STRAUSS", "Οδυσσεύς": "ΟΔΥΣΣΕΎΣ", "Дарья": "дарья"} {
			c.join(first)
			computer := c.join(fmt.Sprint("Before ", first))
			computer.expect(computer.post("/join", "code", c.code, "name", second), http.StatusBadRequest, "has that name")
			computer.expect(computer.get("/course"), http.StatusOK, "in this class as Before "+first)
		}
	})
}

func TestTheInstructorGivesANewLinkToOneWhoLostTheirs(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := newClass(t, config)
		c.join("Ann").solve(kindsCourse(), "kinds-sort")
		page := c.instructor.post(find(t, `action="([^"]+/link)"`, c.instructor.get(c.path).body))
		phone := newVisitor(t, c.base)
		phone.expect(phone.post(find(t, `(/recover/\w+)`, page.body)), http.StatusOK, "You are in this class as Ann")
		if got := phone.xp(); got != 10 {
			t.Errorf("she has %d XP", got)
		}
	})
}

func TestADoubleClickMakesOneClassAndOneAssignment(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c, due := newClass(t, config), nextWeek()
		if first, second := c.another("Queues"), c.another("Queues"); first.path != second.path || first.code != second.code || first.path == c.path {
			t.Errorf("the classes are %s, %s and %s", c.path, first.path, second.path)
		}
		if first, second := c.assign(due), c.assign(due); first != second || first == c.assign(due.Add(time.Hour)) {
			t.Errorf("the assignments are %s and %s", first, second)
		}
	})
}
