package fate

import (
	"cmp"
	"strconv"
	"strings"
)

// fullID writes a stream ID as Redis does: "5" is "5-0".
func fullID(id string) string {
	if strings.Contains(id, "-") {
		return id
	}
	return id + "-0"
}

// After reports whether stream ID a is greater than b.
func After(a, b string) bool { return compareIDs(a, b) > 0 }

func compareIDs(a, b string) int {
	aTime, aSeq := splitID(a)
	bTime, bSeq := splitID(b)
	return cmp.Or(cmp.Compare(aTime, bTime), cmp.Compare(aSeq, bSeq))
}

func splitID(id string) (millis, seq uint64) {
	left, right, _ := strings.Cut(id, "-")
	millis, _ = strconv.ParseUint(left, 10, 64)
	seq, _ = strconv.ParseUint(right, 10, 64)
	return millis, seq
}
