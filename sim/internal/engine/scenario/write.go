package scenario

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// valuesWritten is the most values of a reply that an expectation spells out.
const valuesWritten = 200

// What YAML reads as the very text, outside brackets and inside them.
var (
	plainLine = regexp.MustCompile(`^\w(?:[\w .,*>$+~=/()-]|:\w)*$`)
	plainWord = regexp.MustCompile(`^-?\w(?:[\w.+/-]|:\w)*$`)
)

// quote writes text as a scalar, in quotes unless it is like plain.
func quote(text string, plain *regexp.Regexp) string {
	switch {
	case plain.MatchString(text) && !strings.EqualFold(text, "null") && !strings.HasSuffix(text, " "):
		return text
	case strings.ContainsAny(text, `"\`) && !strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || !strconv.IsPrint(r) }):
		return "'" + text + "'"
	}
	return strconv.Quote(text) // YAML has all of Go's escapes
}

// WriteHead writes the start of a file whose steps may name these clients, up to `steps:`. Its clock starts at epoch.
func WriteHead(title string, epoch int64, clients []string) string {
	var head strings.Builder
	fmt.Fprintf(&head, "title: %s\nclock_starts: %s\n", quote(title, plainLine), writeTime(epoch))
	for i, name := range clients {
		if i == 0 {
			head.WriteString("actors:\n")
		}
		fmt.Fprintf(&head, "  %s: {}\n", quote(name, plainWord))
	}
	return head.String() + "steps:\n"
}

// WriteServer writes `server` with some settings, or nothing if there are none.
func WriteServer(settings map[string]string) string {
	if len(settings) == 0 {
		return ""
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		fmt.Fprintf(&text, "  %s: %s\n", quote(name, plainWord), quote(settings[name], plainLine))
	}
	return "server:\n" + text.String()
}

// WriteStep writes an action's keys and values as an item of `steps`.
func WriteStep(fields map[string]string) string {
	var lines []string
	for _, key := range actionKeys {
		if value, ok := fields[key]; ok && (key != "as" || value != You) {
			lines = append(lines, key+": "+quote(value, plainLine))
		}
	}
	return "  - " + strings.Join(lines, "\n    ") + "\n"
}

// WriteExpectation writes the line of a `do` step that expects a reply.
func WriteExpectation(reply resp.Value) string {
	if reply.IsError() {
		// An error is expected by its start, so it can stop at the first byte that is not text.
		start, _, _ := strings.Cut(strings.ToValidUTF8(reply.Str, "\x00"), "\x00")
		return fmt.Sprintf("    error: %s\n", quote(strings.TrimSpace(start), plainLine))
	}
	return fmt.Sprintf("    reply: %s\n", writePattern(reply, new(valuesWritten)))
}

func writePattern(v resp.Value, left *int) string {
	switch *left--; {
	case v.IsNil():
		return "null"
	case v.Kind != resp.KindArray && (!utf8.ValidString(v.Text()) || v.Text() == theRest):
		return anything
	case v.Kind != resp.KindArray:
		return quote(v.Text(), plainWord)
	}
	var items []string
	for _, e := range v.Elems {
		if *left <= 0 {
			items = append(items, theRest)
			break
		}
		items = append(items, writePattern(e, left))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
