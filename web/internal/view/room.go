package view

import (
	"fmt"
	"maps"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"rsc.io/qr"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/store"
)

// Room is what a stage has besides when it is presented to a class.
type Room struct {
	Class string
	Whose string // the student who made the run, or ""
	Poll  *Poll  // nil unless a question is on show
	Desk  *Desk  // nil on a student's page
}

// Phase is how far a vote has got.
type Phase string

// The phases, in order.
const (
	Open     Phase = ""
	Closed   Phase = "closed"
	Shown    Phase = "shown"
	Revealed Phase = "revealed"
)

// Poll is one round of the vote on a question.
type Poll struct {
	Question *stage.Question
	Ballot   string
	Round    int // from 0
	Phase    Phase
	// The votes for each choice, in this round and the one before. Both are nil until they are shown.
	Tally, Before []int
}

// Desk is what only the presenter's page has.
type Desk struct {
	Invitation
	Controls
	Offers []store.Member
	Voted  int
	// Refusal is why a form could not present what it was Given.
	Refusal, Given string
}

// Controls is what a presenter is told of the room's own state.
type Controls struct {
	Warning    string // what no longer plays, or ""
	StudentRun bool   // one is on show, and the lecture is waiting
	Previous   bool   // the lecture replaced another, to which it can go back
}

// Invitation is a class, and how to join it.
type Invitation struct {
	store.Class
	Origin string // of the server, as students reach it
}

// ClassPath is the address of a class, or of something that it has.
func ClassPath(class string, parts ...string) string {
	path := []string{"/classes", url.PathEscape(class)}
	for _, part := range parts {
		path = append(path, url.PathEscape(part))
	}
	return strings.Join(path, "/")
}

func (r *Room) path() string {
	if r.Desk != nil {
		return ClassPath(r.Class, "present")
	}
	return ClassPath(r.Class, "room")
}

func (r *Room) regions() map[string]func(Page) templ.Component {
	if r.Desk == nil {
		return map[string]func(Page) templ.Component{"heading": title, "fork": fork}
	}
	return map[string]func(Page) templ.Component{
		"heading": title, "roll": roll, "offers": offers, "offered": offered,
		"scenario": scenarioOptions, "to-lecture": toLecture, "to-previous": toPrevious, "room-warning": roomWarning,
		"invitation": func(p Page) templ.Component { return invitation(p.Room.Desk.Invitation) },
	}
}

func (p Page) presenting() bool { return p.Room != nil && p.Room.Desk != nil }
func (p Page) following() bool  { return p.Room != nil && p.Room.Desk == nil }

func (p Page) whose() string {
	if p.Room != nil {
		return "Off the script"
	}
	return "Your own run"
}

// forkPath is the address of a student's own copy of the frame on show.
func (p Page) forkPath() string {
	query := maps.Clone(p.Query)
	query.Set("class", p.Room.Class)
	return address(Path(p.Scenario, p.Exercise), query)
}

func (p *Poll) kicker() string {
	switch {
	case p.Phase == Open && p.Round > 0:
		return "Vote again"
	case p.Phase == Open:
		return "Vote"
	case p.Phase == Closed:
		return "Vote closed"
	}
	return "Results"
}

// share is a choice's part of the votes, in percent.
func share(tally []int, choice int) int {
	total := 0
	for _, votes := range tally {
		total += votes
	}
	return (200*tally[choice] + total) / max(2*total, 1)
}

// code is the join code as it is shown, in two halves.
func (in Invitation) code() string {
	half := len(in.Code) / 2
	return in.Code[:half] + "-" + in.Code[half:]
}

func (in Invitation) link() string { return in.Origin + "/join/" + in.Code }

// local reports whether the link leads, on any other device, to that device.
func (in Invitation) local() bool {
	origin, err := url.Parse(in.Origin)
	return err == nil && (origin.Hostname() == "localhost" || origin.Hostname() == "::1" || strings.HasPrefix(origin.Hostname(), "127."))
}

// quietZone is the margin that a QR code needs, in modules.
const quietZone = 4

// qrCode returns the side of a QR code, and its dark modules as an SVG path.
func qrCode(text string) (side int, path string) {
	code, err := qr.Encode(text, qr.M)
	if err != nil {
		return 0, "" // no address of a server is that long
	}
	var b strings.Builder
	for y := range code.Size {
		for x := range code.Size {
			if code.Black(x, y) {
				fmt.Fprintf(&b, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
			}
		}
	}
	return code.Size + 2*quietZone, b.String()
}
