// Package spell suggests what a mistyped name was meant to be.
package spell

import (
	"fmt"
	"strings"
)

// Nearest returns the name closest to word, or "" if none is close.
func Nearest(word string, names []string) string {
	best, least := "", len(word)/3+2
	for _, name := range names {
		if d := distance(strings.ToLower(word), strings.ToLower(name), least); d < least && d < len(name) {
			best, least = name, d
		}
	}
	return best
}

// Or suggests the name closest to word, or returns advice if none is close.
func Or(word string, names []string, advice string) string {
	if near := Nearest(word, names); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return advice
}

// Hint suggests the name closest to word, or else lists them all.
func Hint(word string, names []string) string {
	return Or(word, names, "use one of: "+strings.Join(names, ", "))
}

// distance counts the insertions, deletions, changes and swaps that turn a
// into b, or returns limit if their lengths alone rule out fewer.
func distance(a, b string, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) >= limit {
		return limit
	}
	var before, above []int
	for i := range len(a) + 1 {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = above[j-1]
			default:
				row[j] = 1 + min(above[j-1], above[j], row[j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					row[j] = min(row[j], before[j-2]+1)
				}
			}
		}
		before, above = above, row
	}
	return above[len(b)]
}
