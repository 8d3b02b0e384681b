package inspect_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// onCall has the on-call cases, with what is found when the alert comes. Four leave no trace in the
// state of a stream, and one leaves a stream with no group, which may be right. Those must get no finding.
var onCall = map[string]string{
	"oncall-email-never-comes":      "abandoned 1",
	"oncall-one-left-behind":        "abandoned 1",
	"oncall-cannot-parse":           "pending-deleted 1",
	"oncall-quiet-morning":          "no-reader 3",
	"oncall-restart-loop":           "no-reader 1",
	"oncall-memory-grows":           "unbounded 3",
	"oncall-pending-after-failover": "poison 2",
	"oncall-yesterday-again":        "no-reader 5",
	"oncall-since-the-reboot":       "",
	"oncall-two-invoices":           "",
	"oncall-twice-since-scaling":    "",
	"oncall-gone-after-deploy":      "",
	"oncall-missed-when-busy":       "",
}

func TestEachOnCallCaseGetsItsFindingAndNoneAfterItsRepair(t *testing.T) {
	t.Parallel()
	found := 0
	for _, sc := range scenarios.All() {
		want, ok := onCall[sc.Name]
		if !ok {
			if strings.HasPrefix(sc.Name, "oncall-") {
				t.Errorf("onCall does not say what is found in %s", sc.Name)
			}
			continue
		}
		found++
		t.Run(sc.Name, func(t *testing.T) {
			t.Parallel()
			s := start(t, "")
			p, err := play.New(t.Context(), sc.Spec, play.Config{})
			if err != nil {
				t.Fatal(err)
			}
			defer p.Close()
			for _, step := range sc.Spec.Steps {
				if p.TakeAll([]scenario.Step{step}); step.ID == "paged" {
					break
				}
			}
			if sc.Name == "oncall-pending-after-failover" {
				// Its mailer claims once a minute, so at first the orders look as if they were being worked on.
				p.World.Clock.Wait((15 * time.Minute).Milliseconds())
			}
			if got := lookAt(s, p, sc.Name); got != want {
				t.Errorf("at the alert: want %q, got %q", want, got)
			}
			p.TakeAll(sc.Spec.Exercise("repair").Solution)
			if got := lookAt(s, p, sc.Name); got != "" {
				t.Errorf("after the repair: %q", got)
			}
		})
	}
	if found != len(onCall) {
		t.Errorf("only %d of the cases exist", found)
	}
}

// lookAt rebuilds a case's stream on a real server, with its IDs moved to the present, and inspects it.
func lookAt(s server, p *play.Player, name string) string {
	peek := p.World.Sandbox.Peek
	shift := time.Now().UnixMilli() - p.Scenario.Epoch - p.World.Now()
	moved := func(id resp.Value) string {
		millis, seq, _ := strings.Cut(id.Str, "-")
		if n, _ := strconv.ParseInt(millis, 10, 64); n > 0 {
			return fmt.Sprint(n+shift, "-", seq)
		}
		return id.Str
	}
	s.send("DEL", "orders")
	groups := peek("XINFO", "GROUPS", "orders").Elems
	for _, g := range groups {
		// An entry that was trimmed while it was pending is added, and trimmed again below.
		if oldest := peek("XPENDING", "orders", g.Field("name").Str).At(1); !oldest.IsNil() && len(peek("XRANGE", "orders", "-", oldest.Str).Elems) == 0 {
			s.send("XADD", "orders", moved(oldest), "order", "trimmed")
		}
	}
	for _, e := range peek("XRANGE", "orders", "-", "+").Elems {
		s.send(append([]string{"XADD", "orders", moved(e.At(0))}, e.At(1).Texts()...)...)
	}
	for _, g := range groups {
		group := g.Field("name").Str
		s.send("XGROUP", "CREATE", "orders", group, moved(g.Field("last-delivered-id")), "MKSTREAM")
		for _, row := range peek("XPENDING", "orders", group, "-", "+", "99").Elems {
			s.send("XCLAIM", "orders", group, row.At(1).Str, "0", moved(row.At(0)), "IDLE", row.At(2).Text(), "RETRYCOUNT", row.At(3).Text(), "FORCE", "JUSTID")
		}
	}
	s.send("XTRIM", "orders", "MAXLEN", peek("XLEN", "orders").Text())

	// The cases are small and quick, so the limits are too.
	opts := s.options()
	switch opts.Idle = time.Minute; name {
	case "oncall-quiet-morning":
		opts.Idle = 30 * time.Second
	case "oncall-yesterday-again":
		opts.Idle = 5 * time.Second
	case "oncall-memory-grows":
		opts.Length = 5
	case "oncall-restart-loop":
		opts = during(opts, func() { s.Do(s.t.Context(), "XREADGROUP", "GROUP", "workers", "mailer", "STREAMS", "orders", ">") })
	}
	return kinds(s.inspect(opts), "orders")
}
