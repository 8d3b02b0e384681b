package resp

import "strconv"

const crlf = "\r\n"

// Append adds a value to b in RESP2.
func Append(b []byte, v Value) []byte {
	switch v.Kind {
	case KindNil:
		return AppendHeader(b, '$', -1)
	case KindNilArray:
		return AppendHeader(b, '*', -1)
	case KindStatus:
		return AppendLine(b, '+', v.Str)
	case KindError:
		return AppendLine(b, '-', v.Str)
	case KindInt:
		return AppendHeader(b, ':', v.Int)
	case KindBulk:
		return append(append(AppendHeader(b, '$', len(v.Str)), v.Str...), crlf...)
	default:
		b = AppendHeader(b, '*', len(v.Elems))
		for _, e := range v.Elems {
			b = Append(b, e)
		}
		return b
	}
}

// AppendHeader adds a mark and a number, as one line.
func AppendHeader[T int | int64](b []byte, mark byte, n T) []byte {
	return append(strconv.AppendInt(append(b, mark), int64(n), 10), crlf...)
}

// AppendLine adds a mark and a text. It turns line ends into spaces, or a key quoted in an error could forge a reply.
func AppendLine(b []byte, mark byte, text string) []byte {
	b = append(b, mark)
	for _, c := range []byte(text) {
		if c == '\r' || c == '\n' {
			c = ' '
		}
		b = append(b, c)
	}
	return append(b, crlf...)
}
