package gateway

import (
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const crlf = "\r\n"

// An encoder appends a value to b. Those of RESP3 each expect one kind of value,
// and send any other, such as an error or nil, as plain does.
type encoder func(b []byte, v resp.Value) []byte

// plain is RESP3 with none of its new types but null.
func plain(b []byte, v resp.Value) []byte {
	switch {
	case v.IsNil():
		return append(b, "_"+crlf...)
	case v.Kind == resp.KindArray:
		return appendAll(b, '*', v, plain)
	default:
		return resp.Append(b, v)
	}
}

func appendAll(b []byte, mark byte, v resp.Value, each encoder) []byte {
	b = resp.AppendHeader(b, mark, len(v.Elems))
	for _, e := range v.Elems {
		b = each(b, e)
	}
	return b
}

// only applies encode to values of one kind.
func only(kind resp.Kind, encode encoder) encoder {
	return func(b []byte, v resp.Value) []byte {
		if v.Kind != kind {
			return plain(b, v)
		}
		return encode(b, v)
	}
}

var (
	double = only(resp.KindBulk, func(b []byte, v resp.Value) []byte { return resp.AppendLine(b, ',', v.Str) })

	verbatim = only(resp.KindBulk, func(b []byte, v resp.Value) []byte {
		const format = "txt:"
		b = append(resp.AppendHeader(b, '=', len(format)+len(v.Str)), format...)
		return append(append(b, v.Str...), crlf...)
	})

	set  = collection('~', plain)
	push = collection('>', plain)
)

func collection(mark byte, each encoder) encoder {
	return only(resp.KindArray, func(b []byte, v resp.Value) []byte { return appendAll(b, mark, v, each) })
}

func listOf(each encoder) encoder { return collection('*', each) }

// tuple has an encoder for each position of an array.
func tuple(parts ...encoder) encoder {
	return only(resp.KindArray, func(b []byte, v resp.Value) []byte {
		if len(v.Elems) != len(parts) {
			return plain(b, v)
		}
		b = resp.AppendHeader(b, '*', len(parts))
		for i, part := range parts {
			b = part(b, v.Elems[i])
		}
		return b
	})
}

// pairsOf turns [a, x, b, y] into [[a, x], [b, y]].
func pairsOf(second encoder) encoder {
	return only(resp.KindArray, func(b []byte, v resp.Value) []byte {
		b = resp.AppendHeader(b, '*', len(v.Elems)/2)
		for i := 1; i < len(v.Elems); i += 2 {
			b = second(plain(resp.AppendHeader(b, '*', 2), v.Elems[i-1]), v.Elems[i])
		}
		return b
	})
}

// fields are the encoders of a map's values by name.
type fields map[string]encoder

func mapOf(special fields) encoder { return mapTo(plain, special) }

// mapTo turns [a, x, b, y] into {a: x, b: y}.
func mapTo(usual encoder, special fields) encoder {
	return only(resp.KindArray, func(b []byte, v resp.Value) []byte {
		b = resp.AppendHeader(b, '%', len(v.Elems)/2)
		for i := 1; i < len(v.Elems); i += 2 {
			name, value := v.Elems[i-1], usual
			if encode := special[name.Str]; encode != nil {
				value = encode
			}
			b = value(plain(b, name), v.Elems[i])
		}
		return b
	})
}

// mapOfPairs turns [[a, x], [b, y]] into {a: x, b: y}.
var mapOfPairs = only(resp.KindArray, func(b []byte, v resp.Value) []byte {
	b = resp.AppendHeader(b, '%', len(v.Elems))
	for _, pair := range v.Elems {
		b = plain(plain(b, pair.At(0)), pair.At(1))
	}
	return b
})
