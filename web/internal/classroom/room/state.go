package room

import (
	"encoding/json"

	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/store"
)

// presentation is a run that a class is shown, with its polls. The store keeps it as JSON.
type presentation struct {
	Showing string      `json:"showing,omitempty"` // random, for each thing that is presented
	Run     string      `json:"run,omitempty"`     // its address, with the frame
	View    player.View `json:"view"`
	Named   bool        `json:"named,omitempty"` // a student's run is shown with their name

	Question  string            `json:"question,omitempty"`   // the ID of the one whose poll is on show
	Asked     int               `json:"asked,omitempty"`      // the frame that asks it
	PollNames map[string]string `json:"poll_names,omitempty"` // by the ID of their question
	Polls     map[string]poll   `json:"polls,omitempty"`      // by name
}

// lecture is the instructor's own presentation.
type lecture struct {
	presentation
	Previous *presentation `json:"previous,omitempty"` // the one that it replaced
}

// state is all that a room is. A student's run is stored apart, so that it can be deleted with the student.
type state struct {
	lecture lecture
	student *presentation // on show in place of the lecture, or nil
	seat    string        // of the student who made it, or "" if that is not known
}

func (s *state) onShow() *presentation {
	if s.student != nil {
		return s.student
	}
	return &s.lecture.presentation
}

// decode starts afresh with whichever part it cannot read, so that a class always has a room.
func decode(stored store.Room) (s state) {
	if json.Unmarshal([]byte(stored.State), &s.lecture) != nil {
		s.lecture = lecture{}
	}
	var student presentation
	if json.Unmarshal([]byte(stored.StudentRun), &student) == nil {
		s.student, s.seat = &student, stored.StudentSeat
	}
	return s
}

// encode writes the state into a stored room. It cannot fail, since it has only strings, numbers and booleans.
func (s *state) encode(into *store.Room) {
	text, _ := json.Marshal(s.lecture)
	into.State, into.StudentRun, into.StudentSeat = string(text), "", ""
	if s.student != nil {
		text, _ = json.Marshal(s.student)
		into.StudentRun, into.StudentSeat = string(text), s.seat
	}
}
