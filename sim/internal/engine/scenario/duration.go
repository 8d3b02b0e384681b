package scenario

import (
	"fmt"
	"time"
)

// Duration writes milliseconds as a scenario file would: 90s, 500ms, 10m.
func Duration(millis int64) string {
	d := time.Duration(millis) * time.Millisecond
	switch {
	case d >= 2*time.Minute && d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d%time.Second == 0:
		return fmt.Sprintf("%ds", d/time.Second)
	}
	return d.String()
}
