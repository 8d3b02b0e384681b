package scenario

import (
	"slices"
	"strconv"
	"strings"
)

// Version is a Redis version, such as 7.0 or 8.8.0.
type Version []int

// ParseVersion reads up to three numbers with dots between.
func ParseVersion(text string) (Version, bool) {
	var v Version
	for part := range strings.SplitSeq(text, ".") {
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil {
			return nil, false
		}
		v = append(v, int(n))
	}
	return v, len(v) <= 3
}

// Before reports whether v is older than w.
func (v Version) Before(w Version) bool {
	var a, b [3]int
	copy(a[:], v)
	copy(b[:], w)
	return slices.Compare(a[:], b[:]) < 0
}

func (v Version) String() string {
	parts := make([]string, len(v))
	for i, n := range v {
		parts[i] = strconv.Itoa(n)
	}
	return strings.Join(parts, ".")
}
