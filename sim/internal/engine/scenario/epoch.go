package scenario

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/yamlfile"
)

// A clock starts between the years 2000 and 2200, where no time in seconds can be taken for one in milliseconds.
const firstEpoch, lastEpoch int64 = 946_684_800_000, 7_258_118_400_000

// epoch reads where the clock starts, as a time of RFC 3339 or in Unix milliseconds.
func epoch(n *yamlfile.Node) int64 {
	if n == nil {
		return sandbox.DefaultEpoch
	}
	text := n.NonBlank()
	millis, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		at, err := time.Parse(time.RFC3339, text)
		if err != nil {
			n.Fail("`clock_starts` takes a time with its zone, as in 2026-03-01T09:30:00Z, or Unix milliseconds, not %q", n.Raw)
		}
		if at.Nanosecond()%int(time.Millisecond) != 0 {
			n.Fail("bad time %q; the clock counts whole milliseconds", n.Raw)
		}
		millis = at.UnixMilli()
	} else if firstEpoch/1000 <= millis && millis <= lastEpoch/1000 {
		n.Fail("`clock_starts: %s` looks like seconds; write %d for milliseconds", text, millis*1000)
	}
	if millis < firstEpoch || millis > lastEpoch {
		n.Fail("the clock cannot start at %s; write a time from %s to %s", text, writeTime(firstEpoch), writeTime(lastEpoch))
	}
	return millis
}

func writeTime(millis int64) string { return time.UnixMilli(millis).UTC().Format(time.RFC3339Nano) }

func endsWord(r rune) bool {
	return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// namesTime reports whether text has a time within a year of epoch, in seconds or milliseconds, such as a stream ID.
func namesTime(text string, epoch int64) bool {
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if len(word) < 9 || len(word) > 13 || strings.Trim(word, "0123456789") != "" {
			continue
		}
		at, _ := strconv.ParseInt(word, 10, 64)
		if at < firstEpoch {
			at *= 1000
		}
		if max(at-epoch, epoch-at) <= maxDuration.Milliseconds() {
			return true
		}
	}
	return false
}
