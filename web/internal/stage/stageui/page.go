// Package stageui draws the stage, the fault explorer and the exported file.
package stageui

import (
	"slices"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/ui"
)

// Page is the stage at one frame. It is kept small, since each template that takes one keeps a copy.
type Page struct {
	*player.State
	*Catalogue                 // nil if it is Recorded, or a student's in a Presentation
	Recorded     bool          // it is part of an exported file, where nobody can act
	Live         *Live         // nil unless it shows a live sandbox
	Presentation *Presentation // nil unless it is shown to a class
}

// Presentation is what a stage has besides when a class is shown it. The classroom draws its components.
type Presentation struct {
	Path      string // of the page, which stands in for the run's own address
	Presenter bool   // the page is the instructor's, and not a student's
	Author    string // the student who made the run, or ""

	Poll    templ.Component // in place of the caption, or nil
	Polling bool            // the Poll's answer has yet to be revealed

	Toolbar, Warning templ.Component // on the presenter's page
	Fork             templ.Component // on a student's
	Regions          ui.Regions      // of those components
}

// Live is where a live sandbox can be reached.
type Live struct {
	Path      string
	RedisURL  string // "" if this visitor's clients cannot connect
	RedisNote string // what keeps clients out, with code between backquotes, or ""
}

func (p Page) heading() string {
	if p.Scenario == nil {
		return "Playground"
	}
	return p.Scenario.Title
}

func (p Page) title() string {
	if p.Exercise != nil {
		return p.Exercise.Title + " · " + p.heading()
	}
	return p.heading()
}

// allows reports whether the visitor may take a kind of step.
func (p Page) allows(kind string) bool {
	return !p.watched() && (p.Exercise == nil || slices.Contains(p.Exercise.Allow, kind))
}

// watched reports whether the page is one on which nobody can act.
func (p Page) watched() bool { return p.Recorded || p.following() }

// alone reports whether the run is the visitor's own, from which they may go on to other pages.
func (p Page) alone() bool { return !p.Recorded && p.Presentation == nil }

func (p Page) presenting() bool { return p.Presentation != nil && p.Presentation.Presenter }
func (p Page) following() bool  { return p.Presentation != nil && !p.Presentation.Presenter }

// forkName is what a run is called once someone has acted in it.
func (p Page) forkName() string {
	if p.Presentation != nil {
		return "Off the script"
	}
	return "Your own run"
}
