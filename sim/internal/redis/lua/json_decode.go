package lua

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	lua "github.com/yuin/gopher-lua"
)

// jsonDecoder reads what cjson reads, which unlike encoding/json keeps bytes
// that are not UTF-8 and takes any number that C does.
type jsonDecoder struct {
	call
	jsonOptions
	input string
	next  int // the offset of the first byte not read

	token string     // cjson's name for the token just read, or for the fault in it
	start int        // its offset
	held  lua.LValue // its value, if it is a scalar
}

func decodeJSON(c call) int {
	if c.GetTop() != 1 {
		return c.badArgument(1, "expected 1 argument")
	}
	d := jsonDecoder{call: c, jsonOptions: c.run().json, input: c.stringArg(1)}
	if len(d.input) >= 2 && (d.input[0] == 0 || d.input[1] == 0) {
		return c.fail("JSON parser does not support UTF-16 or UTF-32")
	}
	d.input = cString(d.input)
	d.scan()
	v := d.value(1)
	d.scan()
	d.want("T_END", "the end")
	return c.results(v)
}

func (d *jsonDecoder) want(token, description string) {
	if d.token != token {
		d.unexpected(description)
	}
}

func (d *jsonDecoder) unexpected(description string) {
	d.fail("Expected %s but found %s at character %d", description, d.token, d.start+1)
}

// value reads the value that starts with the token just read.
func (d *jsonDecoder) value(depth int) lua.LValue {
	if d.held != nil {
		return d.held
	}
	if d.token != "T_ARR_BEGIN" && d.token != "T_OBJ_BEGIN" {
		d.unexpected("value")
	}
	if depth > d.decodeDepth {
		d.fail("Found too many nested data structures (%d) at character %d", depth, d.next)
	}
	if d.token == "T_ARR_BEGIN" {
		t := newTable(1, 0)
		if d.markArrays {
			meta := newTable(0, 1)
			meta.RawSetString(arrayMark, lua.LTrue)
			t.Metatable = meta
		}
		d.members("T_ARR_END", "comma or array end", func() { t.Append(d.value(depth + 1)) })
		return t
	}
	t := newTable(0, 1)
	d.members("T_OBJ_END", "comma or object end", func() {
		d.want("T_STRING", "object key string")
		key := d.held
		d.scan()
		d.want("T_COLON", "colon")
		d.scan()
		t.RawSet(key, d.value(depth+1))
	})
	return t
}

func (d *jsonDecoder) members(end, separator string, read func()) {
	d.scan()
	if d.token == end {
		return
	}
	for {
		read()
		d.scan()
		if d.token == end {
			return
		}
		d.want("T_COMMA", separator)
		d.scan()
	}
}

var (
	jsonPunctuation = [256]string{
		'{': "T_OBJ_BEGIN", '}': "T_OBJ_END", '[': "T_ARR_BEGIN", ']': "T_ARR_END", ',': "T_COMMA", ':': "T_COLON",
	}
	jsonWords = []struct {
		text, token string
		value       lua.LValue
	}{{"true", "T_BOOLEAN", lua.LTrue}, {"false", "T_BOOLEAN", lua.LFalse}, {"null", "T_NULL", jsonNull}}
)

func (d *jsonDecoder) scan() {
	rest := strings.TrimLeft(d.input[d.next:], " \t\r\n")
	d.start, d.held = len(d.input)-len(rest), nil
	d.next = d.start
	switch {
	case rest == "":
		d.token = "T_END"
	case jsonPunctuation[rest[0]] != "":
		d.token = jsonPunctuation[rest[0]]
		d.next++
	case rest[0] == '"':
		d.scanString()
	default:
		for _, word := range jsonWords {
			if strings.HasPrefix(rest, word.text) {
				d.token, d.held = word.token, word.value
				d.next += len(word.text)
				return
			}
		}
		d.scanNumber(rest)
	}
}

func (d *jsonDecoder) scanNumber(rest string) {
	d.token = "invalid token"
	if rest[0] == '-' || isDigit(rest[0]) {
		d.token = "invalid number"
	}
	if rest[0] == '.' {
		return
	}
	word := rest
	if end := strings.IndexAny(rest, " \t\r\n,:]}[{\""); end >= 0 {
		word = rest[:end]
	}
	// The number is the longest prefix that reads as one.
	for ; word != ""; word = word[:len(word)-1] {
		if n, ok := parseNumber(word); ok {
			if d.decodeInvalid || json.Valid([]byte(word)) {
				d.token, d.held = "T_NUMBER", lua.LNumber(n)
				d.next += len(word)
			}
			return
		}
	}
}

func (d *jsonDecoder) scanString() {
	var b strings.Builder
	for d.next++; ; {
		rest := d.input[d.next:]
		end := strings.IndexAny(rest, `"\`)
		if end < 0 {
			d.token, d.start = "unexpected end of string", len(d.input)
			return
		}
		b.WriteString(rest[:end])
		d.next += end
		if rest[end] == '"' {
			d.token, d.held = "T_STRING", lua.LString(b.String())
			d.next++
			return
		}
		text, size, fault := unescapeJSON(rest[end:])
		if fault != "" {
			d.token, d.start = fault, d.next
			return
		}
		b.WriteString(text)
		d.next += size
	}
}

// unescapeJSON reads the escape that s starts with.
func unescapeJSON(s string) (text string, size int, fault string) {
	if !strings.HasPrefix(s, `\u`) {
		if len(s) > 1 {
			if i := strings.IndexByte(jsonEscapes, s[1]); i >= 0 {
				return jsonEscaped[i : i+1], 2, ""
			}
		}
		return "", 0, "invalid escape code"
	}
	first, ok := codeUnit(s)
	if ok && !utf16.IsSurrogate(first) {
		return string(first), 6, ""
	}
	if ok {
		second, _ := codeUnit(s[6:])
		if r := utf16.DecodeRune(first, second); r != unicode.ReplacementChar {
			return string(r), 12, ""
		}
	}
	return "", 0, "invalid unicode escape code"
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}
