package stageui

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/ui"
)

// step writes keys and values as the JSON that a button sends. An empty key ends them.
func step(pairs ...string) string {
	fields := map[string]string{}
	for i := 0; i < len(pairs) && pairs[i] != ""; i += 2 {
		fields[pairs[i]] = pairs[i+1]
	}
	text, _ := json.Marshal(fields) // strings always marshal
	return string(text)
}

// label makes a name fit for a chip.
func label(name string) string {
	if strings.TrimSpace(name) == "" {
		return strconv.Quote(ui.Clip(name, 8))
	}
	return ui.ClipName(name, 60)
}

func clock(d time.Duration) string {
	s := int(d.Seconds())
	if s >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
	return fmt.Sprintf("%02d:%02d", s/60, s%60)
}

// clockFraction is what the clock has beyond whole seconds, as in ".25", so that a short wait is seen to move it.
// A live clock would never be still, and has none.
func clockFraction(p Page) string {
	millis := p.Frame.Clock.Milliseconds() % 1000
	if millis == 0 || p.Live != nil {
		return ""
	}
	return strings.TrimRight(fmt.Sprintf(".%03d", millis), "0")
}

// duration writes a length of time to a tenth of a second, rounded down.
func duration(d time.Duration) string {
	switch {
	case d > 0 && d < 100*time.Millisecond:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 2*time.Minute:
		return strconv.FormatFloat(d.Truncate(100*time.Millisecond).Seconds(), 'f', -1, 64) + " s"
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	}
	return fmt.Sprintf("%d h", int(d.Hours()))
}

func entryDetail(e stage.Entry) string {
	lines := []string{e.ID}
	for i := 0; i+1 < len(e.Fields); i += 2 {
		if len(lines) > 12 {
			lines = append(lines, "…")
			break
		}
		lines = append(lines, ui.ClipName(e.Fields[i], 60)+": "+ui.ClipName(e.Fields[i+1], 200))
	}
	return strings.Join(lines, "\n")
}

func stateText(a stage.Actor) string {
	switch {
	case a.State == "idle" && a.Program != "":
		return "not started"
	case a.State == "stalled", a.State == "sleeping":
		return a.State + " " + duration(a.Left)
	case isDown(a) && a.Left > 0:
		return a.State + ", back in " + duration(a.Left)
	}
	return a.State
}

// ringOffset is the unfilled share of an idle ring, in percent.
func ringOffset(idle, limit time.Duration) string {
	return strconv.FormatFloat(100*(1-min(1, max(0, idle.Seconds()/limit.Seconds()))), 'f', 1, 64)
}

// along is the place of a frame on the slider.
func along(frame, frames int) string {
	return strconv.FormatFloat(100*float64(frame)/float64(max(frames-1, 1)), 'f', 2, 64) + "%"
}

// slots is how many equal places a track has, for that many chips.
func slots(chips int) int { return max(6, chips) }

func commandName(command string) string {
	name, _, _ := strings.Cut(command, " ")
	return strings.ToUpper(ui.Clip(name, 16))
}

func arguments(command string) string {
	_, rest, _ := strings.Cut(command, " ")
	return rest
}
