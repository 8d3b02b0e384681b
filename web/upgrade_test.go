package web_test

import (
	"encoding/json"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/acklab/acklab/web"
)

// testdata/format-1 was written by the release that had that format, on each database. Its class is at a
// vote. Each cookie is one letter, repeated: a is the student of progress_test.go and is called Zoë, b is
// ZOË, c voted and then deleted their progress, and d never joined. The export is a's.
const formatOne = "testdata/format-1"

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// classOfFormatOne serves that database.
func classOfFormatOne(t *testing.T, config web.Config) *class {
	link := "/instructor/xcj2gp22npgwj6pnnrabspxrcx"
	if config.Database != "" {
		link = "/instructor/2mm2yc6zt262c3jr343mqtjqjm"
		execute(t, config, readFile(t, formatOne+"/postgres.sql"))
	} else if err := os.WriteFile(config.Data+"/acklab.db", []byte(readFile(t, formatOne+"/acklab.db")), 0o666); err != nil {
		t.Fatal(err)
	}
	c := serveCourse(t, config)
	c.instructor = newVisitor(t, c.base)
	c.path = find(t, `href="(/classes/\w+)"`, c.instructor.get(link).body)
	c.code = find(t, `class="code">([^<]+)`, c.instructor.get(c.path).body)
	return c
}

func (c *class) withOldCookie(letter string) *visitor {
	v := newVisitor(c.t, c.base)
	v.setCookie("acklab", strings.Repeat(letter, 26))
	return v
}

// mustExport checks that a visitor's export has all that a file of format 1 has.
func (v *visitor) mustExport(file string) {
	v.t.Helper()
	var want, got map[string]any
	export := strings.ReplaceAll(v.get("/progress/export").body, `"times": 1,`, "")
	if json.Unmarshal([]byte(file), &want) != nil || json.Unmarshal([]byte(export), &got) != nil || !reflect.DeepEqual(want, got) {
		v.t.Errorf("want\n%s\ngot\n%s", file, export)
	}
}

func TestADatabaseOfFormatOneOpensWhole(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := classOfFormatOne(t, config)
		assignment := find(t, `href="([^"]+/assignments/\w{12})"`, c.instructor.get(c.path).body)
		c.mustHaveMarks(assignment, map[string]string{"Zoë": "predict:passed fix:tried console:passed", "ZOË": "sort:passed"})
		zoe := c.withOldCookie("a")
		zoe.expect(zoe.get("/progress"), http.StatusOK, "2 of 11 exercises passed, and 30 XP")
		zoe.expect(zoe.get("/lessons/kinds"), http.StatusOK, "# </textarea> mine")
		if config.Database != "" { // the export was made from this one
			zoe.mustExport(readFile(t, formatOne+"/acklab-progress.json"))
		}
		follower := zoe.connect(c.path + "/room")
		if err := follower.vote(follower.ballot(), 0); !strings.Contains(err, "voted already") {
			t.Errorf("a second vote got %q", err)
		}
		c.instructor.connect(c.path+"/present").sees("caption", "2 of 2 voted")

		newcomer := newVisitor(t, c.base)
		newcomer.expect(newcomer.post("/join", "code", c.code, "name", "zoë"), http.StatusBadRequest, "has that name")
		newcomer.expect(newcomer.post("/recover/"+strings.Repeat("d", 26)), http.StatusOK, "10 XP")
		newcomer.expect(newcomer.get("/recover/"+strings.Repeat("c", 26)), http.StatusNotFound, "no progress")
	})
}

func TestBrowsersThatShareACookieOfFormatOneComeApart(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := classOfFormatOne(t, config)
		phone, library, laboratory := c.withOldCookie("a"), c.withOldCookie("a"), c.withOldCookie("a")
		library.post("/progress/leave")
		laboratory.post("/join", "code", c.code, "name", "Bob")
		if phone.expect(phone.get("/course"), http.StatusOK, "in this class as Zoë"); library.xp()+laboratory.xp() != 0 {
			t.Error("another browser still has her progress")
		}
		laptop := c.withOldCookie("a")
		phone.post("/progress/delete")
		laptop.solve(kindsCourse(), "kinds-sort")
		phone.expect(phone.get("/recover/"+strings.Repeat("a", 26)), http.StatusNotFound, "no progress")
	})
}

func TestAnExportOfFormatOneOpensWhole(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		v, file := newVisitor(t, serveCourse(t, config).base), readFile(t, formatOne+"/acklab-progress.json")
		v.expect(v.upload(file), http.StatusOK, "Imported 4 answers, 1 program and 1 flashcard, for 30 XP more.")
		v.mustExport(file)
	})
}
