package scenario

import (
	"strings"
	"time"

	"github.com/acklab/acklab/sim/yamlfile"
)

// pick returns the item that n names, or nil if n is not given.
func pick[T named](n *yamlfile.Node, what string, items []T) (item T) {
	if n == nil {
		return item
	}
	if len(items) == 0 {
		n.Fail("unknown %s %q; declare it under `%ss`", what, n.Text(), what)
	}
	return find(items, n.OneOf(what, names(items)))
}

const maxDuration = 366 * 24 * time.Hour

// millis reads a duration such as 500ms, 60 s or 1m30s.
func millis(n *yamlfile.Node) int64 {
	if n == nil {
		return 0
	}
	text := strings.ToLower(strings.Join(strings.Fields(n.NonBlank()), ""))
	if strings.Trim(text, "0123456789.") == "" {
		n.Fail("`%s: %s` has no unit; write %ss for seconds or %sms for milliseconds", n.Key, text, text, text)
	}
	d, err := time.ParseDuration(text)
	switch {
	case err != nil:
		n.Fail("bad duration %q; write a number and a unit (ms, s, m or h), as in 500ms, 90s or 1m30s", n.Raw)
	case d < 0 || d > maxDuration:
		n.Fail("bad duration %q; write one from 0s to %dh", n.Raw, maxDuration/time.Hour)
	case d%time.Millisecond != 0:
		n.Fail("bad duration %q; the clock counts whole milliseconds", n.Raw)
	}
	return d.Milliseconds()
}

// plainValue returns n as a string, or as a []any or map[string]any of such values.
func plainValue(n *yamlfile.Node) any {
	switch n.Kind {
	case yamlfile.List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = plainValue(item)
		}
		return items
	case yamlfile.Map:
		pairs := map[string]any{}
		for _, e := range n.Entries(n.Key) {
			pairs[e.Key.Raw] = plainValue(e.Value)
		}
		return pairs
	default:
		return n.Text()
	}
}
