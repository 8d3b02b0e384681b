package web_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web"
)

func TestARepairThatDoesNotLastPassesOnNoRoad(t *testing.T) {
	course := builtInCourse()
	base := serve(t, web.Config{Library: web.Library{Course: course}, Data: t.TempDir()})
	e := course.Exercise("oncall-twice-since-scaling")
	// One XACK by hand reaches the goal, and leaves both pods with one name.
	var byHand []stage.Action
	for _, command := range []string{"XADD orders 1800000000000-0 order order-2", "XACK orders workers 1800000000000-0"} {
		byHand = append(byHand, stage.Action{At: theEnd, Step: map[string]string{"do": command}})
	}
	byHand = append(byHand, stage.Action{At: theEnd, Step: map[string]string{"wait": "60s"}})

	vandal := newVisitor(t, base)
	for road, address := range roads(vandal, e, byHand) {
		c := vandal.connect(address)
		u := c.send(`{"op":"grade"}`)
		for _, want := range []string{"Not yet", "It does not last", "A new order arrives.", "Found: new-order is duplicated."} {
			if shown := withoutTags(c.regions["caption"] + c.regions["goal"]); u.Error != "" || !strings.Contains(shown, want) {
				t.Errorf("%s: want %q, got %q and the error %q", road, want, shown, u.Error)
			}
		}
	}
	answer, _ := json.Marshal(lessons.Answer{Actions: byHand})
	card := vandal.send("POST", "/exercises/"+e.ID+"/attempts", string(answer)).body
	if !strings.Contains(card, `"passed":false`) || !strings.Contains(card, "A new order arrives.") {
		t.Errorf("the lesson's card is %s", card)
	}
	forged := strings.ReplaceAll(vandal.get("/progress/export").body, `"passed": false`, `"passed": true`)
	vandal.expect(vandal.upload(forged), http.StatusOK, "they do not pass here")
	if got := vandal.xp(); got != 0 {
		t.Errorf("it earned %d XP", got)
	}

	for _, road := range []string{"stage", "live"} {
		v := newVisitor(t, base)
		c := v.connect(roads(v, e, e.Solution.Actions)[road])
		if u := c.send(`{"op":"grade"}`); u.Error != "" || !strings.Contains(c.regions["goal"], "Passed") || v.xp() != e.XP {
			t.Errorf("%s: the solution got %q, %d XP and %s", road, u.Error, v.xp(), c.regions["goal"])
		}
		if strings.Contains(c.regions["board"], "new-order") {
			t.Errorf("%s: grading changed the student's own run", road)
		}
	}
}

// roads returns the addresses of a stage and of a live sandbox, in each of which some actions have been taken.
func roads(v *visitor, e *lessons.Exercise, actions []stage.Action) map[string]string {
	address := stagePath(e, actions)
	return map[string]string{"stage": address, "live": v.get(strings.Replace(address, "?", "/live?", 1)).path}
}

func withoutTags(html string) string {
	return strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(html, " ")), " ")
}
