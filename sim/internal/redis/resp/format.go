package resp

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String returns v on one line, in the notation of a scenario's `reply`.
func (v Value) String() string {
	switch v.Kind {
	case KindNil, KindNilArray:
		return "null"
	case KindError:
		return "(error) " + v.Str
	case KindArray:
		parts := make([]string, len(v.Elems))
		for i, e := range v.Elems {
			parts[i] = e.String()
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return Scalar(v.Text())
	}
}

// Scalar returns text as it stands in a `reply`: bare unless that could be misread.
func Scalar(text string) string {
	special := text == "null" || text == "~" || text == "_" || text == "..."
	if special || !bare(text) || strings.ContainsAny(text, ",[]{}#") {
		return strconv.Quote(text)
	}
	return text
}

// CLI returns v as redis-cli prints it to a terminal, but with printable
// Unicode left readable.
func (v Value) CLI() string {
	var b strings.Builder
	v.writeCLI(&b, "")
	return b.String()
}

func (v Value) writeCLI(b *strings.Builder, indent string) {
	switch v.Kind {
	case KindNil, KindNilArray:
		b.WriteString("(nil)")
	case KindStatus:
		b.WriteString(v.Str)
	case KindError:
		b.WriteString("(error) " + v.Str)
	case KindInt:
		b.WriteString("(integer) " + v.Text())
	case KindBulk:
		b.WriteString(quote(v.Str))
	case KindArray:
		if len(v.Elems) == 0 {
			b.WriteString("(empty array)")
		}
		width := len(strconv.Itoa(len(v.Elems)))
		inner := indent + strings.Repeat(" ", width+2)
		for i, e := range v.Elems {
			if i > 0 {
				b.WriteString("\n" + indent)
			}
			n := strconv.Itoa(i + 1)
			b.WriteString(strings.Repeat(" ", width-len(n)) + n + ") ")
			e.writeCLI(b, inner)
		}
	}
}

// MarshalJSON writes nil as null, an error as {"error": text}, and the rest as
// the JSON string, number or array.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.Kind {
	case KindNil, KindNilArray:
		return []byte("null"), nil
	case KindError:
		return json.Marshal(map[string]string{"error": v.Str})
	case KindInt:
		return json.Marshal(v.Int)
	case KindArray:
		return json.Marshal(append([]Value{}, v.Elems...))
	default:
		return json.Marshal(v.Str)
	}
}

// bare reports whether s is one word that needs no quotes.
func bare(s string) bool {
	return s != "" && utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool {
		return r == ' ' || r == '"' || r == '\'' || !unicode.IsPrint(r)
	})
}
