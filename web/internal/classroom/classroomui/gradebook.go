package classroomui

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/classroom/gradebook"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/ui"
)

// BookUpdate brings a gradebook's page up to date. static/js/gradebook.js reads it.
type BookUpdate struct {
	Regions map[string]string `json:"regions"` // HTML by element ID, where it changed
	Have    string            `json:"have"`    // for the page to send with its next request
}

// bookPart is a region of a gradebook's page. Its stamp changes whenever what it shows does.
type bookPart struct {
	id, stamp string
	draw      templ.Component
}

func newBookPart(id string, draw templ.Component, shows ...any) bookPart {
	return bookPart{id, fmt.Sprintf("%.5x", sha256.Sum256(fmt.Append(nil, id, shows))), draw}
}

// bookParts returns the parts that stand alone, the table, and the parts within the table.
func bookParts(p gradebook.Page) (around []bookPart, table bookPart, within []bookPart) {
	var titles, seats, wrong []string
	for _, e := range p.Exercises {
		titles = append(titles, e.Lesson.Title, e.Title)
	}
	for _, row := range p.Shown {
		seats = append(seats, row.Seat)
		within = append(within, newBookPart(rowID(row), gridRow(p.Book, row), row.Name, row.Cells))
	}
	for _, w := range p.WrongAnswers {
		wrong = append(wrong, w.Exercise.Title, w.Text, w.Seat, w.Digest, strconv.Itoa(w.Students))
	}
	around = []bookPart{
		newBookPart("remarks", bookRemarks(p.Book), p.Missing, p.Changes),
		newBookPart("pages", bookPages(p), p.Found, p.Number),
		newBookPart("blunders", wrongAnswers(p.Book), wrong),
	}
	table = newBookPart("grid", grid(p), progress.IDs(p.Exercises), titles, seats)
	return around, table, append(within, newBookPart("totals", gridTotals(p.Book), len(p.Rows), p.Passes))
}

// stamps tells all that a page has, in a form that fits in an address.
func stamps(p gradebook.Page) string {
	around, table, within := bookParts(p)
	var all []string
	for _, part := range slices.Concat(around, within, []bookPart{table}) {
		all = append(all, part.stamp)
	}
	return strings.Join(all, ".")
}

// UpdateBook renders what a page lacks, given the Have of its last update.
func UpdateBook(ctx context.Context, p gradebook.Page, have string) (BookUpdate, error) {
	u := BookUpdate{Regions: map[string]string{}, Have: stamps(p)}
	parts, table, within := bookParts(p)
	if strings.Contains(have, table.stamp) {
		parts = append(parts, within...)
	} else {
		parts = append(parts, table)
	}
	for _, part := range parts {
		if strings.Contains(have, part.stamp) {
			continue
		}
		var html strings.Builder
		if err := part.draw.Render(ctx, &html); err != nil {
			return u, err
		}
		u.Regions[part.id] = html.String()
	}
	return u, nil
}

func rowID(row gradebook.Row) string { return "row-" + row.Seat }

// pagePath is the address of a page of the same search, in the gradebook or in a part of it.
func pagePath(p gradebook.Page, number int, parts ...string) string {
	query := url.Values{"page": {strconv.Itoa(number)}}
	if p.Search != "" {
		query.Set("student", p.Search)
	}
	return paths.WithQuery(assignmentPath(p.Assignment, parts...), query)
}

var cellWords = map[gradebook.Mark]string{gradebook.Tried: "not passed yet", gradebook.Late: "passed late", gradebook.Passed: "passed"}

func cellLabel(c gradebook.Cell) string {
	label := cellWords[c.Mark] + ", " + ui.Count(c.Attempts, "attempt", "attempts")
	if c.Changed() {
		return label + ", changed when it was graded again"
	}
	return label
}
