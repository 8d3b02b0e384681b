package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/acklab/acklab/sim"
)

const (
	// doubtsShown is how many runs are told of before the sweep's table has them all.
	doubtsShown = 3
	// Where there is no terminal, a wait gets a line this often.
	waitLogged = 30 * time.Second
)

// gradeProgress shows how a grading is getting on. On a terminal its last line is written over.
type gradeProgress struct {
	mu    sync.Mutex
	out   *os.File
	width int // of the terminal, or 0 if there is none

	doubts   int
	loggedAt time.Time
}

func newGradeProgress(out *os.File) *gradeProgress {
	width, _, _ := term.GetSize(int(out.Fd())) // it fails if there is no terminal
	return &gradeProgress{out: out, width: width}
}

// overwrite replaces the terminal's last line.
func (p *gradeProgress) overwrite(line string) {
	if p.width > 0 {
		fmt.Fprintf(p.out, "\r%-*.*s\r", p.width-1, p.width-1, line)
	}
}

func (p *gradeProgress) clear() { p.overwrite("") }

func (p *gradeProgress) progress(done, planned int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.overwrite(fmt.Sprintf("Grading: %d of %d runs", done, planned))
}

func (p *gradeProgress) doubted(t sim.Trial) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.doubts++; p.doubts <= doubtsShown {
		p.clear()
		fmt.Fprintf(p.out, "%s, still being confirmed: %s.\n", strings.ToUpper(string(t.Fate)), printable(t.Story))
	}
}

func (p *gradeProgress) swept(report *sim.Report) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
	p.doubts = doubtsShown
	writeTable(p.out, report.Table)
	if len(report.Undecided) == 0 {
		fmt.Fprintf(p.out, "\nOn the virtual clock, every run has passed. With --quick the grading would end here.\n")
		return
	}
	fmt.Fprintf(p.out, "\nThe runs marked ? are still being confirmed, in case the worker recovers on a timer of its own. With --quick they would fail.\n")
	if advice := report.Undecided[0].Advice; advice != "" {
		fmt.Fprintf(p.out, "If it has none: %s\n", printable(advice))
	}
}

func (p *gradeProgress) waiting(what string, waited time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	line := fmt.Sprintf("%d:%02d %s", int(waited.Minutes()), int(waited.Seconds())%60, what)
	if p.overwrite(line); p.width == 0 && time.Since(p.loggedAt) >= waitLogged {
		p.loggedAt = time.Now()
		fmt.Fprintln(p.out, line)
	}
}
