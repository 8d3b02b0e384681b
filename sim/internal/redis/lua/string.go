package lua

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// stringLibrary stands in for gopher-lua's, which formats by Go's rules, changes
// case by Unicode's, and refuses the numerals that ARGV holds.
func stringLibrary() functions {
	return functions{
		"byte":    stringBytes,
		"char":    stringChars,
		"dump":    func(c call) int { return c.fail("unable to dump given function") },
		"find":    find,
		"format":  format,
		"gfind":   gmatch,
		"gmatch":  gmatch,
		"gsub":    gsub,
		"len":     func(c call) int { return c.number(float64(len(c.stringArg(1)))) },
		"lower":   swapCase('A', 'Z'),
		"match":   match,
		"rep":     repeat,
		"reverse": reverse,
		"sub":     func(c call) int { return c.text(substring(c.stringArg(1), c.intArg(2), c.optionalInt(3, -1))) },
		"upper":   swapCase('a', 'z'),
	}
}

// absolute resolves a position that may count from the end of s.
func absolute(s string, i int) int {
	if i < 0 {
		return len(s) + i + 1
	}
	return i
}

func substring(s string, first, last int) string {
	first, last = max(absolute(s, first), 1), min(absolute(s, last), len(s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

func stringBytes(c call) int {
	s, first := c.stringArg(1), c.optionalInt(2, 1)
	s = substring(s, first, c.optionalInt(3, first))
	if len(s)+c.GetTop() > maxResults {
		return c.fail("stack overflow (string slice too long)")
	}
	for i := range len(s) {
		c.Push(lua.LNumber(s[i]))
	}
	return len(s)
}

func stringChars(c call) int {
	b := make([]byte, c.GetTop())
	for i := range b {
		n := c.intArg(i + 1)
		if n < 0 || n > 255 {
			return c.badArgument(i+1, "invalid value")
		}
		b[i] = byte(n)
	}
	return c.text(string(b))
}

func swapCase(first, last byte) function {
	return func(c call) int {
		b := []byte(c.stringArg(1))
		for i := range b {
			if first <= b[i] && b[i] <= last {
				b[i] ^= 'a' - 'A'
			}
		}
		return c.text(string(b))
	}
}

func repeat(c call) int {
	s, count := c.stringArg(1), max(c.intArg(2), 0)
	if count > 0 && len(s) > MaxString/count {
		return c.stop(stringLimit)
	}
	return c.text(strings.Repeat(s, count))
}

func reverse(c call) int {
	b := []byte(c.stringArg(1))
	slices.Reverse(b)
	return c.text(string(b))
}

func format(c call) int {
	var b strings.Builder
	rest := c.stringArg(1)
	for arg := 1; ; {
		plain, directive, found := strings.Cut(rest, "%")
		b.WriteString(plain)
		if !found {
			return c.text(b.String())
		}
		if after, ok := strings.CutPrefix(directive, "%"); ok {
			b.WriteByte('%')
			rest = after
			continue
		}
		arg++
		if arg > c.GetTop() {
			return c.badArgument(arg, "no value")
		}
		var d conversion
		d, rest = readConversion(c, directive)
		b.WriteString(d.apply(c, arg))
	}
}

// conversion is one directive of C's printf.
type conversion struct {
	flags     string
	width     int
	precision int // -1 if not given
	verb      string
}

func readConversion(c call, s string) (d conversion, rest string) {
	rest = strings.TrimLeft(s, "-+ #0")
	d.flags, d.precision = s[:len(s)-len(rest)], -1
	if len(d.flags) > 5 {
		c.fail("invalid format (repeated flags)")
	}
	number := func() (n int) {
		for digits := 1; rest != "" && isDigit(rest[0]); digits++ {
			if digits > 2 {
				c.fail("invalid format (width or precision too long)")
			}
			n, rest = n*10+int(rest[0]-'0'), rest[1:]
		}
		return n
	}
	d.width = number()
	if after, ok := strings.CutPrefix(rest, "."); ok {
		rest = after
		d.precision = number()
	}
	end := min(len(rest), 1)
	d.verb = rest[:end]
	return d, rest[end:]
}

func (d conversion) apply(c call, arg int) string {
	switch d.verb {
	case "d", "i":
		return d.sprintf("d", truncate(c.numberArg(arg)))
	case "o", "u", "x", "X":
		n := c.numberArg(arg)
		unsigned := uint64(truncate(n))
		if n >= 1<<63 && n < 1<<64 {
			unsigned = uint64(n)
		}
		return d.sprintf(strings.Replace(d.verb, "u", "d", 1), unsigned)
	case "e", "E", "f", "g", "G":
		n := c.numberArg(arg)
		if !finite(n) {
			return d.pad(formatG(n, 1))
		}
		if d.precision < 0 {
			d.precision = 6
		}
		return d.sprintf(d.verb, n)
	case "c":
		return d.pad(string([]byte{byte(c.intArg(arg))}))
	case "q":
		return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`).Replace(c.stringArg(arg)) + `"`
	case "s":
		s := c.stringArg(arg)
		if d.precision >= 0 {
			s = s[:min(len(s), d.precision)]
		}
		return d.pad(s)
	}
	c.fail("invalid option '%%%s' to 'format'", d.verb)
	return ""
}

func (d conversion) sprintf(verb string, number any) string {
	if d.precision < 0 {
		return fmt.Sprintf("%"+d.flags+"*"+verb, d.width, number)
	}
	return fmt.Sprintf("%"+d.flags+"*.*"+verb, d.width, d.precision, number)
}

// pad counts bytes, where Go's fmt would count characters.
func (d conversion) pad(s string) string {
	padding := strings.Repeat(" ", max(d.width-len(s), 0))
	if strings.Contains(d.flags, "-") {
		return s + padding
	}
	return padding + s
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
