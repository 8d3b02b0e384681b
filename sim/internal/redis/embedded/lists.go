package embedded

import (
	"cmp"
	"math"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// side reads one of two words, and reports whether it is the first.
func (c *call) side(i int, one, other string) bool {
	c.check(c.option(i) == one || c.option(i) == other, errSyntax)
	return c.option(i) == one
}

// signed reads a count whose sign gives a direction, so it must have a negation.
func (c *call) signed(i int) int {
	n := c.integer(i)
	c.check(n != math.MinInt64, "ERR value is out of range, value must between -9223372036854775807 and 9223372036854775807")
	return c.clamp(i, n)
}

func llen(c *call) resp.Value { return resp.Int(c.list(c.args[1]).len()) }

// push is LPUSH, RPUSH, LPUSHX or RPUSHX.
func push(c *call) resp.Value {
	if c.list(c.args[1]) == nil && (c.refused() || c.name[len(c.name)-1] == 'X') {
		return resp.Int(0)
	}
	d := c.needList(c.args[1])
	for _, element := range c.args[2:] {
		d.push(c.name[0] == 'L', element)
	}
	return resp.Int(d.len())
}

func (c *call) take(key string, left bool, count int) resp.Value {
	d := c.list(key)
	taken := make([]resp.Value, min(count, d.len()))
	for i := range taken {
		taken[i] = resp.Bulk(d.pop(left))
	}
	c.dropIfEmpty(key)
	return resp.Array(taken...)
}

func pop(c *call) resp.Value {
	key, left := c.args[1], c.name[0] == 'L'
	if len(c.args) == 2 {
		if c.list(key) == nil {
			return resp.Nil
		}
		return c.take(key, left, 1).At(0)
	}
	c.checkArity(len(c.args) == 3)
	if count := c.atLeast(0, 2, errNegative); c.list(key) != nil {
		return c.take(key, left, count)
	}
	return resp.NilArray
}

func lmpop(c *call) resp.Value {
	keys, end, count := c.multiPop("LEFT", "RIGHT")
	for _, key := range keys {
		if c.list(key) != nil {
			return resp.Array(resp.Bulk(key), c.take(key, end == "LEFT", count))
		}
	}
	return resp.NilArray
}

// lmove is also RPOPLPUSH.
func lmove(c *call) resp.Value {
	fromLeft, toLeft := false, true
	if c.name == "LMOVE" {
		fromLeft, toLeft = c.side(3, "LEFT", "RIGHT"), c.side(4, "LEFT", "RIGHT")
	}
	source := c.list(c.args[1])
	if source == nil || c.list(c.args[2]) == nil && c.refused() {
		return resp.Nil
	}
	element := source.pop(fromLeft)
	c.needList(c.args[2]).push(toLeft, element)
	c.dropIfEmpty(c.args[1])
	return resp.Bulk(element)
}

func lindex(c *call) resp.Value {
	d := c.list(c.args[1])
	if d == nil {
		return resp.Nil
	}
	if from, to := span(c.index(2), c.index(2), d.len()); from < to {
		return resp.Bulk(*d.at(from))
	}
	return resp.Nil
}

func lset(c *call) resp.Value {
	d := c.list(c.args[1])
	c.check(d != nil, "ERR no such key")
	i := int(int32(c.integer(2))) // Redis keeps only 32 bits of this index
	from, to := span(i, i, d.len())
	if c.check(from < to, "ERR index out of range"); !c.refused() {
		*d.at(from) = c.args[3]
	}
	return resp.OK
}

func lrange(c *call) resp.Value {
	start, end := c.index(2), c.index(3)
	d := c.list(c.args[1])
	return resp.Bulks(d.slice(span(start, end, d.len()))...)
}

func ltrim(c *call) resp.Value {
	start, end := c.index(2), c.index(3)
	d := c.list(c.args[1])
	from, to := span(start, end, d.len())
	for d.len() > to {
		d.pop(false)
	}
	for range from {
		d.pop(true)
	}
	c.dropIfEmpty(c.args[1])
	return resp.OK
}

func linsert(c *call) resp.Value {
	before := c.side(2, "BEFORE", "AFTER")
	d := c.list(c.args[1])
	if d == nil {
		return resp.Int(0)
	}
	at := d.find(c.args[3], true, 1, d.len())
	if at == nil {
		return resp.Int(-1)
	}
	if !before {
		at[0]++
	}
	d.replace(slices.Insert(d.slice(0, d.len()), at[0], c.args[4]))
	return resp.Int(d.len())
}

func lrem(c *call) resp.Value {
	count := c.signed(2)
	d := c.list(c.args[1])
	found := d.find(c.args[3], count >= 0, cmp.Or(max(count, -count), math.MaxInt), d.len())
	if len(found) == 1 {
		d.remove(found[0])
	} else if len(found) > 1 {
		slices.Sort(found)
		kept, next := make([]string, 0, d.len()-len(found)), found
		for i := range d.len() {
			if len(next) > 0 && next[0] == i {
				next = next[1:]
			} else {
				kept = append(kept, *d.at(i))
			}
		}
		d.replace(kept)
	}
	c.dropIfEmpty(c.args[1])
	return resp.Int(len(found))
}

func lpos(c *call) resp.Value {
	const all = 1 << 30
	rank, count, among, counted := 1, 1, all, false
	for i := 3; i < len(c.args) && !c.refused(); i += 2 {
		switch name, hasValue := c.option(i), i+1 < len(c.args); {
		case hasValue && name == "RANK":
			rank = c.signed(i + 1)
			c.check(rank != 0, "ERR RANK can't be zero: use 1 to start from the first match, "+
				"2 from the second ... or use negative to start from the end of the list")
		case hasValue && name == "COUNT":
			count, counted = cmp.Or(c.atLeast(0, i+1, "ERR COUNT can't be negative"), all), true
		case hasValue && name == "MAXLEN":
			among = cmp.Or(c.atLeast(0, i+1, "ERR MAXLEN can't be negative"), all)
		default:
			c.check(false, errSyntax)
		}
	}
	var positions []resp.Value
	skip := max(rank, -rank) - 1
	for n, i := range c.list(c.args[1]).find(c.args[2], rank > 0, skip+count, among) {
		if n >= skip {
			positions = append(positions, resp.Int(i))
		}
	}
	if !counted {
		return resp.Array(positions...).At(0)
	}
	return resp.Array(positions...)
}
