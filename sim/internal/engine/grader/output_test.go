package grader

import (
	"fmt"
	"strings"
	"testing"
)

func TestLinesStayWholeWhenProcessesWriteAtOnce(t *testing.T) {
	var all output
	a, b := &processOutput{output: &all, actor: "a"}, &processOutput{output: &all, actor: "b"}
	fmt.Fprint(a, "one ")
	fmt.Fprint(b, "two\r\n\tthree \xff")
	fmt.Fprint(a, "more\n")
	if got, want := all.String(), "a | one more\nb | two\nb |     three \uFFFD"; got != want {
		t.Errorf("want %q, got %q", want, got)
	}
}

func TestOnlyTheStartsOfTheLastLinesAreKept(t *testing.T) {
	var all output
	a := &processOutput{output: &all, actor: "a"}
	for n := range 100 {
		fmt.Fprintln(a, n, strings.Repeat("x", 1000))
	}
	lines := strings.Split(all.String(), "\n")
	if len(lines) != linesKept || !strings.HasPrefix(lines[0], "a | 80 x") || len(lines[0]) != len("a | ")+lineBytes || all.flooded() {
		t.Errorf("%d lines, from %q", len(lines), lines[0])
	}
	if fmt.Fprint(a, strings.Repeat("x", maxOutput)); !all.flooded() {
		t.Error("a flood went unnoticed")
	}
}
