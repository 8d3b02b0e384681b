package sim

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/words"
)

// FaultKinds names the columns of a report's table.
func FaultKinds() []string {
	names := make([]string, len(trial.Kinds))
	for i, kind := range trial.Kinds {
		names[i] = words.FaultKind(kind)
	}
	return names
}

// Row is a line of a program, or a command of a process, under each kind of fault.
type Row struct {
	Program string
	Line    int
	Text    string
	// Cells has, for each of FaultKinds, the worst of the trials whose last fault was here. It is nil where no fault was tried.
	Cells []Trial
	// Note says why no fault was tried at a line that makes a request. It is "" for any other line.
	Note string
}

// newTable has no rows unless some fault was tried. The program that was named comes first.
func newTable(sc *Scenario, workers Workers, found play.Findings) []Row {
	type cell struct {
		program string
		site    trial.Site
		kind    trial.Kind
	}
	worst := map[cell]trial.Outcome{}
	var cells []cell
	for _, o := range found.Outcomes {
		if len(o.Firings) == 0 || !o.Fired() {
			continue
		}
		last := o.Firings[len(o.Firings)-1]
		c := cell{last.Program, trial.Site{Line: last.Line}, last.Kind}
		if last.Program == "" {
			c.site.Name = last.Name
		}
		before, seen := worst[c]
		if !seen {
			cells = append(cells, c)
		}
		if !seen || o.Worse(before) {
			worst[c] = o
		}
	}
	if cells == nil {
		return nil
	}
	rows := emptyRows(sc, workers, found)
	for _, c := range cells {
		i := slices.IndexFunc(rows, func(row Row) bool {
			return row.Program == c.program && row.Line == c.site.Line && (c.program != "" || row.Text == c.site.Name)
		})
		if i < 0 {
			i = slices.IndexFunc(append(rows, Row{Program: "end"}), func(row Row) bool { return row.Program != "" })
			rows = slices.Insert(rows, i, Row{Text: c.site.Name})
		}
		if rows[i].Cells == nil {
			rows[i].Cells, rows[i].Note = make([]Trial, len(trial.Kinds)), ""
		}
		rows[i].Cells[slices.Index(trial.Kinds, c.kind)] = newTrial(worst[c])
	}
	return rows
}

// emptyRows has a row for each line of the programs that ran, with a note on each that makes a request.
func emptyRows(sc *Scenario, workers Workers, found play.Findings) (rows []Row) {
	programs := slices.Clone(found.Outcomes[0].Programs)
	if i := slices.Index(programs, workers.Program); i > 0 {
		programs = slices.Insert(slices.Delete(programs, i, i+1), 0, workers.Program)
	}
	for _, name := range programs {
		if name == "" {
			continue
		}
		number := 0
		for text := range strings.SplitSeq(play.Workers(workers).SourceOf(sc.Spec, name), "\n") {
			number++
			rows = append(rows, Row{Program: name, Line: number, Text: text, Note: words.LineNote(found.Coverage[trial.Line{Program: name, Number: number}])})
		}
	}
	return rows
}

// untested tells of the lines that were never reached, or that the budget left out.
func untested(table []Row) string {
	var unreached, untried []trial.Line
	for _, row := range table {
		switch line := (trial.Line{Program: row.Program, Number: row.Line}); row.Note {
		case words.LineNote(play.Unreached):
			unreached = append(unreached, line)
		case words.LineNote(play.Opened):
			untried = append(untried, line)
		}
	}
	severalPrograms := slices.ContainsFunc(table, func(row Row) bool { return row.Program != table[0].Program })
	return words.Untested(unreached, untried, severalPrograms)
}
