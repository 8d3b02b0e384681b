package scenario

import (
	"strings"
	"testing"
)

const oneStep = "steps: [{do: PING}]\n"

func TestAFileSaysWhereItsClockStarts(t *testing.T) {
	for line, want := range map[string]int64{
		"":                                   1700000000000,
		"clock_starts: 1772357400123":        1772357400123,
		"clock_starts: 2026-03-01T09:30:00Z": 1772357400000,
		"clock_starts: 2026-03-01T10:30:00.123+01:00": 1772357400123,
	} {
		if got := parse(t, head+oneStep+line).Epoch; got != want {
			t.Errorf("%q starts at %d, want %d", line, got, want)
		}
		if got := parse(t, WriteHead("t", want, nil)+"  - do: PING\n").Epoch; got != want {
			t.Errorf("%d was written, and %d read", want, got)
		}
	}
}

func TestABadStartIsExplained(t *testing.T) {
	for value, want := range map[string]string{
		"now":                       "takes a time with its zone",
		"2026-03-01":                "takes a time with its zone",
		"2026-03-01T09:30:00":       "takes a time with its zone",
		"1700000000000-0":           "takes a time with its zone",
		"2026-03-01T09:30:00.0001Z": "whole milliseconds",
		"1772357400":                "write 1772357400000 for milliseconds",
		"0":                         "from 2000-01-01T00:00:00Z to 2200-01-01T00:00:00Z",
		"-1700000000000":            "cannot start at",
		"1772357400000000":          "cannot start at",
		"1999-12-31T23:59:59Z":      "cannot start at",
	} {
		_, err := Parse("t.yaml", []byte("title: t\n"+oneStep+"clock_starts: "+value))
		if err == nil || !strings.HasPrefix(err.Error(), "t.yaml:3:15") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", value, err, want)
		}
	}
}

func TestAFileThatNamesTimesIsTiedToItsClock(t *testing.T) {
	for text, want := range map[string]bool{
		"steps: [{do: XADD q 5-1 phone 4155550123}]":          false,
		"steps: [{do: XADD q 9999999999999-0 a b}]":           false,
		"steps: [{do: XACK q g 1700000000000-0}]":             true,
		"steps: [{do: XTRIM q MINID 1699999990000}]":          true,
		"steps: [{do: EXPIREAT q 1700000060}]":                true,
		oneStep + "clock_starts: 2026-03-01T09:30:00Z":        true,
		"steps: [{do: XADD q * a b, reply: 1700000000000-0}]": true,
	} {
		if got := parse(t, head+text).NamesTimes; got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
