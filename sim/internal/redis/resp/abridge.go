package resp

import (
	"fmt"
	"slices"
	"strings"
)

// Abridged returns v with at most that many values in it, and its strings cut
// to about that many bytes. What was left out is told in its place.
func (v Value) Abridged(values, bytes int) Value {
	short, _ := v.abridged(&values, bytes)
	return short
}

func (v Value) abridged(values *int, bytes int) (_ Value, changed bool) {
	*values--
	if len(v.Str) > bytes {
		v.Str, changed = Abridge(v.Str, bytes), true
	}
	for i, e := range v.Elems {
		if *values <= 0 {
			v.Elems = append(v.Elems[:i:i], Status(fmt.Sprintf("…(%d more)", len(v.Elems)-i)))
			return v, true
		}
		if short, cut := e.abridged(values, bytes); cut {
			if !changed {
				v.Elems, changed = slices.Clone(v.Elems), true
			}
			v.Elems[i] = short
		}
	}
	return v, changed
}

// Abridge cuts s to about that many bytes, and says so at its end.
func Abridge(s string, bytes int) string {
	if len(s) <= bytes {
		return s
	}
	return fmt.Sprintf("%s…(%d bytes)", strings.ToValidUTF8(s[:bytes], "?"), len(s))
}

// Shorten cuts a long name, and leaves alone one that it has cut.
func Shorten(name string) string {
	const kept, ending = 200, 24
	if len(name) <= kept+ending {
		return name
	}
	return Abridge(name, kept)
}
