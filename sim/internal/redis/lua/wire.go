package lua

import (
	"encoding/binary"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Between parent and child a value is its kind, a number, and then that many
// bytes or elements. Both ends are this binary, so nothing is validated.

func marshal(v resp.Value) []byte { return appendValue(make([]byte, 0, 128), v) }

func appendValue(b []byte, v resp.Value) []byte {
	b = append(b, byte(v.Kind))
	switch v.Kind {
	case resp.KindInt:
		return binary.AppendVarint(b, v.Int)
	case resp.KindArray:
		b = binary.AppendVarint(b, int64(len(v.Elems)))
		for _, e := range v.Elems {
			b = appendValue(b, e)
		}
		return b
	default:
		return append(binary.AppendVarint(b, int64(len(v.Str))), v.Str...)
	}
}

func unmarshal(b []byte) resp.Value {
	v, _ := cutValue(b)
	return v
}

func cutValue(b []byte) (v resp.Value, rest []byte) {
	v.Kind = resp.Kind(b[0])
	n, size := binary.Varint(b[1:])
	rest = b[1+size:]
	switch v.Kind {
	case resp.KindInt:
		v.Int = n
	case resp.KindArray:
		if n > 0 {
			v.Elems = make([]resp.Value, n)
		}
		for i := range v.Elems {
			v.Elems[i], rest = cutValue(rest)
		}
	default:
		v.Str, rest = string(rest[:n]), rest[n:]
	}
	return v, rest
}
