package web

import (
	"fmt"
	"net/http/httptest"
	"testing"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/problem"
)

func TestOnlyABusyServerAsksToBeTriedAgain(t *testing.T) {
	for err, want := range map[error]string{sim.ErrBusy: "2", sim.ErrUnavailable: "", problem.Invalid("the program is empty"): ""} {
		w := httptest.NewRecorder()
		failAsJSON(w, httptest.NewRequestWithContext(t.Context(), "POST", "/", nil), problem.FromEngine(fmt.Errorf("grading: %w", err)))
		if got := w.Header().Get("Retry-After"); got != want {
			t.Errorf("%v: Retry-After is %q", err, got)
		}
	}
}
