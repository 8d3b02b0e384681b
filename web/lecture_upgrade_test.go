package web_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/acklab/acklab/web"
)

// oldRoomShowing serves the database of format 1, whose class is at a vote, as if that were in a student's run.
// name is as JSON has it.
func oldRoomShowing(t *testing.T, config web.Config, name string) *class {
	if config.Database != "" {
		execute(t, config, readFile(t, formatOne+"/postgres.sql"))
	} else if err := os.WriteFile(config.Data+"/acklab.db", []byte(readFile(t, formatOne+"/acklab.db")), 0o666); err != nil {
		t.Fatal(err)
	}
	execute(t, config, `UPDATE classes SET room = replace(room, '"view":', '"whose":"`+name+`","view":')`)
	c := serveCourse(t, config)
	c.path = "/classes/" + column(t, database(t, config), "SELECT id FROM classes")[0]
	return c
}

func TestAnOldRoomKeepsAStudentsRunUntilTheStudentGoes(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := oldRoomShowing(t, config, `Zo\u00eb`)
		follower := c.withOldCookie("b").connect(c.path + "/room")
		follower.sees("heading", "from Zoë")
		if _, voted := follower.receive().Votes[follower.ballot()]; !voted {
			t.Error("the poll has lost a student's vote")
		}
		if stored := storedRooms(t, config); strings.Contains(stored, "Zo") {
			t.Errorf("the room has a name: %s", stored)
		}
		c.withOldCookie("a").post("/progress/delete")
		follower.sees("heading", theFive()[0].Title)
		if stored := storedRooms(t, config); strings.Contains(stored, "killed-worker") {
			t.Errorf("after Delete, the database has %s", stored)
		}
	})
}

func TestAnOldRoomLosesTheRunOfAStudentWhoHasGone(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		c := oldRoomShowing(t, config, "Deleted Student")
		student := c.withOldCookie("a")
		student.expect(student.get(c.path+"/room"), http.StatusOK, theFive()[0].Title)
		if stored := storedRooms(t, config); strings.Contains(stored, "Deleted") || strings.Contains(stored, "killed-worker") {
			t.Errorf("the database has %s", stored)
		}
	})
}
