package lua

import (
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/pm"
)

// hit is one match of a Lua pattern in a subject.
type hit struct {
	subject string
	*pm.MatchData
}

// search returns at most so many matches, or all if most is -1.
func search(c call, subject, pattern string, offset, most int) []*pm.MatchData {
	if strings.Contains(strings.ReplaceAll(pattern, "%%", ""), "%f[") {
		c.fail("the frontier pattern %%f is not available in acklab")
	}
	// Find only reads the subject. A copy would make a loop over a long one quadratic.
	matches, err := pm.Find(pattern, unsafe.Slice(unsafe.StringData(subject), len(subject)), offset, most)
	if err != nil {
		c.fail("malformed pattern (%v)", err)
	}
	return matches
}

func (h hit) count() int { return h.CaptureLength()/2 - 1 }

// capture returns the whole match for 0.
func (h hit) capture(n int) lua.LValue {
	if h.IsPosCapture(2 * n) {
		return lua.LNumber(h.Capture(2 * n))
	}
	return lua.LString(h.subject[h.Capture(2*n):h.Capture(2*n+1)])
}

// captures returns the whole match if the pattern captures nothing.
func (h hit) captures() []lua.LValue {
	var values []lua.LValue
	for n := min(h.count(), 1); n <= h.count(); n++ {
		values = append(values, h.capture(n))
	}
	return values
}

func searchArgs(c call) (subject, pattern string, offset int) {
	subject, pattern = c.stringArg(1), c.stringArg(2)
	return subject, pattern, min(max(absolute(subject, c.optionalInt(3, 1))-1, 0), len(subject))
}

func find(c call) int {
	subject, pattern, offset := searchArgs(c)
	if lua.LVAsBool(c.Get(4)) || !strings.ContainsAny(pattern, "^$*+?.([%-") {
		i := strings.Index(subject[offset:], pattern)
		if i < 0 {
			return c.results(lua.LNil)
		}
		return c.results(lua.LNumber(offset+i+1), lua.LNumber(offset+i+len(pattern)))
	}
	matches := search(c, subject, pattern, offset, 1)
	if len(matches) == 0 {
		return c.results(lua.LNil)
	}
	h := hit{subject, matches[0]}
	return c.results(lua.LNumber(h.Capture(0)+1), lua.LNumber(h.Capture(1))) + c.results(h.captures()[:h.count()]...)
}

func match(c call) int {
	subject, pattern, offset := searchArgs(c)
	matches := search(c, subject, pattern, offset, 1)
	if len(matches) == 0 {
		return c.results(lua.LNil)
	}
	return c.results(hit{subject, matches[0]}.captures()...)
}

func gmatch(c call) int {
	subject, pattern := c.stringArg(1), c.stringArg(2)
	if strings.HasPrefix(pattern, "^") {
		pattern = "%" + pattern // no anchor here
	}
	matches := search(c, subject, pattern, 0, -1)
	return c.results(function(func(c call) int {
		if len(matches) == 0 {
			return 0
		}
		h := hit{subject, matches[0]}
		matches = matches[1:]
		return c.results(h.captures()...)
	}).named("?"))
}

func gsub(c call) int {
	subject, pattern, most := c.stringArg(1), c.stringArg(2), c.optionalInt(4, len(c.stringArg(1))+1)
	if kind := c.Get(3).Type(); kind != lua.LTFunction && kind != lua.LTTable && !lua.LVCanConvToString(c.Get(3)) {
		return c.badArgument(3, "string/function/table expected")
	}
	var matches []*pm.MatchData
	if most > 0 {
		matches = search(c, subject, pattern, 0, most)
	}
	var b strings.Builder
	copied := 0
	for _, m := range matches {
		b.WriteString(subject[copied:m.Capture(0)])
		b.WriteString(replacement(c, hit{subject, m}))
		copied = m.Capture(1)
	}
	b.WriteString(subject[copied:])
	return c.results(lua.LString(b.String()), lua.LNumber(len(matches)))
}

func replacement(c call, h hit) string {
	var value lua.LValue
	switch with := c.Get(3).(type) {
	case *lua.LFunction:
		value = c.invoke(with, h.captures()...)
	case *lua.LTable:
		value = c.GetTable(with, h.captures()[0])
	default:
		return expand(c, c.stringArg(3), h)
	}
	if lua.LVIsFalse(value) {
		value = h.capture(0)
	}
	text, ok := toText(value)
	if !ok {
		c.fail("invalid replacement value (a %s)", value.Type())
	}
	return text
}

func expand(c call, template string, h hit) string {
	var b strings.Builder
	for {
		plain, rest, found := strings.Cut(template, "%")
		b.WriteString(plain)
		switch {
		case !found:
			return b.String()
		case rest == "":
			return b.String() + "\x00"
		case !isDigit(rest[0]):
			b.WriteByte(rest[0])
		case int(rest[0]-'0') > max(h.count(), 1):
			c.fail("invalid capture index")
		default:
			text, _ := toText(h.capture(min(int(rest[0]-'0'), h.count())))
			b.WriteString(text)
		}
		template = rest[1:]
	}
}
