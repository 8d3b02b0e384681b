package resp

import (
	"strconv"
	"strings"
)

// Decode reads one RESP2 reply, and reports whether it was whole and well formed.
// Its strings are copies, so that keeping one does not keep all of wire.
func Decode(wire string) (v Value, rest string, ok bool) {
	line, rest, ok := strings.Cut(wire, "\r\n")
	if !ok || line == "" {
		return v, "", false
	}
	mark, text := line[0], line[1:]
	switch mark {
	case '+':
		return Status(strings.Clone(text)), rest, true
	case '-':
		return Error(strings.Clone(text)), rest, true
	}
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
	case mark == ':':
		return Int(n), rest, true
	case mark == '$' && n < 0:
		return Nil, rest, true
	case mark == '$' && n <= int64(len(rest)-2):
		return Bulk(strings.Clone(rest[:n])), rest[n+2:], true
	case mark == '*' && n < 0:
		return NilArray, rest, true
	case mark == '*' && n <= int64(len(rest)):
		elems := make([]Value, n)
		for i := 0; i < len(elems) && ok; i++ {
			elems[i], rest, ok = Decode(rest)
		}
		return Array(elems...), rest, ok
	}
	return v, "", false
}
