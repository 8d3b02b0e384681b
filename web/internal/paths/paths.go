// Package paths writes the addresses that more than one package links to. web/routes.go has what answers each.
package paths

import (
	"net/url"
	"strings"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
)

// Scenario is the address of a scenario's stage, or of its exercise if that is not nil.
func Scenario(sc *sim.Scenario, exercise *sim.Exercise) string {
	path := "/scenarios/" + url.PathEscape(sc.Name)
	if exercise != nil {
		path += "/exercises/" + url.PathEscape(exercise.ID)
	}
	return path
}

// Lesson is the address of a lesson, at an anchor unless that is "".
func Lesson(l *lessons.Lesson, anchor string) string {
	return (&url.URL{Path: "/lessons/" + l.Name, Fragment: anchor}).String()
}

// Class is the address of a class, or of something that it has.
func Class(class string, parts ...string) string {
	path := []string{"/classes", url.PathEscape(class)}
	for _, part := range parts {
		path = append(path, url.PathEscape(part))
	}
	return strings.Join(path, "/")
}

// WithQuery adds a query to a path, unless it is empty.
func WithQuery(path string, query url.Values) string {
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}
