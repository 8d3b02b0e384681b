package yamlfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/spell"
)

// Kind is the shape of a value.
type Kind uint8

// The kinds.
const (
	Scalar Kind = iota
	Null        // null or ~
	Absent      // a key with nothing after it
	List
	Map
)

// Node is a YAML value. Its methods fail when it is not what they expect.
// A nil Node is a key that was not given: it reads as the zero value.
type Node struct {
	Pos   Pos
	Kind  Kind
	Key   string // that it stands under, alone or in a list
	Raw   string // a scalar as it was written
	Items []*Node
	Pairs []Pair
	Block Pos // where the text of a `|` block starts, or zero

	flow    bool // it is a map written in braces
	literal bool // its text starts on the line after Pos
}

// Pair is an entry of a map.
type Pair struct{ Key, Value *Node }

// Fail reports a mistake in n.
func (n *Node) Fail(format string, args ...any) { n.Pos.Fail(format, args...) }

// TextLine is the line on which n's text starts.
func (n *Node) TextLine() int {
	if n.literal {
		return n.Pos.Line + 1
	}
	return n.Pos.Line
}

// IsEmpty reports whether n is not given, or has no value.
func (n *Node) IsEmpty() bool { return n == nil || n.Kind == Absent || n.Kind == Null }

// Text returns a scalar as it was written.
func (n *Node) Text() string {
	switch {
	case n == nil:
		return ""
	case n.Kind == Absent:
		n.Fail("`%s` has no value; if it starts with #, put quotes around it", n.Key)
	case n.Kind == List || n.Kind == Map:
		n.Fail("`%s` takes text, not a list or a map; if it is text, put quotes around it", n.Key)
	}
	return n.Raw
}

// NonBlank is Text for a value that may not be blank.
func (n *Node) NonBlank() string {
	text := n.Text()
	if n != nil && strings.TrimSpace(text) == "" {
		n.Fail("`%s` is empty; give it a value", n.Key)
	}
	return text
}

// Trimmed is NonBlank, without the space around it.
func (n *Node) Trimmed() string { return strings.TrimSpace(n.NonBlank()) }

// OneOf returns a scalar that is among options. what names them, as in "actor".
func (n *Node) OneOf(what string, options []string) string {
	text := n.Text()
	if !slices.Contains(options, text) {
		n.Fail("unknown %s %q; %s", what, text, spell.Hint(text, options))
	}
	return text
}

// OneOfAnyCase returns the option that n names in any letter case, or "" if n is not given.
func (n *Node) OneOfAnyCase(options ...string) string {
	if n == nil {
		return ""
	}
	for _, option := range options {
		if strings.EqualFold(option, n.Trimmed()) {
			return option
		}
	}
	n.Fail("unknown %s %q; write one of: %s", n.Key, n.Raw, strings.Join(options, ", "))
	return ""
}

// Number returns a whole number in a range.
func (n *Node) Number(least, most int) int {
	if n == nil {
		return 0
	}
	value, err := strconv.Atoi(strings.TrimSpace(n.Text()))
	if err != nil || value < least || value > most {
		n.Fail("`%s` takes a whole number from %d to %d, not %q", n.Key, least, most, n.Raw)
	}
	return value
}

// Bool reads true or false, in any letter case.
func (n *Node) Bool() bool {
	text := strings.ToLower(strings.TrimSpace(n.Text()))
	if n != nil && text != "true" && text != "false" {
		n.Fail("`%s` takes true or false, not %q", n.Key, n.Raw)
	}
	return text == "true"
}

// List returns the items of a list.
func (n *Node) List() []*Node {
	if n.IsEmpty() || n.Kind == Map && n.Pairs == nil {
		return nil
	}
	if n.Kind != List {
		n.Fail("`%s` takes a list; start each item with \"- \", or write [a, b]", n.Key)
	}
	return n.Items
}

// OneOrMore is List, but it takes a lone scalar as a list of one.
func (n *Node) OneOrMore() []*Node {
	if n != nil && n.Kind == Scalar {
		return []*Node{n}
	}
	return n.List()
}

// Texts returns the Text of each of OneOrMore.
func (n *Node) Texts() []string {
	var texts []string
	for _, item := range n.OneOrMore() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Entries returns the pairs of a map. what names it, as in "a job".
func (n *Node) Entries(what string) []Pair {
	if n.IsEmpty() {
		return nil
	}
	if n.Kind != Map {
		n.Fail("%s takes keys and values, as in {key: value}; check for a missing colon, or the space after it", what)
	}
	for _, e := range n.Pairs {
		e.Key.NonBlank()
	}
	return n.Pairs
}

// Get returns the value of a key, or nil.
func (n *Node) Get(key string) *Node {
	if n != nil {
		for _, e := range n.Pairs {
			if e.Key.Raw == key {
				return e.Value
			}
		}
	}
	return nil
}

// Need is Get for a key that must be there. what names n.
func (n *Node) Need(key, what string) *Node {
	value := n.Get(key)
	if value == nil {
		n.Fail("%s needs `%s`", what, key)
	}
	return value
}

// Only checks that n is a map with no key but these. what names it.
func (n *Node) Only(what string, keys ...string) {
	pairs := n.Entries(what)
	for i, e := range pairs {
		key := e.Key.Raw
		// In braces, a key with no colon at all is the rest of the text before it.
		stray := n.flow && e.Value.Kind == Absent
		if slices.Contains(keys, key) && !stray {
			continue
		}
		if (stray || n.flow && strings.Contains(key, " ")) && i > 0 && pairs[i-1].Value.Kind == Scalar {
			before := pairs[i-1]
			e.Key.Fail("a comma ended `%s` early, so %q was read as a key; put quotes around the text: %s: \"%s, %s\"",
				before.Key.Raw, key, before.Key.Raw, before.Value.Raw, key)
		}
		if !slices.Contains(keys, key) {
			e.Key.Fail("unknown key %q in %s; %s", key, what, spell.Hint(key, keys))
		}
	}
}
