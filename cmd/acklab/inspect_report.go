package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/acklab/acklab/sim/inspect"
)

// What keeps the printed report short.
const (
	findingsOfAKind = 3
	evidenceLines   = 3
	findingWidth    = 90
)

func writeInspection(to io.Writer, report *inspect.Report) error {
	out := bufio.NewWriter(to)
	for _, server := range report.Servers {
		fmt.Fprintf(out, "%s at %s\n", printable(server.Name), printable(server.Addr))
	}
	fmt.Fprintf(out, "%s: %s\n", report.Summary(), plural(len(report.Findings), "finding"))
	worst, more := report.Worst(findingsOfAKind)
	for i, f := range worst {
		// Findings that are alike share the lines that follow the last of them.
		if writeFinding(out, f); i+1 == len(worst) || worst[i+1].Advice != f.Advice {
			writeLabelled(out, "Risk", f.Risk)
			writeLabelled(out, "Advice", f.Advice)
			writeLabelled(out, "Lesson", f.Lesson.Title+": "+f.Lesson.Path)
		}
	}
	if more > 0 {
		fmt.Fprintf(out, "\nAnd %d more of these kinds. Name a stream to see its own, or add --json for all.\n", more)
	}
	if len(report.Notes) > 0 {
		fmt.Fprintln(out)
	}
	for _, note := range report.Notes {
		writeLabelled(out, "Note", note)
	}
	return out.Flush()
}

func writeFinding(out io.Writer, f inspect.Finding) {
	fmt.Fprintf(out, "\n%s  %s\n", strings.ToUpper(f.Kind), printable(f.Subject))
	writeLabelled(out, "Found", f.Story)
	for _, line := range f.Evidence[:min(len(f.Evidence), evidenceLines)] {
		fmt.Fprintf(out, "%12s%s\n", "", line)
	}
	label := "Repair"
	for _, step := range f.Repair {
		writeLabelled(out, label, step.Text)
		for _, command := range step.Commands {
			fmt.Fprintf(out, "%12s%s\n", "", command)
		}
		label = ""
	}
}

// writeLabelled writes text beside a label, in lines of about findingWidth.
func writeLabelled(out io.Writer, label, text string) {
	line := ""
	for word := range strings.SplitSeq(printable(text), " ") {
		if line != "" && len(line)+len(word) > findingWidth {
			fmt.Fprintf(out, "  %-8s%s\n", label, strings.TrimSuffix(line, " "))
			label, line = "", ""
		}
		line += word + " "
	}
	fmt.Fprintf(out, "  %-8s%s\n", label, strings.TrimSuffix(line, " "))
}

// writeInspectionJSON also escapes what JSON allows in a string and a terminal would act on.
func writeInspectionJSON(to io.Writer, report *inspect.Report) error {
	var text bytes.Buffer
	err := printJSON(&text, report)
	out := bufio.NewWriter(to)
	for _, r := range text.String() {
		if r == '\n' || unicode.IsPrint(r) {
			fmt.Fprintf(out, "%c", r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
	return cmp.Or(err, out.Flush())
}
