package grader

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

const (
	linesKept = 20
	lineBytes = 300
	maxOutput = 32 << 20 // bytes in one run
)

// output keeps the last lines that the processes of a run wrote.
type output struct {
	mu    sync.Mutex
	lines []*line
	bytes int
}

type line struct {
	actor string
	text  []byte
}

// processOutput is one process's way into an output.
type processOutput struct {
	*output
	actor string
	open  *line // it has no end yet
}

func (s *processOutput) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bytes += len(data)
	for text := range bytes.Lines(data) {
		if s.open == nil {
			s.open = &line{actor: s.actor}
			s.lines = append(slices.Delete(s.lines, 0, max(0, len(s.lines)+1-linesKept)), s.open)
		}
		s.open.text = append(s.open.text, text[:min(len(text), lineBytes-len(s.open.text))]...)
		if text[len(text)-1] == '\n' {
			s.open = nil
		}
	}
	return len(data), nil
}

func (o *output) flooded() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.bytes > maxOutput
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines := make([]string, len(o.lines))
	for i, l := range o.lines {
		lines[i] = strings.TrimRight(l.actor+" | "+strings.ToValidUTF8(strings.ReplaceAll(string(l.text), "\t", "    "), "\uFFFD"), " \r\n")
	}
	return strings.Join(lines, "\n")
}
