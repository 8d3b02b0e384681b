package scenario

import (
	"github.com/acklab/acklab/sim/words/reason"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Bound says how what is found must compare with what a file has.
type Bound string

// The bounds. Those with a name are keys, as in {at_least: 1}.
const (
	Exactly Bound = ""
	AtLeast Bound = "at_least"
	AtMost  Bound = "at_most"
)

// Admits reports whether got is within the bound that want sets.
func (b Bound) Admits(want, got int) bool {
	return got == want || b == AtLeast && got > want || b == AtMost && got < want
}

// Describe puts the bound before what is wanted, as in "at least 1".
func (b Bound) Describe(want string) string {
	switch b {
	case AtLeast:
		return reason.AtLeast.Say("want", want)
	case AtMost:
		return reason.AtMost.Say("want", want)
	}
	return want
}

// bounded is a value of a file with its bound.
type bounded struct {
	bound Bound
	value *yamlfile.Node
}

// bounds reads a value that stands alone, or under at_least, at_most or both.
func bounds(n *yamlfile.Node) []bounded {
	if n.Kind != yamlfile.Map {
		return []bounded{{Exactly, n}}
	}
	n.Only("`"+n.Key+"`", keysOf("bounds")...)
	if len(n.Pairs) == 0 {
		n.Fail("`%s` checks nothing; give it a bound, as in {at_least: 1}", n.Key)
	}
	var all []bounded
	for _, e := range n.Pairs {
		all = append(all, bounded{Bound(e.Key.Raw), e.Value})
	}
	isCount := func(v *yamlfile.Node) bool { return v != nil && v.Kind == yamlfile.Scalar }
	if least, most := n.Get(string(AtLeast)), n.Get(string(AtMost)); isCount(least) && isCount(most) && least.Number(0, Always) > most.Number(0, Always) {
		n.Fail("nothing is at least %s and at most %s; swap the two", least.Raw, most.Raw)
	}
	return all
}

// count reads the value as a number of things.
func (b bounded) count() int {
	count := b.value.Number(0, Always)
	if b.bound == AtLeast && count == 0 {
		b.value.Fail("`at_least: 0` always holds; raise it, or remove it")
	}
	return count
}

// names reads the value as a list of names. The result is never nil.
func (b bounded) names() []string {
	names := append([]string{}, b.value.Texts()...)
	if b.bound != Exactly && len(names) == 0 {
		b.value.Fail("`%s` has an empty list; name a message, or write a count", b.bound)
	}
	return names
}
