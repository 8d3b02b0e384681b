package scenario

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Pattern is the reply that a step expects.
type Pattern struct {
	kind  yamlfile.Kind
	text  string
	items []Pattern
}

// The wildcards of a pattern.
const (
	anything = "_"
	theRest  = "..."
)

func pattern(n *yamlfile.Node) Pattern {
	switch n.Kind {
	case yamlfile.Absent:
		n.Fail("`reply` has no value; write null for a nil reply")
	case yamlfile.Map:
		n.Fail("a reply has no maps; write a list of names and values, or put quotes around text that has a colon or braces")
	}
	p := Pattern{kind: n.Kind, text: n.Raw}
	for _, item := range n.Items {
		p.items = append(p.items, pattern(item))
	}
	return p
}

// Matches reports whether v fits, once fill has been applied to the pattern's scalars.
func (p Pattern) Matches(v resp.Value, fill func(string) string) bool {
	switch {
	case p.kind == yamlfile.Null:
		return v.IsNil()
	case p.kind == yamlfile.Scalar:
		return p.text == anything || !v.IsNil() && v.Kind != resp.KindArray && v.Text() == fill(p.text)
	case v.Kind != resp.KindArray:
		return false
	}
	items, elems := p.items, v.Elems
	if last := len(items) - 1; last >= 0 && items[last].text == theRest {
		items, elems = items[:last], elems[:min(last, len(elems))]
	}
	if len(items) != len(elems) {
		return false
	}
	for i, item := range items {
		if !item.Matches(elems[i], fill) {
			return false
		}
	}
	return true
}

// Format writes the pattern in the notation of resp.Value.String.
func (p Pattern) Format(fill func(string) string) string {
	switch {
	case p.kind == yamlfile.Null:
		return "null"
	case p.text == anything || p.text == theRest:
		return p.text
	case p.kind == yamlfile.Scalar:
		return resp.Scalar(fill(p.text))
	}
	parts := make([]string, len(p.items))
	for i, item := range p.items {
		parts[i] = item.Format(fill)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
