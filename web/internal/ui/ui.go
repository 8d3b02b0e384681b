// Package ui has what the pages of the stage, the course and the classroom share: the document, icons, code
// in colour, and small components. Text from scenarios, Redis or visitors reaches a page only through
// templ's escaping, or as Markdown without HTML.
package ui

// The files of static/css that each kind of page has.
var (
	StageSheets  = []string{"base", "stage", "board", "actors", "fates", "console", "diagram", "chart", "explorer", "editor", "room"}
	CourseSheets = []string{"base", "stage", "explorer", "editor", "course", "lesson", "exercise", "room", "class"}
	HomeSheets   = []string{"base", "stage", "course", "class", "home"}
)
