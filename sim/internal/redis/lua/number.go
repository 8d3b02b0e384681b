package lua

import (
	"errors"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const spaces = " \t\n\v\f\r"

// toText converts a string or a number as Lua does where it needs a string.
func toText(v lua.LValue) (string, bool) {
	switch v := v.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return formatG(float64(v), 14), true
	}
	return "", false
}

// toNumber converts a number or a numeral as Lua does where it needs a number.
func toNumber(v lua.LValue) (float64, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		return parseNumber(strings.Trim(string(v), spaces))
	}
	return 0, false
}

// parseNumber accepts what C's strtod does.
func parseNumber(s string) (float64, bool) {
	if strings.ContainsAny(s, "xX") && !strings.ContainsAny(s, "pP") {
		s += "p0"
	}
	n, err := strconv.ParseFloat(s, 64)
	return n, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(s, "_")
}

// truncate is C's cast on x86-64, where Go's would vary with the processor.
func truncate(n float64) int64 {
	if n >= -(1<<63) && n < 1<<63 {
		return int64(n)
	}
	return math.MinInt64
}

func finite(n float64) bool { return !math.IsNaN(n) && !math.IsInf(n, 0) }

// formatG is C's %.*g.
func formatG(n float64, precision int) string {
	if finite(n) {
		return strconv.FormatFloat(n, 'g', precision, 64)
	}
	text := "inf"
	if math.IsNaN(n) {
		text = "nan"
	}
	if math.Signbit(n) {
		return "-" + text
	}
	return text
}

// formatArgument writes a number that is an argument of a command.
func formatArgument(n float64) string {
	if n == math.Trunc(n) && math.Abs(n) <= 1<<62 {
		return strconv.FormatInt(int64(n), 10)
	}
	if !finite(n) {
		return formatG(n, 17)
	}
	// Redis writes the fewest digits that read back as n, and uses an exponent
	// when the last of them is far from the point.
	mantissa, tail, _ := strings.Cut(strconv.FormatFloat(n, 'e', -1, 64), "e")
	exponent, _ := strconv.Atoi(tail)
	_, fraction, _ := strings.Cut(mantissa, ".")
	last := exponent - len(fraction)
	if -7 < last && last < 8 || last < 0 && -4 < exponent && exponent < 4 {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return mantissa + "e" + tail[:1] + strings.TrimLeft(tail[1:], "0")
}

// formatDouble writes the number in a reply of {double=n}.
func formatDouble(n float64) string {
	switch {
	case math.IsNaN(n):
		return "nan"
	case n == 0:
		return formatG(n, 1)
	}
	return formatArgument(n)
}
