package lua

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// concat is the ".." operator, over all the operands of a chain.
func concat(c call) int {
	right := c.Get(-1)
	for i := c.GetTop() - 1; i >= 1; {
		text, rightIsText := toText(right)
		pieces, size := append(make([]string, 0, 8), text), len(text)
		for ; rightIsText && i >= 1 && lua.LVCanConvToString(c.Get(i)); i-- {
			piece := c.stringArg(i)
			pieces, size = append(pieces, piece), size+len(piece)
			if size > MaxString {
				return c.stop(stringLimit)
			}
		}
		if len(pieces) > 1 {
			slices.Reverse(pieces)
			right = lua.LString(strings.Join(pieces, ""))
			continue
		}
		left := c.Get(i)
		method := c.GetMetaField(left, "__concat")
		if method == lua.LNil {
			method = c.GetMetaField(right, "__concat")
		}
		if method == lua.LNil {
			if lua.LVCanConvToString(left) {
				return wrongType(c, "concatenate", i, right)
			}
			return wrongType(c, "concatenate", i-1, left)
		}
		right = c.invoke(method, left, right)
		i--
	}
	return c.results(right)
}

// numeralArithmetic is the metamethods by which strings count as numbers.
// gopher-lua's own conversion would read "010" as octal.
func numeralArithmetic() functions {
	operator := func(op func(a, b float64) float64) function {
		return func(c call) int {
			a, leftOK := toNumber(c.Get(1))
			b, rightOK := toNumber(c.Get(2))
			if leftOK && rightOK {
				return c.number(op(a, b))
			}
			if method := c.GetMetaField(c.Get(2), c.name); method != lua.LNil && c.Get(2).Type() != lua.LTString {
				return c.results(c.invoke(method, c.Get(1), c.Get(2)))
			}
			if leftOK {
				return wrongType(c, calculating, 1, c.Get(2))
			}
			return wrongType(c, calculating, 0, c.Get(1))
		}
	}
	return functions{
		"__add": operator(func(a, b float64) float64 { return a + b }),
		"__sub": operator(func(a, b float64) float64 { return a - b }),
		"__mul": operator(func(a, b float64) float64 { return a * b }),
		"__div": operator(func(a, b float64) float64 { return a / b }),
		"__mod": operator(func(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }),
		"__pow": operator(math.Pow),
		"__unm": func(c call) int {
			if n, ok := toNumber(c.Get(1)); ok {
				return c.number(-n)
			}
			return wrongType(c, calculating, 0, c.Get(1))
		},
	}
}
