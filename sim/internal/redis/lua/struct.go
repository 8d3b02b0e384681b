package lua

import (
	"iter"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func structLibrary() functions {
	return functions{"pack": packStruct, "unpack": unpackStruct, "size": structSize}
}

// field is one item in a format of the struct library, sized as on 64-bit Linux.
type field struct {
	code      byte
	size      int // 0 for s and c0, whose size is in the data
	alignment int
	bigEndian bool
}

func fields(c call) iter.Seq[field] {
	rest := c.stringArg(1)
	number := func(otherwise int) int {
		if rest == "" || !isDigit(rest[0]) {
			return otherwise
		}
		n := 0
		for ; rest != "" && isDigit(rest[0]); rest = rest[1:] {
			n = n*10 + int(rest[0]-'0')
			if n > math.MaxInt32 {
				c.fail("integral size overflow")
			}
		}
		return n
	}
	return func(yield func(field) bool) {
		for f := (field{alignment: 1}); rest != ""; {
			f.code, rest = rest[0], rest[1:]
			switch f.code {
			case ' ':
				continue
			case '<', '>':
				f.bigEndian = f.code == '>'
				continue
			case '!':
				f.alignment = number(8)
				if f.alignment == 0 || f.alignment&(f.alignment-1) != 0 {
					c.fail("alignment %d is not a power of 2", f.alignment)
				}
				continue
			case 'b', 'B', 'x':
				f.size = 1
			case 'h', 'H':
				f.size = 2
			case 'f':
				f.size = 4
			case 'l', 'L', 'T', 'd':
				f.size = 8
			case 'i', 'I':
				f.size = number(4)
				if f.size > 32 {
					c.fail("integral size %d is larger than limit of 32", f.size)
				}
			case 'c':
				f.size = number(1)
			case 's':
				f.size = 0
			default:
				c.badArgument(1, "invalid format option '"+string([]byte{f.code})+"'")
			}
			if !yield(f) {
				return
			}
		}
	}
}

func (f field) padding(offset int) int {
	if f.size == 0 || f.code == 'c' {
		return 0
	}
	return -offset & (min(f.size, f.alignment) - 1)
}

func packStruct(c call) int {
	var b []byte
	arg := 1
	for f := range fields(c) {
		b = append(b, make([]byte, f.padding(len(b)))...)
		if f.code == 'x' {
			b = append(b, 0)
			continue
		}
		arg++
		switch f.code {
		case 's':
			b = append(append(b, c.stringArg(arg)...), 0)
		case 'c':
			s := c.stringArg(arg)
			if len(s) < f.size {
				return c.badArgument(arg+1, "string too short")
			}
			if f.size > 0 {
				s = s[:f.size]
			}
			b = append(b, s...)
		default:
			b = appendInteger(b, f.bits(c.numberArg(arg)), f.size, f.bigEndian)
		}
	}
	return c.text(string(b))
}

func (f field) bits(n float64) uint64 {
	switch {
	case f.code == 'f':
		return uint64(math.Float32bits(float32(n)))
	case f.code == 'd':
		return math.Float64bits(n)
	case n >= 1<<63 && n < 1<<64:
		return uint64(n)
	}
	return uint64(truncate(n))
}

func (f field) value(data string) lua.LValue {
	if f.code == 'c' {
		return lua.LString(data)
	}
	switch bits := readInteger(data, f.bigEndian); f.code {
	case 'f':
		return lua.LNumber(math.Float32frombits(uint32(bits)))
	case 'd':
		return lua.LNumber(math.Float64frombits(bits))
	case 'b', 'h', 'i', 'l':
		return lua.LNumber(signExtend(bits, f.size))
	default:
		return lua.LNumber(bits)
	}
}

func unpackStruct(c call) int {
	data, offset := c.stringArg(2), c.optionalInt(3, 1)-1
	if offset < 0 {
		return c.badArgument(3, "offset must be 1 or greater")
	}
	var values []lua.LValue
	for f := range fields(c) {
		offset += f.padding(offset)
		if f.code == 'c' && f.size == 0 {
			last := len(values) - 1
			if last < 0 || values[last].Type() != lua.LTNumber {
				return c.fail("format 'c0' needs a previous size")
			}
			f.size, values = int(truncate(float64(values[last].(lua.LNumber)))), values[:last]
		}
		if f.size < 0 || f.size > len(data)-offset {
			return c.badArgument(2, "data string too short")
		}
		switch f.code {
		case 'x':
		case 's':
			s, _, ended := strings.Cut(data[offset:], "\x00")
			if !ended {
				return c.fail("unfinished string in data")
			}
			values, f.size = append(values, lua.LString(s)), len(s)+1
		default:
			values = append(values, f.value(data[offset:offset+f.size]))
		}
		offset += f.size
	}
	return c.results(append(values, lua.LNumber(offset+1))...)
}

func structSize(c call) int {
	size := 0
	for f := range fields(c) {
		if f.code == 's' {
			return c.badArgument(1, "option 's' has no fixed size")
		}
		if f.code == 'c' && f.size == 0 {
			return c.badArgument(1, "option 'c0' has no fixed size")
		}
		size += f.padding(size) + f.size
	}
	return c.number(float64(size))
}

func appendInteger(b []byte, n uint64, size int, bigEndian bool) []byte {
	for i := range size {
		b = append(b, byte(n>>(8*i)))
	}
	if bigEndian {
		slices.Reverse(b[len(b)-size:])
	}
	return b
}

func readInteger(s string, bigEndian bool) (n uint64) {
	for i := range len(s) {
		place := i
		if bigEndian {
			place = len(s) - 1 - i
		}
		n |= uint64(s[i]) << (8 * place)
	}
	return n
}

func signExtend(n uint64, size int) int64 {
	unused := 64 - 8*min(size, 8)
	return int64(n<<unused) >> unused
}
