package stage

import (
	"context"
	"strings"
	"sync"

	"github.com/acklab/acklab/sim/internal/engine/edit"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/program/golang"
)

// The languages of programs, as [sim.Workers.Language] names them.
const (
	Go     = program.Go
	Python = program.Python
)

// LanguageOf returns Go for a text that starts with its package clause, and Python for any other.
func LanguageOf(source string) string { return program.LanguageOf(source) }

// Completion is a method of go-redis's client, or a field of a struct that such a method takes.
type Completion = golang.Completion

// GoCompletions lists the client's methods under "", and the fields of each struct under its name. It has only commands that a sandbox offers.
var GoCompletions = sync.OnceValue(func() map[string][]Completion {
	var names []string
	for _, c := range Commands() {
		names = append(names, strings.ReplaceAll(c.Name, " ", ""))
	}
	return golang.Completions(names)
})

// MaxProgram is the most bytes in a text.
const MaxProgram = edit.MaxSource

// The texts below are not trusted: they have the caps of [sim.Workers.Source]. A mistake in one is a [*sim.SourceError].

// Execute runs a program once, on an empty embedded Redis, and returns the lines that it printed.
// One in Go may have more files, whose lines are numbered on from its own.
func Execute(ctx context.Context, source string, moreFiles ...string) ([]string, error) {
	return edit.Execute(ctx, source, moreFiles...)
}

// CheckGo returns the compiler's mistakes in a file, which need not be a whole program.
func CheckGo(ctx context.Context, source string) error { return edit.Check(ctx, source) }

// FormatGo returns a file as gofmt would.
func FormatGo(ctx context.Context, source string) (string, error) { return edit.Format(ctx, source) }
