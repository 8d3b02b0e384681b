package embedded

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/alicebob/miniredis/v2/fpconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// cFloat matches what C reads as a number, NaN apart. Its groups are the digits
// of a decimal number, and the digits and exponent of a hexadecimal one.
var cFloat = regexp.MustCompile(`^[+-]?(?i:inf|infinity|(\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)(p[+-]?\d+)?)$`)

// goFloat respells a number from C's syntax in Go's, and says whether its
// digits make it zero or infinite, so that overflow and underflow can be told.
func goFloat(s string) (text string, zero, infinite, ok bool) {
	m := cFloat.FindStringSubmatch(s)
	if m == nil {
		return "", false, false, false
	}
	digits := m[1] + m[2]
	switch {
	case digits == "":
		return strings.TrimSuffix(strings.ToLower(s), "inity"), false, true, true
	case m[2] != "" && m[3] == "":
		s += "p0"
	}
	return s, strings.Trim(digits, "0.") == "", false, true
}

// parseScore refuses a number that is too great or too small for a float64.
func parseScore(s string) (float64, bool) {
	text, zero, _, ok := goFloat(s)
	f, err := strconv.ParseFloat(text, 64)
	return f, ok && err == nil && (f == 0) == zero
}

// parseLooseScore reads the end of a range, where Redis rounds such numbers,
// skips leading space, and takes nothing at all for zero.
func parseLooseScore(s string) (float64, bool) {
	s = command.Option(s)
	if s == "" {
		return 0, true
	}
	text, _, _, ok := goFloat(strings.TrimLeft(s, " \t\n\v\f\r"))
	f, _ := strconv.ParseFloat(text, 64)
	return f, ok
}

// Redis on x86 adds counters as 80-bit floats, and their rounding shows in replies.
const (
	extendedBits   = 64
	extendedMaxExp = 16384
	extendedMinExp = -16444
)

func parseExtended(s string) (*big.Float, bool) {
	const longest = 5*1024 - 1
	if len(s) > longest {
		return nil, false
	}
	text, zero, infinite, ok := goFloat(s)
	f, _, err := big.ParseFloat(text, 0, extendedBits, big.ToNearestEven)
	if !ok || err != nil {
		return nil, false
	}
	exp := f.MantExp(nil)
	return f, (f.Sign() == 0) == zero && f.IsInf() == infinite && extendedMinExp <= exp && exp <= extendedMaxExp
}

func scoreReply(f float64) resp.Value {
	if f != 0 && f == math.Trunc(f) && math.Abs(f) <= 1<<62 {
		return resp.Bulk(strconv.FormatInt(int64(f), 10))
	}
	return resp.Bulk(fpconv.Dtoa(f))
}
