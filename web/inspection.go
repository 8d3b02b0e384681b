package web

import (
	"context"
	"io"

	"github.com/acklab/acklab/sim/inspect"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// WriteInspection writes the findings of an inspection beside its board, as one HTML file that needs no server.
func WriteInspection(ctx context.Context, w io.Writer, report *inspect.Report) error {
	return stageui.Inspection(report).Render(ctx, w)
}
