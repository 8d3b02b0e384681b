package embedded

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func llen(ks *keyspace, r *request) resp.Value { return resp.Int(ks.list(r, r.args[1]).len()) }

// push is LPUSH, RPUSH, LPUSHX or RPUSHX.
func push(ks *keyspace, r *request) resp.Value {
	exists, mustExist := ks.list(r, r.args[1]) != nil, strings.HasSuffix(r.name, "X")
	if r.refused() || mustExist && !exists {
		return resp.Int(0)
	}
	d := ks.needList(r, r.args[1])
	for _, element := range r.args[2:] {
		d.push(r.name[0] == 'L', element)
	}
	return resp.Int(d.len())
}

func popElements(ks *keyspace, r *request, key string, left bool, count int) resp.Value {
	d := ks.list(r, key)
	taken := make([]resp.Value, min(count, d.len()))
	for i := range taken {
		taken[i] = resp.Bulk(d.pop(left))
	}
	ks.dropIfEmpty(key)
	return resp.Array(taken...)
}

func pop(ks *keyspace, r *request) resp.Value {
	key, left := r.args[1], r.name[0] == 'L'
	if len(r.args) == 2 {
		if ks.list(r, key) == nil {
			return resp.Nil
		}
		return popElements(ks, r, key, left, 1).At(0)
	}
	r.checkArity(len(r.args) == 3)
	count := r.atLeast(0, 2, errNegative)
	if ks.list(r, key) == nil {
		return resp.NilArray
	}
	return popElements(ks, r, key, left, count)
}

func lmpop(ks *keyspace, r *request) resp.Value {
	keys, end, count := r.multiPop("LEFT", "RIGHT")
	for _, key := range keys {
		if ks.list(r, key) != nil {
			return resp.Array(resp.Bulk(key), popElements(ks, r, key, end == "LEFT", count))
		}
	}
	return resp.NilArray
}

// lmove is also RPOPLPUSH.
func lmove(ks *keyspace, r *request) resp.Value {
	fromLeft, toLeft := false, true
	if r.name == "LMOVE" {
		fromLeft, toLeft = r.either(3, "LEFT", "RIGHT"), r.either(4, "LEFT", "RIGHT")
	}
	source := ks.list(r, r.args[1])
	if source == nil {
		return resp.Nil
	}
	ks.holds(r, r.args[2], "list")
	if r.refused() {
		return resp.Nil
	}
	element := source.pop(fromLeft)
	ks.needList(r, r.args[2]).push(toLeft, element)
	ks.dropIfEmpty(r.args[1])
	return resp.Bulk(element)
}

func lindex(ks *keyspace, r *request) resp.Value {
	d := ks.list(r, r.args[1])
	if d == nil {
		return resp.Nil
	}
	if from, to := span(r.index(2), r.index(2), d.len()); from < to {
		return resp.Bulk(*d.at(from))
	}
	return resp.Nil
}

func lset(ks *keyspace, r *request) resp.Value {
	d := ks.list(r, r.args[1])
	r.check(d != nil, "ERR no such key")
	i := int(int32(r.integer(2))) // Redis keeps only 32 bits of this index
	from, to := span(i, i, d.len())
	r.check(from < to, "ERR index out of range")
	if !r.refused() {
		*d.at(from) = r.args[3]
	}
	return resp.OK
}

func lrange(ks *keyspace, r *request) resp.Value {
	start, end := r.index(2), r.index(3)
	d := ks.list(r, r.args[1])
	return resp.Bulks(d.slice(span(start, end, d.len()))...)
}

func ltrim(ks *keyspace, r *request) resp.Value {
	start, end := r.index(2), r.index(3)
	d := ks.list(r, r.args[1])
	from, to := span(start, end, d.len())
	for d.len() > to {
		d.pop(false)
	}
	for range from {
		d.pop(true)
	}
	ks.dropIfEmpty(r.args[1])
	return resp.OK
}

func linsert(ks *keyspace, r *request) resp.Value {
	before := r.either(2, "BEFORE", "AFTER")
	d := ks.list(r, r.args[1])
	if d == nil {
		return resp.Int(0)
	}
	at := d.find(r.args[3], true, 1, d.len())
	if at == nil {
		return resp.Int(-1)
	}
	if !before {
		at[0]++
	}
	d.replace(slices.Insert(d.slice(0, d.len()), at[0], r.args[4]))
	return resp.Int(d.len())
}

func lrem(ks *keyspace, r *request) resp.Value {
	count := r.signed(2)
	d := ks.list(r, r.args[1])
	most := cmp.Or(max(count, -count), math.MaxInt) // 0 is all
	found := d.find(r.args[3], count >= 0, most, d.len())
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
	ks.dropIfEmpty(r.args[1])
	return resp.Int(len(found))
}

func lpos(ks *keyspace, r *request) resp.Value {
	const all = 1 << 30
	rank, count, among, counted := 1, 1, all, false
	for i := 3; i < len(r.args) && !r.refused(); i += 2 {
		switch name, hasValue := r.option(i), i+1 < len(r.args); {
		case hasValue && name == "RANK":
			rank = r.signed(i + 1)
			r.check(rank != 0, "ERR RANK can't be zero: use 1 to start from the first match, "+
				"2 from the second ... or use negative to start from the end of the list")
		case hasValue && name == "COUNT":
			count, counted = cmp.Or(r.atLeast(0, i+1, "ERR COUNT can't be negative"), all), true
		case hasValue && name == "MAXLEN":
			among = cmp.Or(r.atLeast(0, i+1, "ERR MAXLEN can't be negative"), all)
		default:
			r.check(false, errSyntax)
		}
	}
	var positions []resp.Value
	skip := max(rank, -rank) - 1
	for n, i := range ks.list(r, r.args[1]).find(r.args[2], rank > 0, skip+count, among) {
		if n >= skip {
			positions = append(positions, resp.Int(i))
		}
	}
	if !counted {
		return resp.Array(positions...).At(0)
	}
	return resp.Array(positions...)
}
