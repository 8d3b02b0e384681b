package lua

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func mathLibrary() *lua.LTable {
	fs := functions{
		"frexp": func(c call) int {
			fraction, exponent := math.Frexp(c.numberArg(1))
			return c.results(lua.LNumber(fraction), lua.LNumber(exponent))
		},
		"ldexp": func(c call) int { return c.number(math.Ldexp(c.numberArg(1), c.intArg(2))) },
		"max":   extreme(func(a, b float64) bool { return a > b }),
		"min":   extreme(func(a, b float64) bool { return a < b }),
		"modf": func(c call) int {
			whole, fraction := math.Modf(c.numberArg(1))
			return c.results(lua.LNumber(whole), lua.LNumber(fraction))
		},
		"random": random,
		"randomseed": func(c call) int {
			c.run().random = seeded(uint32(truncate(c.numberArg(1))))
			return 0
		},
	}
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "acos": math.Acos, "asin": math.Asin, "atan": math.Atan, "ceil": math.Ceil,
		"cos": math.Cos, "cosh": math.Cosh, "exp": math.Exp, "floor": math.Floor, "log": math.Log, "log10": log10,
		"sin": math.Sin, "sinh": math.Sinh, "sqrt": math.Sqrt, "tan": math.Tan, "tanh": math.Tanh,
		"deg": func(x float64) float64 { return x / (math.Pi / 180) },
		"rad": func(x float64) float64 { return x * (math.Pi / 180) },
	} {
		fs[name] = func(c call) int { return c.number(f(c.numberArg(1))) }
	}
	for name, f := range map[string]func(x, y float64) float64{"atan2": math.Atan2, "fmod": math.Mod, "mod": math.Mod, "pow": math.Pow} {
		fs[name] = func(c call) int { return c.number(f(c.numberArg(1), c.numberArg(2))) }
	}
	t := fs.table()
	t.RawSetString("huge", lua.LNumber(math.Inf(1)))
	t.RawSetString("pi", lua.LNumber(math.Pi))
	return t
}

// log10 is exact at powers of ten, as C's is and Go's is not.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); finite(whole) && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

func extreme(beats func(a, b float64) bool) function {
	return func(c call) int {
		best := c.numberArg(1)
		for i := 2; i <= c.GetTop(); i++ {
			if n := c.numberArg(i); beats(n, best) {
				best = n
			}
		}
		return c.number(best)
	}
}

// rand48 is the state of POSIX's lrand48, whose numbers Redis gives after math.randomseed.
type rand48 uint64

func seeded(seed uint32) rand48 { return rand48(seed)<<16 | 0x330e }

func (r *rand48) fraction() float64 {
	*r = (*r*0x5deece66d + 0xb) & (1<<48 - 1)
	return float64(*r>>17%math.MaxInt32) / math.MaxInt32
}

func random(c call) int {
	fraction := c.run().random.fraction()
	low, count := 1, c.GetTop()
	switch count {
	case 0:
		return c.number(fraction)
	case 1:
	case 2:
		low = c.intArg(1)
	default:
		return c.fail("wrong number of arguments")
	}
	high := c.intArg(count)
	if low > high {
		return c.badArgument(count, "interval is empty")
	}
	return c.number(math.Floor(fraction*float64(high-low+1)) + float64(low))
}

func bitLibrary() functions {
	unary := func(op func(uint32) uint32) function {
		return func(c call) int { return c.number(float64(int32(op(bitsArg(c, 1))))) }
	}
	shift := func(op func(x uint32, by int) uint32) function {
		return func(c call) int { return c.number(float64(int32(op(bitsArg(c, 1), int(bitsArg(c, 2)&31))))) }
	}
	fold := func(op func(a, b uint32) uint32) function {
		return func(c call) int {
			x := bitsArg(c, 1)
			for i := 2; i <= c.GetTop(); i++ {
				x = op(x, bitsArg(c, i))
			}
			return c.number(float64(int32(x)))
		}
	}
	return functions{
		"tobit":   unary(func(x uint32) uint32 { return x }),
		"bnot":    unary(func(x uint32) uint32 { return ^x }),
		"bswap":   unary(bits.ReverseBytes32),
		"band":    fold(func(a, b uint32) uint32 { return a & b }),
		"bor":     fold(func(a, b uint32) uint32 { return a | b }),
		"bxor":    fold(func(a, b uint32) uint32 { return a ^ b }),
		"lshift":  shift(func(x uint32, by int) uint32 { return x << by }),
		"rshift":  shift(func(x uint32, by int) uint32 { return x >> by }),
		"arshift": shift(func(x uint32, by int) uint32 { return uint32(int32(x) >> by) }),
		"rol":     shift(bits.RotateLeft32),
		"ror":     shift(func(x uint32, by int) uint32 { return bits.RotateLeft32(x, -by) }),
		"tohex":   toHex,
	}
}

// bitsArg rounds as Redis does, by an addition that leaves the whole part in a float's lowest bits.
// Past 2^51, where scores made of a time and a counter are, those are no longer the number's own.
func bitsArg(c call, i int) uint32 { return uint32(math.Float64bits(c.numberArg(i) + (1<<52 + 1<<51))) }

func toHex(c call) int {
	digits, width := strconv.FormatUint(1<<32|uint64(bitsArg(c, 1)), 16), c.optionalInt(2, 8)
	if width < 0 {
		digits, width = strings.ToUpper(digits), -width
	}
	return c.text(digits[len(digits)-min(width, 8):])
}
