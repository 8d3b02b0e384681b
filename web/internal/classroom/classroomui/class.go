// Package classroomui draws the classroom: the instructor's pages, the form to join by, and what a presentation adds to the stage.
package classroomui

import (
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/paths"
)

// Class is the instructor's page of a class.
type Class struct {
	Invitation
	Members  []model.RosterEntry
	Homework []progress.Homework
}

func assignmentPath(a model.Assignment, parts ...string) string {
	return paths.Class(a.Class, append([]string{"assignments", a.ID}, parts...)...)
}
