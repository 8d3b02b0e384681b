package gradebook

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/web/internal/model"
)

// pageLength is how many students a page of the grid has.
const pageLength = 100

// Page is the part of a book that is on show.
type Page struct {
	*Book
	Search       string // what the names must have in them, or ""
	Found        int    // how many do
	Number, Last int    // from 1
	Shown        []Row
}

// Page returns one page of the students whose names have some text. Past the end, it returns the last.
func (b *Book) Page(search string, number int) Page {
	rows := b.Rows
	if wanted := model.FoldName(strings.TrimSpace(search)); wanted != "" {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return !strings.Contains(model.FoldName(row.Name), wanted) })
	}
	p := Page{Book: b, Search: search, Found: len(rows), Last: max(1, (len(rows)+pageLength-1)/pageLength)}
	p.Number = min(max(number, 1), p.Last)
	p.Shown = rows[p.Before():min(p.Before()+pageLength, len(rows))]
	return p
}

// Before returns how many students are on earlier pages.
func (p Page) Before() int { return (p.Number - 1) * pageLength }
