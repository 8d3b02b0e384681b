package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/acklab/acklab/lessons"
)

// runLesson prints a lesson as a student first sees it, with each reply filled in.
func (c runCmd) runLesson(out io.Writer) error {
	if c.JSON || c.HTML != "" {
		return errors.New("--json and --html are for scenarios, and this is a lesson")
	}
	l, err := newLibrary(withNeighbours([]target{load(c.Scenario)})).lesson(c.Scenario)
	if err != nil {
		return err
	}
	warn(os.Stderr, l.Warnings)
	parts := []string{"# " + l.Title}
	for _, block := range l.Blocks {
		parts = append(parts, blockText(block))
	}
	_, err = fmt.Fprintln(out, printable(strings.ReplaceAll(strings.Join(parts, "\n\n"), "\t", "    ")))
	return err
}

func blockText(block lessons.Block) string {
	var lines []string
	switch b := block.(type) {
	case lessons.Text:
		return string(b)
	case lessons.Heading:
		return strings.Repeat("#", b.Level) + " " + b.Text
	case lessons.Stage:
		return "[Scenario: " + b.Scenario.Title + "]"
	case lessons.Listing:
		return indented(b.Source)
	case *lessons.Transcript:
		return transcriptText(b)
	case lessons.Sample:
		lines = append(lines, "[Sample: "+b.Name+"]", transcriptText(b.CLI))
		for _, tab := range b.Tabs {
			lines = append(lines, "["+tab.Language+"]", indented(tab.Excerpt), "[It prints]", indented(tab.Output))
		}
	case lessons.Questions:
		for _, q := range b {
			lines = append(lines, "Q: "+q.Text, "A: "+q.Answer)
		}
	case *lessons.Exercise:
		lines = append(lines, fmt.Sprintf("[Exercise: %s (%s, %s)]", b.Title, b.Kind, b.Difficulty), b.Task,
			transcriptText(b.Form.Transcript), indented(b.Form.Code), indented(strings.Join(b.Form.Options, "\n")))
	}
	return strings.Join(strings.FieldsFunc(strings.Join(lines, "\x00"), func(r rune) bool { return r == 0 }), "\n")
}

func transcriptText(t *lessons.Transcript) string {
	if t == nil {
		return ""
	}
	var lines []string
	for _, line := range t.Lines {
		switch {
		case line.Times > 0:
			lines = append(lines, fmt.Sprintf("%s> %d %s", line.Sender, line.Times, line.Command))
		case line.Command != "":
			lines = append(lines, line.Sender+"> "+line.Command)
		case line.Reply != nil:
			lines = append(lines, strings.TrimSpace("# "+line.Sender)+" gets:")
		}
		if line.Reply != nil {
			lines = append(lines, line.Reply.CLI())
		} else if line.Remark != "" {
			lines = append(lines, "# "+line.Remark)
		}
	}
	return indented(strings.Join(lines, "\n"))
}

func indented(text string) string {
	if text == "" {
		return ""
	}
	return "    " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n    ")
}
