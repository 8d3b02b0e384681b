package lua

import (
	"fmt"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// jsonNull is cjson.null. No script can give it a metatable.
var jsonNull = &lua.LUserData{Metatable: lua.LNil}

// jsonOptions are cjson's settings. On Redis they outlast the script that
// changes them; here each script starts with the defaults.
type jsonOptions struct {
	encodeDepth, decodeDepth, precision int
	sparseRatio, sparseSafe             int
	convertSparse, keepBuffer           bool
	encodeInvalid, decodeInvalid        bool
	markArrays                          bool
}

func defaultJSON() jsonOptions {
	return jsonOptions{
		encodeDepth: 1000, decodeDepth: 1000, precision: 14,
		sparseRatio: 2, sparseSafe: 10, keepBuffer: true, decodeInvalid: true,
	}
}

// arrayMark in its metatable makes even an empty table encode as an array.
const arrayMark = "__is_cjson_array"

func jsonLibrary() *lua.LTable {
	options := func(c call) *jsonOptions { return &c.run().json }
	t := functions{
		"decode":                     decodeJSON,
		"encode":                     encodeJSON,
		"decode_array_with_array_mt": func(c call) int { return switchOption(c, &options(c).markArrays) },
		"decode_invalid_numbers":     func(c call) int { return switchOption(c, &options(c).decodeInvalid) },
		"encode_invalid_numbers":     func(c call) int { return switchOption(c, &options(c).encodeInvalid) },
		"encode_keep_buffer":         func(c call) int { return switchOption(c, &options(c).keepBuffer) },
		"decode_max_depth":           func(c call) int { return numberOption(c, 1, &options(c).decodeDepth, 1, math.MaxInt32) },
		"encode_max_depth":           func(c call) int { return numberOption(c, 1, &options(c).encodeDepth, 1, math.MaxInt32) },
		"encode_number_precision":    func(c call) int { return numberOption(c, 1, &options(c).precision, 1, 14) },
		"encode_sparse_array": func(c call) int {
			c.SetTop(3)
			o := options(c)
			return switchOption(c, &o.convertSparse) +
				numberOption(c, 2, &o.sparseRatio, 0, math.MaxInt32) + numberOption(c, 3, &o.sparseSafe, 0, math.MaxInt32)
		},
	}.table()
	t.RawSetString("null", jsonNull)
	t.RawSetString("_NAME", lua.LString("cjson"))
	t.RawSetString("_VERSION", lua.LString("2.1.0"))
	return t
}

func switchOption(c call, option *bool) int {
	switch c.Get(1) {
	case lua.LNil:
	case lua.LTrue, lua.LString("on"):
		*option = true
	case lua.LFalse, lua.LString("off"):
		*option = false
	default:
		return c.badArgument(1, "invalid option '"+c.stringArg(1)+"'")
	}
	return c.results(lua.LBool(*option))
}

func numberOption(c call, arg int, option *int, least, most int) int {
	n := c.optionalInt(arg, *option)
	if n < least || n > most {
		return c.badArgument(1, fmt.Sprintf("expected integer between %d and %d", least, most))
	}
	*option = n
	return c.number(float64(n))
}

type jsonEncoder struct {
	call
	jsonOptions
	out strings.Builder
}

func encodeJSON(c call) int {
	if c.GetTop() != 1 {
		return c.badArgument(1, "expected 1 argument")
	}
	e := jsonEncoder{call: c, jsonOptions: c.run().json}
	e.value(c.Get(1), 1)
	return c.text(e.out.String())
}

func (e *jsonEncoder) value(v lua.LValue, depth int) {
	switch v := v.(type) {
	case lua.LString:
		e.quote(string(v))
	case lua.LNumber:
		e.out.WriteString(e.numeral(float64(v)))
	case lua.LBool:
		e.out.WriteString(v.String())
	case *lua.LNilType, *lua.LUserData:
		e.out.WriteString("null")
	case *lua.LTable:
		if depth > e.encodeDepth {
			e.fail("Cannot serialise, excessive nesting (%d)", depth)
		}
		if length, ok := e.arrayLength(contents(v)); ok {
			e.array(v, length, depth)
		} else {
			e.object(contents(v), depth)
		}
	default:
		e.fail("Cannot serialise %s: type not supported", v.Type())
	}
}

func (e *jsonEncoder) numeral(n float64) string {
	if !finite(n) && !e.encodeInvalid {
		e.fail("Cannot serialise number: must not be NaN or Inf")
	}
	if math.IsNaN(n) {
		return "nan"
	}
	return formatG(n, e.precision)
}

func (e *jsonEncoder) arrayLength(t *lua.LTable) (length int, isArray bool) {
	if lua.LVAsBool(e.GetMetaField(t, arrayMark)) {
		return t.Len(), true
	}
	count := 0
	for key := range entries(t) {
		n, ok := key.(lua.LNumber)
		if !ok || n < 1 || n > math.MaxInt32 || n != lua.LNumber(int(n)) {
			return 0, false
		}
		length, count = max(length, int(n)), count+1
	}
	if e.sparseRatio > 0 && length > count*e.sparseRatio && length > e.sparseSafe {
		if !e.convertSparse {
			e.fail("Cannot serialise table: excessively sparse array")
		}
		return 0, false
	}
	return length, length > 0
}

func (e *jsonEncoder) array(t *lua.LTable, length, depth int) {
	e.out.WriteByte('[')
	for i := range length {
		if i > 0 {
			e.out.WriteByte(',')
		}
		e.value(t.RawGet(lua.LNumber(i+1)), depth+1)
	}
	e.out.WriteByte(']')
}

func (e *jsonEncoder) object(t *lua.LTable, depth int) {
	e.out.WriteByte('{')
	separator := ""
	for key, value := range entries(t) {
		e.out.WriteString(separator)
		separator = ","
		switch key := key.(type) {
		case lua.LString:
			e.quote(string(key))
		case lua.LNumber:
			e.quote(e.numeral(float64(key)))
		default:
			e.fail("Cannot serialise %s: table key must be a number or string", key.Type())
		}
		e.out.WriteByte(':')
		e.value(value, depth+1)
	}
	e.out.WriteByte('}')
}

// The bytes that JSON writes as a backslash and one more, and those that follow it.
const (
	jsonEscaped = "\"\\/\b\f\n\r\t"
	jsonEscapes = `"\/bfnrt`
)

func (e *jsonEncoder) quote(s string) {
	e.out.WriteByte('"')
	for _, b := range []byte(s) {
		switch i := strings.IndexByte(jsonEscaped, b); {
		case i >= 0:
			e.out.WriteString(`\` + jsonEscapes[i:i+1])
		case b < ' ' || b == 0x7f:
			fmt.Fprintf(&e.out, `\u%04x`, b)
		default:
			e.out.WriteByte(b)
		}
	}
	e.out.WriteByte('"')
}
