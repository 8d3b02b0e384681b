package gateway

import (
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const crlf = "\r\n"

// An encoder appends a value to b. Those of RESP3 each expect one kind of value,
// and send any other, such as an error or nil, as plain does.
type encoder func(b []byte, v resp.Value) []byte

func resp2(b []byte, v resp.Value) []byte {
	switch v.Kind {
	case resp.KindNil:
		return appendHeader(b, '$', -1)
	case resp.KindNilArray:
		return appendHeader(b, '*', -1)
	case resp.KindStatus:
		return appendLine(b, '+', v.Str)
	case resp.KindError:
		return appendLine(b, '-', v.Str)
	case resp.KindInt:
		return appendHeader(b, ':', v.Int)
	case resp.KindBulk:
		return append(append(appendHeader(b, '$', len(v.Str)), v.Str...), crlf...)
	default:
		return appendAll(b, '*', v, resp2)
	}
}

// plain is RESP3 with none of its new types but null.
func plain(b []byte, v resp.Value) []byte {
	switch {
	case v.IsNil():
		return append(b, "_"+crlf...)
	case v.Kind == resp.KindArray:
		return appendAll(b, '*', v, plain)
	default:
		return resp2(b, v)
	}
}

func appendHeader[T int | int64](b []byte, mark byte, n T) []byte {
	return append(strconv.AppendInt(append(b, mark), int64(n), 10), crlf...)
}

// appendLine turns line ends into spaces, or a key quoted in an error could forge a reply.
func appendLine(b []byte, mark byte, text string) []byte {
	b = append(b, mark)
	for _, c := range []byte(text) {
		if c == '\r' || c == '\n' {
			c = ' '
		}
		b = append(b, c)
	}
	return append(b, crlf...)
}

func appendAll(b []byte, mark byte, v resp.Value, each encoder) []byte {
	b = appendHeader(b, mark, len(v.Elems))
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
	double = only(resp.KindBulk, func(b []byte, v resp.Value) []byte { return appendLine(b, ',', v.Str) })

	verbatim = only(resp.KindBulk, func(b []byte, v resp.Value) []byte {
		const format = "txt:"
		b = append(appendHeader(b, '=', len(format)+len(v.Str)), format...)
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
		b = appendHeader(b, '*', len(parts))
		for i, part := range parts {
			b = part(b, v.Elems[i])
		}
		return b
	})
}

// pairsOf turns [a, x, b, y] into [[a, x], [b, y]].
func pairsOf(second encoder) encoder {
	return only(resp.KindArray, func(b []byte, v resp.Value) []byte {
		b = appendHeader(b, '*', len(v.Elems)/2)
		for i := 1; i < len(v.Elems); i += 2 {
			b = second(plain(appendHeader(b, '*', 2), v.Elems[i-1]), v.Elems[i])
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
		b = appendHeader(b, '%', len(v.Elems)/2)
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
	b = appendHeader(b, '%', len(v.Elems))
	for _, pair := range v.Elems {
		b = plain(plain(b, pair.At(0)), pair.At(1))
	}
	return b
})
