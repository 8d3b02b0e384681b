package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
)

const (
	cellWidth = 10 // "duplicated"
	textWidth = 56
)

func writeReport(to io.Writer, sc *sim.Scenario, report *sim.Report, backend *sim.Backend) error {
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, "== %s ==\n", printable(sc.Title))
	writeTable(out, report.Table)
	for _, trial := range report.Told() {
		fmt.Fprintf(out, "\n%s: %s.\n", verdictWord(trial), printable(trial.Story))
		if trial.Advice != "" {
			fmt.Fprintf(out, "  %s\n", printable(trial.Advice))
		}
		fmt.Fprintf(out, "  To repeat it: --only %s%s\n", trial.Run, outputBlock(trial.Output))
	}
	coverage, undecided := "", ""
	if report.Possible > report.Runs {
		coverage = fmt.Sprintf(" of %d possible (%d%%)", report.Possible, 100*report.Runs/report.Possible)
	}
	if len(report.Undecided) > 0 {
		undecided = fmt.Sprintf(", %d undecided", len(report.Undecided))
		if report.Undecided[0].Unconfirmed {
			undecided = fmt.Sprintf(", %d not confirmed (?)", len(report.Undecided))
		}
	}
	passed := report.Runs - len(report.Failures) - len(report.Undecided)
	fmt.Fprintf(out, "\n%s%s on %s: %d passed, %d failed%s\n", plural(report.Runs, "run"), coverage, backend, passed, len(report.Failures), undecided)
	if report.Passed && report.Untested != "" {
		fmt.Fprintln(out, printable(report.Untested))
	}
	return out.Flush()
}

func verdictWord(trial sim.Trial) string {
	switch {
	case trial.Passed:
		return "ok"
	case trial.Unconfirmed:
		return string(trial.Fate) + "?"
	case trial.Undecided:
		return "UNDECIDED"
	}
	return strings.ToUpper(string(trial.Fate))
}

// outputBlock sets off a graded program's own output, on new lines.
func outputBlock(output string) string {
	if output == "" {
		return ""
	}
	lines := []string{"\n  Its last output:"}
	for line := range strings.SplitSeq(output, "\n") {
		lines = append(lines, printable(line))
	}
	return strings.Join(lines, "\n    ")
}

// longTable is the number of lines past which a table has only those that make a request or were never reached.
const longTable = 40

// forTerminal returns the rows that are worth printing, without tabs.
func forTerminal(rows []sim.Row) []sim.Row {
	var kept []sim.Row
	for _, row := range rows {
		if len(rows) > longTable {
			if row.Note == "" && !slices.ContainsFunc(row.Cells, func(c sim.Trial) bool { return c.Run != "" }) {
				continue
			}
			row.Text = strings.TrimSpace(row.Text)
		}
		row.Text = strings.ReplaceAll(row.Text, "\t", "  ")
		kept = append(kept, row)
	}
	return kept
}

func writeTable(out io.Writer, rows []sim.Row) {
	rows = forTerminal(rows)
	width := 0
	for _, row := range rows {
		width = min(max(width, len([]rune(row.Text)), len(row.Program)), textWidth)
	}
	line := func(number, text string, cells []string) {
		if runes := []rune(text); len(runes) > width {
			text = string(runes[:width-1]) + "…"
		}
		text = fmt.Sprintf("%3s  %-*s", number, width, printable(text))
		for _, cell := range cells {
			text += fmt.Sprintf("  %-*s", cellWidth, cell)
		}
		fmt.Fprintln(out, strings.TrimRight(text, " "))
	}
	for i, row := range rows {
		if i == 0 || row.Program != rows[i-1].Program {
			var top, bottom []string
			for _, kind := range sim.FaultKinds(rows) {
				first, second, found := strings.Cut(kind, " ")
				if !found {
					first, second = "", first
				}
				top, bottom = append(top, first), append(bottom, second)
			}
			fmt.Fprintln(out)
			line("", "", top)
			line("", row.Program, bottom)
		}
		var cells []string
		for _, cell := range row.Cells {
			if cell.Run == "" {
				cells = append(cells, "")
			} else {
				cells = append(cells, verdictWord(cell))
			}
		}
		if row.Note != "" {
			cells = []string{"(" + row.Note + ")"}
		}
		number := ""
		if row.Line > 0 {
			number = fmt.Sprint(row.Line)
		}
		line(number, row.Text, cells)
	}
}
