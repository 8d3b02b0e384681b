package stage

import (
	"context"

	"github.com/acklab/acklab/sim/internal/engine/edit"
	"github.com/acklab/acklab/sim/internal/engine/program"
)

// The languages of programs, as [sim.Workers.Language] names them.
const (
	Go     = program.Go
	Python = program.Python
)

// LanguageOf returns Go for a text that starts with its package clause, and Python for any other.
func LanguageOf(source string) string { return program.LanguageOf(source) }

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
