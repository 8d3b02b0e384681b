package scenario

import (
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Pattern is the reply that a step expects.
type Pattern struct {
	kind  yamlfile.Kind
	text  string
	items []Pattern
	// limits are those of a whole number, which a file writes as a map.
	limits []limit
}

type limit struct {
	bound  Bound
	number int
}

func (l limit) String() string { return l.bound.Describe(strconv.Itoa(l.number)) }

// The wildcards of a pattern.
const (
	anything = "_"
	theRest  = "..."
)

func pattern(n *yamlfile.Node) Pattern {
	p := Pattern{kind: n.Kind, text: n.Raw}
	switch n.Kind {
	case yamlfile.Absent:
		n.Fail("`reply` has no value; write null for a nil reply")
	case yamlfile.Map:
		if n.Get(string(AtLeast)) == nil && n.Get(string(AtMost)) == nil {
			n.Fail("a reply has no maps, but for {at_least: N} and {at_most: N}; " +
				"write a list of names and values, or put quotes around text that has a colon or braces")
		}
		for _, b := range bounds(n) {
			p.limits = append(p.limits, limit{b.bound, b.value.Number(0, Always)})
		}
	}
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
	case p.kind == yamlfile.Map:
		got, err := strconv.Atoi(v.Text())
		return err == nil && !slices.ContainsFunc(p.limits, func(l limit) bool { return !l.bound.Admits(l.number, got) })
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
	case p.kind == yamlfile.Map:
		text := p.limits[0].String()
		if len(p.limits) > 1 {
			text = reason.Both.Say("first", text, "second", p.limits[1].String())
		}
		return text
	}
	parts := make([]string, len(p.items))
	for i, item := range p.items {
		parts[i] = item.Format(fill)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
