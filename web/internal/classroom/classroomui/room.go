package classroomui

import (
	"maps"

	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
	"github.com/acklab/acklab/web/internal/ui"
)

// Room is a class's presentation at one moment.
type Room struct {
	Class     string
	Run       player.State
	Author    string     // the student who made the run, if they are named, or ""
	Poll      *Poll      // nil unless a question is on show
	Presenter *Presenter // nil on a student's page
}

// Presenter is what only the instructor's page has.
type Presenter struct {
	Invitation
	RoomStatus
	Catalogue *stageui.Catalogue
	Offers    []model.Member
	Voted     int
	// Refusal is why a form could not present the address that it was Given.
	Refusal, Given string
}

// RoomStatus is what a presenter is told of the room's own state.
type RoomStatus struct {
	Warning    string // what of the stored run does not play, or ""
	StudentRun bool   // one is on show, and the lecture is waiting
	Previous   bool   // the lecture replaced another, to which it can go back
}

// Stage returns the run's page, with the room's own components in it.
func (r *Room) Stage() stageui.Page {
	own := &stageui.Presentation{Path: r.path(), Presenter: r.Presenter != nil, Author: r.Author}
	page := stageui.Page{State: &r.Run, Presentation: own}
	if r.Poll != nil {
		own.Poll, own.Polling = poll(r.Poll, r.Presenter), r.Poll.Phase != Revealed
	}
	if r.Presenter == nil {
		own.Fork = fork(r)
		own.Regions = ui.Regions{"fork": own.Fork}
		return page
	}
	page.Catalogue = r.Presenter.Catalogue
	own.Toolbar, own.Warning = toolbar(r), roomWarning(r)
	own.Regions = ui.Regions{
		"roll":         classSize(r),
		"invitation":   invitation(r.Presenter.Invitation),
		"offers":       offers(r),
		"offered":      offerCount(r),
		"scenario":     scenarioOptions(r),
		"to-lecture":   toLecture(r),
		"to-previous":  toPrevious(r),
		"room-warning": own.Warning,
	}
	return page
}

func (r *Room) path() string {
	if r.Presenter != nil {
		return paths.Class(r.Class, "present")
	}
	return paths.Class(r.Class, "room")
}

// forkPath is the address of a student's own copy of the frame on show.
func (r *Room) forkPath() string {
	query := maps.Clone(r.Run.Query)
	query.Set("class", r.Class)
	return paths.WithQuery(paths.Scenario(r.Run.Scenario, r.Run.Exercise), query)
}
