package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressBar draws a bar on standard error if that is a terminal.
func progressBar(doing string) (progress func(done, planned int), finish func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(doing),
		progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(100*time.Millisecond))
	// A bar that cannot be drawn is no reason to stop, so its errors are dropped.
	return func(done, planned int) {
		// More runs are planned after the first, so the bar must not finish itself.
		bar.ChangeMax(max(planned, done+1))
		_ = bar.Set(done)
	}, func() { _ = bar.Clear() }
}
