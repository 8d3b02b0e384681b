package lua

import (
	"sort"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// tableLibrary stands in for gopher-lua's, which would write to frozen tables,
// and whose remove and sort trip over elements that were set to nil.
func tableLibrary() functions {
	return functions{
		"concat": tableConcat,
		"foreach": func(c call) int {
			return forEach(c, entries(c.tableArg()))
		},
		"foreachi": func(c call) int {
			t := c.tableArg()
			return forEach(c, func(yield func(key, value lua.LValue) bool) {
				for i := range t.Len() {
					if !yield(lua.LNumber(i+1), t.RawGetInt(i+1)) {
						return
					}
				}
			})
		},
		"getn":   func(c call) int { return c.number(float64(c.tableArg().Len())) },
		"insert": tableInsert,
		"maxn":   tableMaxN,
		"remove": tableRemove,
		"setn":   func(c call) int { return c.fail("'setn' is obsolete") },
		"sort":   tableSort,
	}
}

func forEach(c call, all func(yield func(key, value lua.LValue) bool)) int {
	f := c.functionArg(2)
	for key, value := range all {
		if result := c.invoke(f, key, value); result != lua.LNil {
			return c.results(result)
		}
	}
	return 0
}

func tableConcat(c call) int {
	t, separator := c.tableArg(), c.optionalString(2, "")
	var b strings.Builder
	for i, last := c.optionalInt(3, 1), c.optionalInt(4, t.Len()); i <= last; i++ {
		value := t.RawGet(lua.LNumber(i))
		text, ok := toText(value)
		if !ok {
			return c.fail("invalid value (%s) at index %d in table for 'concat'", value.Type(), i)
		}
		b.WriteString(text)
		if i < last {
			b.WriteString(separator)
		}
	}
	return c.text(b.String())
}

func tableInsert(c call) int {
	t := c.target()
	end := t.Len() + 1
	switch c.GetTop() {
	case 2:
		t.RawSetInt(end, c.Get(2))
	case 3:
		place := c.intArg(2)
		for i := end; i > place; i-- {
			t.RawSetInt(i, t.RawGet(lua.LNumber(i-1)))
		}
		t.RawSetInt(place, c.Get(3))
	default:
		return c.fail("wrong number of arguments to 'insert'")
	}
	return 0
}

func tableRemove(c call) int {
	t := c.target()
	place := c.optionalInt(2, t.Len())
	if place < 1 || place > t.Len() {
		return 0
	}
	return c.results(t.Remove(place))
}

func tableMaxN(c call) int {
	var most lua.LNumber
	for key := range entries(c.tableArg()) {
		if n, ok := key.(lua.LNumber); ok {
			most = max(most, n)
		}
	}
	return c.results(most)
}

// tableSort is stable, so that the order of equal elements does not depend on
// the version of Go.
func tableSort(c call) int {
	t := c.target()
	less := c.LessThan
	if c.Get(2) != lua.LNil {
		f := c.functionArg(2)
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(c.invoke(f, a, b)) }
	}
	values := make([]lua.LValue, t.Len())
	for i := range values {
		values[i] = t.RawGetInt(i + 1)
	}
	sort.SliceStable(values, func(i, j int) bool { return less(values[i], values[j]) })
	for i, v := range values {
		t.RawSetInt(i+1, v)
	}
	return 0
}
