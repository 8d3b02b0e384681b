package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web"
)

// ownScenario asks the same question at frames 2 and 4.
const ownScenario = `
title: Mine
programs: {idles: "while True: sleep(10)"}
actors: {alice: {program: idles}, bob: {program: idles}}
steps:
  - {as: shop, do: SET k first, say: It is set.}
  - ask: {question: And now?, choices: [{text: Up, correct: true, why: Because up.}, {text: Down}]}
  - {as: shop, do: SET k second, say: It is set again.}
  - ask: {question: And now?, choices: [{text: Up}, {text: Down, correct: true, why: Because down.}]}
  - {start: alice, say: One starts.}
  - {start: bob, say: The other starts.}
  - say: The end.
`

// library has the built-in scenarios, and files given by name and text.
func library(t *testing.T, files ...string) web.Library {
	t.Helper()
	lib := web.Library{Scenarios: scenarios.All(), Course: kindsCourse()}
	for i := 0; i < len(files); i += 2 {
		sc, err := sim.Parse(files[i]+".yaml", []byte(files[i+1]))
		if err != nil {
			t.Fatal(err)
		}
		lib.Scenarios = append(lib.Scenarios[:len(lib.Scenarios):len(lib.Scenarios)], sc)
	}
	return lib
}

// cluster is a class on two replicas if its database can be shared, and else on one.
// The instructor uses the first, and students the last.
type cluster struct {
	*class
	last    string
	reloads []chan web.Library
	stops   []func()
}

func newCluster(t *testing.T, config web.Config, lib web.Library) *cluster {
	if config.Database == "" {
		config.Data = cmp.Or(config.Data, t.TempDir())
	}
	s := &cluster{class: &class{t: t, config: config}}
	link := s.start(lib)
	s.instructor = newVisitor(t, s.base)
	s.instructor.get(link)
	s.class = s.another("Streams")
	return s
}

// start returns the instructor's link, the first time.
func (s *cluster) start(lib web.Library) (link string) {
	s.reloads, s.stops = nil, nil
	for i := 0; i == 0 || i == 1 && s.config.Database != ""; i++ {
		config, reloads, links := s.config, make(chan web.Library), make(chan string, 1)
		config.Library, config.Reloads, config.Ready = lib, reloads, func(link string) { links <- link }
		base, stop := serveAt(s.t, "127.0.0.1:0", config)
		link = cmp.Or(link, <-links)
		s.last, s.reloads, s.stops = base, append(s.reloads, reloads), append(s.stops, stop)
		if i == 0 {
			s.base = base
		}
	}
	return link
}

// restart moves the instructor, and some students, to new servers on the same data.
func (s *cluster) restart(lib web.Library, students ...*visitor) {
	for _, stop := range s.stops {
		stop()
	}
	s.start(lib)
	s.instructor.base = s.base
	for _, v := range students {
		v.base = s.last
	}
}

func (s *cluster) reload(lib web.Library) {
	for _, reloads := range s.reloads {
		reloads <- lib
	}
}

// attend joins a student, and opens their page.
func (s *cluster) attend(name string) (*visitor, *client) {
	v := s.join(name)
	v.base = s.last
	return v, v.connect(s.path + "/room")
}

// offer has a student offer a run with a command of their own, and the instructor press its button.
func (s *cluster) offer(student *visitor, command string) {
	s.t.Helper()
	fork := student.connect("/scenarios/lag?class=" + path.Base(s.path))
	if err := fork.act("do", command).Error + fork.send(`{"op":"offer"}`).Error; err != "" {
		s.t.Fatal(err)
	}
	offers := s.instructor.connect(s.path + "/present").regions["offers"]
	field := func(name string) string { return find(s.t, `name="`+name+`" value="([^"]+)"`, offers) }
	r := s.instructor.post(s.path+"/present", "address", field("address"), "seat", field("seat"), "named", field("named"))
	s.instructor.expect(r, http.StatusOK, "Back to the lecture")
}

// storedRooms returns all that the database has of what classes are shown.
func storedRooms(t *testing.T, config web.Config) string {
	t.Helper()
	return strings.Join(column(t, database(t, config), "SELECT room || student_run || student_seat FROM classes"), "\n")
}

func (c *client) act(kind, value string) update {
	c.t.Helper()
	return c.send(fmt.Sprintf(`{"op":"act","step":{%q:%q}}`, kind, value))
}

func (c *client) mustVote(choice int) {
	c.t.Helper()
	if err := c.vote(c.ballot(), choice); err != "" {
		c.t.Fatal(err)
	}
}

// lacks checks that a region, as it now is, does not have some text.
func (c *client) lacks(region, text string) {
	c.t.Helper()
	if got := (response{body: c.regions[region]}).text(); strings.Contains(got, text) {
		c.t.Errorf("%s has %q: %s", region, text, got)
	}
}

// endsWith waits for the server to end the page with an error. That must come before the first ping, at which it checks anyway.
func (c *client) endsWith(text string) {
	c.t.Helper()
	pinged := false
	c.conn.SetPingHandler(func(string) error { pinged = true; return nil })
	u := c.receive()
	for !u.Final && !pinged {
		u = c.receive()
	}
	if !strings.Contains(u.Error, text) || pinged {
		c.t.Errorf("want %q at once, got %q", text, u.Error)
	}
}

func TestALectureOutlivesAnEditThatBreaksItsRun(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t, "mine", ownScenario))
		presenter := s.present("/scenarios/mine?at=6")
		student, follower := s.attend("A")
		presenter.act("do", "SET kept yes")
		at := presenter.act("kill", "alice").Place.Frame
		follower.sees("log", "alice is killed")

		renamed := library(t, "mine", strings.ReplaceAll(ownScenario, "alice", "carol"))
		s.reload(renamed)
		check := func() {
			t.Helper()
			presenter.sees("room-warning", `without its last action: action 2 cannot be replayed: unknown actor "alice"`)
			follower.sees("workers", "carol")
			follower.sees("log", "SET kept yes")
			if strings.Contains(follower.all(), "cannot be replayed") {
				t.Error("a student is shown the presenter's warning")
			}
		}
		check()
		s.restart(renamed, student)
		s.instructor.expect(s.instructor.get(s.path+"/present"), http.StatusOK, "The scenario has changed")
		student.expect(student.get(s.path+"/room"), http.StatusOK, "Mine")
		presenter, follower = s.instructor.connect(s.path+"/present"), student.connect(s.path+"/room")
		check()

		// Until the presenter moves, undoing the edit brings everything back.
		s.reload(library(t, "mine", ownScenario))
		follower.sees("log", "alice is killed")
		presenter.sees("log", "alice is killed")
		presenter.lacks("room-warning", "changed")
		s.reload(renamed)
		check()
		if u := presenter.send(`{"op":"back"}`); u.Error != "" || u.Place.Frame != at-1 || presenter.regions["room-warning"] != "" {
			t.Errorf("going back from frame %d gave %+v", at, u)
		}
	})
}

func TestALectureOutlivesTheLossOfWhatItsLinkNames(t *testing.T) {
	const exercise = "queue: orders\njobs: {email: {takes: 1s, group: workers}}\nexercises: [{id: try, task: Try., allow: [do], goal: {done: 0}}]\n"
	s := newCluster(t, web.Config{}, library(t, "mine", ownScenario+exercise))
	for address, want := range map[string]string{
		"/scenarios/mine/exercises/try": "without its exercise",
		"/scenarios/mine?program=idles": "without its program",
	} {
		presenter := s.present(address)
		s.reload(library(t, "mine", strings.ReplaceAll(ownScenario, "idles", "rests")))
		presenter.sees("room-warning", want)
		presenter.sees("heading", "Mine")
		s.reload(library(t, "mine", ownScenario+exercise))
		for presenter.regions["room-warning"] != "" {
			presenter.receive()
		}
	}
}

func TestALectureOutlivesItsFile(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t, "mine", ownScenario))
		presenter := s.present("/scenarios/mine?at=2")
		student, follower := s.attend("A")

		// A file with a typo is not in the library.
		s.reload(library(t))
		presenter.sees("room-warning", "shown it as it last was")
		follower.mustVote(1)
		presenter.send(`{"op":"show"}`)
		follower.sees("caption", "Down your vote 100% 1 vote")

		s.restart(library(t), student)
		presenter, follower = s.instructor.connect(s.path+"/present"), student.connect(s.path+"/room")
		presenter.sees("room-warning", `no scenario called "mine"`)
		follower.sees("heading", scenarios.All()[0].Title)
		s.reload(library(t, "mine", ownScenario))
		follower.sees("caption", "Down your vote 100% 1 vote")
	})
}

func TestOpenPagesPickUpEditsAndNewScenarios(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t, "mine", ownScenario))
		presenter := s.present("/scenarios/mine?at=2")
		_, follower := s.attend("A")
		follower.mustVote(1)
		first := follower.ballot()

		// A step is put in before the question, which keeps its votes.
		edited := strings.NewReplacer("Mine", "Edited", "steps:\n", "steps:\n  - say: A new start.\n").Replace(ownScenario)
		s.reload(library(t, "mine", edited, "new", "{title: Brand new, steps: [{say: Hello.}]}"))
		presenter.sees("scenario", "Brand new")
		presenter.sees("heading", "Edited")
		presenter.sees("caption", "1 of 1 voted")
		if follower.sees("heading", "Edited"); follower.ballot() != first {
			t.Error("the poll has been replaced")
		}
		if u := presenter.send(`{"op":"next"}`); u.Place.Frame != 3 {
			t.Errorf("the question is at frame 3, and the lecture at %d", u.Place.Frame)
		}

		// A vote for the second choice must not become one for whatever now stands second.
		s.reload(library(t, "mine", strings.Replace(edited, "{text: Down}", "{text: Sideways}, {text: Down}", 1)))
		presenter.sees("caption", "Sideways")
		presenter.sees("caption", "0 of 1 voted")
		follower.sees("caption", "Sideways")
		follower.mustVote(2)
		presenter.send(`{"op":"show"}`)
		follower.sees("caption", "Sideways your vote 0% 0 votes C Down your vote 100% 1 vote")
	})
}

func TestAStudentsRunLeavesTheLectureAsItWas(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t))
		presenter := s.present(atQuestion)
		ada, early := s.attend("Ada")
		bob, late := s.attend("Bob")
		ballot := early.ballot()
		early.mustVote(1)

		s.offer(ada, "SET from ada")
		late.sees("heading", "from Ada")
		if err := late.vote(ballot, 0); !strings.Contains(err, "closed") {
			t.Errorf("a vote in a poll that is not on show got %q", err)
		}
		presenter.send(`{"op":"step"}`)
		s.offer(bob, "SET from bob")
		s.present("/scenarios/list-queue?class=" + path.Base(s.path)) // a student's link, pasted
		s.restart(library(t), bob)

		presenter, late = s.instructor.connect(s.path+"/present"), bob.connect(s.path+"/room")
		presenter.sees("to-lecture", "Back to the lecture")
		if u := presenter.send(`{"op":"lecture"}`); u.Place.Frame != 10 || presenter.ballot() != ballot || presenter.regions["to-lecture"] != "" {
			t.Fatalf("one step back gave %+v", u)
		}
		late.sees("caption", "Who will hold order-1")
		late.mustVote(0)
		presenter.sees("caption", "2 of 2 voted")

		// So does anything else that is presented, even twice over.
		s.present("/scenarios/lag")
		presenter = s.present("/scenarios/lag")
		presenter.send(`{"op":"previous"}`)
		presenter.sees("caption", "2 of 2 voted")
	})
}

func TestAStudentsRunGoesWithTheStudent(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t))
		presenter := s.present(atQuestion)
		_, follower := s.attend("Stays")
		for _, named := range []bool{true, false} {
			student, _ := s.attend("Zebedee")
			s.offer(student, "SET private words")
			follower.sees("heading", "from Zebedee")
			if !named {
				offers := s.instructor.connect(s.path + "/present").regions["offers"]
				s.instructor.post(s.path+"/present", "address", find(t, `name="address" value="([^"]+)"`, offers), "seat", find(t, `name="seat" value="(\w+)"`, offers))
				for strings.Contains(follower.regions["heading"], "Zebedee") {
					follower.receive()
				}
			}
			follower.sees("log", "private words")
			if stored := storedRooms(t, s.config); !strings.Contains(stored, "/scenarios/lag") || strings.Contains(stored, "Zebedee") {
				t.Errorf("want the run and no name, got %s", stored)
			}
			student.post("/progress/delete")
			follower.sees("caption", "Who will hold order-1")
			if stored := everythingStored(t, s.config); strings.Contains(stored, "/scenarios/lag") || strings.Contains(stored, "Zebedee") {
				t.Error("after Delete, the database has the student's run or name")
			}
		}
		follower.mustVote(1)
		presenter.sees("caption", "1 of 1 voted")
	})
}

func TestQuestionsWithTheSameWordsAreAskedApart(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t, "mine", ownScenario))
		presenter := s.present("/scenarios/mine?at=2")
		_, follower := s.attend("A")
		follower.mustVote(0)
		presenter.send(`{"op":"reveal"}`)
		follower.sees("caption", "Because up")
		presenter.send(`{"op":"seek","frame":4}`)
		follower.sees("caption", "Vote And now?")
		follower.mustVote(1)
		presenter.send(`{"op":"show"}`)
		follower.sees("caption", "Up your vote 0% 0 votes B Down your vote 100% 1 vote")

		// An action moves the later frames, and not their polls.
		presenter.send(`{"op":"seek","frame":1}`)
		presenter.act("do", "GET k")
		presenter.send(`{"op":"seek","frame":3}`)
		follower.sees("caption", "The answer: Up your vote 100% 1 vote")
		presenter.send(`{"op":"seek","frame":5}`)
		follower.sees("caption", "Up your vote 0% 0 votes B Down your vote 100% 1 vote")
	})
}

func TestALonePlayerAnswersEachQuestionForItself(t *testing.T) {
	c := connect(t, serve(t, web.Config{Library: library(t, "mine", ownScenario)})+"/scenarios/mine?at=2")
	c.send(`{"op":"answer","choice":0}`)
	c.send(`{"op":"seek","frame":4}`)
	if u := c.send(`{"op":"next"}`); u.Place.Frame != 4 || !strings.Contains(c.regions["caption"], "Predict") {
		t.Fatalf("the second question was not asked: %s", c.regions["caption"])
	}
	c.send(`{"op":"answer","choice":1}`)
	c.sees("caption", "Right: Down")
	c.send(`{"op":"seek","frame":2}`)
	c.sees("caption", "Right: Up")
}

func TestAPollStaysThroughThePresentersActions(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t))
		presenter := s.present(atQuestion)
		ballot := presenter.ballot()
		for i, action := range [][3]string{{"do", "XLEN orders", "XLEN"}, {"do", "SET k v", "SET k v"}, {"wait", "10s", "XACK"}} {
			u := presenter.act(action[0], action[1])
			for u.Place.Acting {
				u = presenter.send(`{"op":"next"}`)
			}
			if next := presenter.send(`{"op":"next"}`); next.Place.Frame != u.Place.Frame {
				t.Errorf("after %s, playback went past the vote", action[1])
			}
			_, follower := s.attend(fmt.Sprint("Student ", i))
			if follower.sees("log", action[2]); follower.ballot() != ballot {
				t.Fatalf("after %s, there is another poll", action[1])
			}
			follower.mustVote(1)
			presenter.sees("caption", fmt.Sprintf("%d of %[1]d voted", i+1))
		}
		s.restart(library(t))
		presenter = s.instructor.connect(s.path + "/present")
		for _, want := range []string{"Vote closed", "100% 3 votes", "The answer:"} {
			presenter.send(`{"op":"step"}`)
			presenter.sees("caption", want)
		}
		presenter.send(`{"op":"step"}`)
		presenter.lacks("caption", "Who will hold")
	})
}

func TestAStudentWhoLeavesAndComesBackCountsOnce(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t))
		presenter := s.present(atQuestion)
		_, stays := s.attend("Stays")
		stays.mustVote(0)
		student, page := s.attend("Ada")
		for _, way := range []string{s.path + "/leave", "/progress/delete"} {
			page.mustVote(1)
			presenter.sees("caption", "2 of 2 voted")
			student.post(way)
			page.endsWith("no longer in it")
			presenter.sees("caption", "1 of 1 voted")
			student.post("/join", "code", s.code, "name", "Ada")
			presenter.sees("caption", "1 of 2 voted")
			page = student.connect(s.path + "/room")
		}
		page.mustVote(1)

		// Her laptop votes under another name, and is then linked to her phone.
		laptop, second := s.attend("Ada L")
		second.mustVote(2)
		presenter.sees("caption", "3 of 3 voted")
		presenter.send(`{"op":"show"}`)
		stays.sees("caption", "Nobody your vote 33% 1 vote")
		laptop.post(find(t, `value="[^"]+(/recover/\w+)"`, student.get("/progress").body), "me", "too")
		presenter.sees("caption", "2 of 2 voted")
		stays.sees("caption", "Nobody your vote 50% 1 vote")
		for second.receive().Votes[page.ballot()] != 1 {
			continue // until the laptop's page has the vote that stands
		}
	})
}

func TestDeletingAClassEndsItsPages(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		s := newCluster(t, config, library(t))
		presenter := s.present(atQuestion)
		_, follower := s.attend("A")
		s.instructor.post(s.path + "/delete")
		follower.endsWith("no longer in it")
		presenter.endsWith("may have been deleted")
	})
}

func TestABadLinkIsRefusedOverThePresentation(t *testing.T) {
	c := newClass(t, web.Config{})
	c.present(atQuestion)
	for want, fields := range map[string][]string{
		"not a link to a run": {"address", "nonsense"},
		"link is damaged":     {"address", "/scenarios/lag?run=abc"},
		"cannot be replayed":  {"address", "/scenarios/pubsub-loss?run=" + killWorker1},
		"no such class":       {"address", "/scenarios/lag", "seat", "gone"},
	} {
		r := c.instructor.post(c.path+"/present", fields...)
		if text := r.text(); r.status < 400 || !strings.Contains(text, want) || !strings.Contains(text, "Who will hold order-1") {
			t.Errorf("%s: want %q beside the poll, got %d %.300s", fields, want, r.status, text)
		}
	}
}
