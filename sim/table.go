package sim

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/words"
)

// FaultKinds names the columns of a table.
func FaultKinds(table []Row) (names []string) {
	for _, kind := range kindsOf(table) {
		names = append(names, words.FaultKind(kind))
	}
	return names
}

func kindsOf(table []Row) []trial.Kind {
	if len(table) == 0 {
		return trial.Kinds
	}
	if slices.ContainsFunc(table, func(row Row) bool { return row.Program == "" }) {
		return slices.Concat(trial.ProcessKinds(), table[0].serverKinds)
	}
	return slices.Concat(trial.Kinds, table[0].serverKinds)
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

	serverKinds []trial.Kind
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
			c.site.Name = o.Labels.Of(last.Name)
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
	rows, serverKinds := emptyRows(sc, workers, found), trial.ServerKinds(sc.Spec)
	for i := range rows {
		rows[i].serverKinds = serverKinds
	}
	for _, c := range cells {
		i := slices.IndexFunc(rows, func(row Row) bool {
			return row.Program == c.program && row.Line == c.site.Line && (c.program != "" || row.Text == c.site.Name)
		})
		if i < 0 {
			i, rows = len(rows), append(rows, Row{Text: c.site.Name, serverKinds: serverKinds})
		}
		if rows[i].Cells == nil {
			rows[i].Cells, rows[i].Note = make([]Trial, len(kindsOf(rows))), ""
		}
		rows[i].Cells[slices.Index(kindsOf(rows), c.kind)] = newTrial(worst[c])
	}
	return rows
}

// emptyRows has a row for each kind of request that a process made, in the order of their first use. It then has
// one for each line of the programs that ran. Each row that stands for a request has a note, until it gets a fault.
func emptyRows(sc *Scenario, workers Workers, found play.Findings) (rows []Row) {
	for _, o := range found.Outcomes {
		for _, opening := range o.Openings {
			text := o.Labels.Of(opening.Name)
			isNew := func() bool { return !slices.ContainsFunc(rows, func(row Row) bool { return row.Text == text }) }
			if opening.Program == "" && found.Coverage != nil && isNew() {
				rows = append(rows, Row{Text: text, Note: words.LineNote(play.Opened)})
			}
		}
	}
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
	var left words.LeftOut
	for _, row := range table {
		line := trial.Line{Program: row.Program, Number: row.Line}
		switch {
		case row.Note == words.LineNote(play.Unreached):
			left.Unreached = append(left.Unreached, line)
		case row.Note != words.LineNote(play.Opened):
		case row.Program == "":
			left.Requests = append(left.Requests, row.Text)
		default:
			left.Untried = append(left.Untried, line)
		}
	}
	left.SeveralPrograms = slices.ContainsFunc(table, func(row Row) bool { return row.Program != table[0].Program })
	return words.Untested(left)
}
