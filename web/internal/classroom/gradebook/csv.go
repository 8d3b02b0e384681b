package gradebook

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// WriteCSV writes the book for a spreadsheet: UTF-8 with a byte order mark, without which Excel guesses the encoding.
func (b *Book) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "\ufeffName,Passed on time,Passed late,Exercises,XP")
	for _, e := range b.Exercises {
		fmt.Fprint(out, ",", text(e.ID))
	}
	for _, row := range b.Rows {
		xp, marks := 0, ""
		for i, cell := range row.Cells {
			if marks += "," + string(cell.Mark); cell.Mark.IsPass() {
				xp += b.Exercises[i].XP
			}
		}
		fmt.Fprintf(out, "\r\n%s,%d,%d,%d,%d%s", text(row.Name), row.Count(Passed), row.Count(Late), len(row.Cells), xp, marks)
	}
	fmt.Fprint(out, "\r\n")
	return out.Flush()
}

// text makes a field that a spreadsheet takes as text. An apostrophe goes before whatever it could
// take for a formula, a number or a date. The quotes are always there, which encoding/csv has no
// way to ask for, since in some countries a spreadsheet splits a bare field at each semicolon.
func text(s string) string {
	first, _ := utf8.DecodeRuneInString(s)
	if !unicode.IsLetter(first) && !unicode.Is(unicode.So, first) || strings.EqualFold(s, "true") || strings.EqualFold(s, "false") {
		s = "'" + s
	}
	return `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
}
