package embedded

import (
	"math"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// scoresAt returns a sorted set's members, which must not be changed through the map.
func scoresAt(ks *keyspace, r *request, key string) map[string]float64 {
	if z := ks.sortedSet(r, key); z != nil {
		return z.scores
	}
	return nil
}

func membersReply(members []member, withScores bool) resp.Value {
	var elems []resp.Value
	for _, m := range members {
		elems = append(elems, resp.Bulk(m.name))
		if withScores {
			elems = append(elems, scoreReply(m.score))
		}
	}
	return resp.Array(elems...)
}

func putMember(ks *keyspace, r *request, key string, m member) {
	if m.score == 0 {
		m.score = 0 // a small sorted set stores -0 as the integer 0
	}
	ks.needSortedSet(r, key).put(m)
}

func removeMembers(ks *keyspace, r *request, key string, members []member) {
	z := ks.sortedSet(r, key)
	for _, m := range members {
		z.remove(m.name)
	}
	ks.dropIfEmpty(key)
}

func zcard(ks *keyspace, r *request) resp.Value { return resp.Int(ks.sortedSet(r, r.args[1]).len()) }

func zrem(ks *keyspace, r *request) resp.Value {
	z := ks.sortedSet(r, r.args[1])
	if z == nil {
		return resp.Int(0)
	}
	before := z.len()
	for _, name := range r.args[2:] {
		z.remove(name)
	}
	ks.dropIfEmpty(r.args[1])
	return resp.Int(before - z.len())
}

// zadd is also ZINCRBY.
func zadd(ks *keyspace, r *request) resp.Value {
	key := r.args[1]
	flags, members := parseZadd(r)
	ks.holds(r, key, "zset")
	if r.refused() {
		return resp.Nil
	}
	count, incremented := 0, resp.Nil
	for _, m := range members {
		old, exists := scoresAt(ks, r, key)[m.name]
		if flags["NX"] && exists || flags["XX"] && !exists {
			continue
		}
		if flags["INCR"] && exists {
			m.score += old
		}
		r.check(!math.IsNaN(m.score), "ERR resulting score is not a number (NaN)")
		wrongWay := flags["GT"] && m.score <= old || flags["LT"] && m.score >= old
		if r.refused() || exists && wrongWay {
			continue
		}
		if !exists || flags["CH"] && m.score != old {
			count++
		}
		putMember(ks, r, key, m)
		incremented = scoreReply(m.score)
	}
	if flags["INCR"] {
		return incremented
	}
	return resp.Int(count)
}

func parseZadd(r *request) (flags map[string]bool, members []member) {
	flags = map[string]bool{"INCR": r.name == "ZINCRBY"}
	rest := r.args[2:]
	for ; len(rest) > 0; rest = rest[1:] {
		name := command.Option(rest[0])
		if !slices.Contains([]string{"NX", "XX", "GT", "LT", "CH", "INCR"}, name) {
			break
		}
		flags[name] = true
	}
	r.check(len(rest) > 0 && len(rest)%2 == 0, errSyntax)
	r.check(!flags["NX"] || !flags["XX"], "ERR XX and NX options at the same time are not compatible")
	clash := flags["GT"] && flags["LT"] || flags["NX"] && (flags["GT"] || flags["LT"])
	r.check(!clash, "ERR GT, LT, and/or NX options at the same time are not compatible")
	r.check(!flags["INCR"] || len(rest) == 2, "ERR INCR option supports a single increment-element pair")
	for ; len(rest) > 1; rest = rest[2:] {
		score, ok := parseScore(rest[0])
		r.check(ok, errNotFloat)
		members = append(members, member{rest[1], score})
	}
	return flags, members
}

// zscore is also ZMSCORE.
func zscore(ks *keyspace, r *request) resp.Value {
	scores := scoresAt(ks, r, r.args[1])
	replies := make([]resp.Value, len(r.args)-2)
	for i, name := range r.args[2:] {
		if score, ok := scores[name]; ok {
			replies[i] = scoreReply(score)
		}
	}
	if r.name == "ZSCORE" {
		return replies[0]
	}
	return resp.Array(replies...)
}

func zrank(ks *keyspace, r *request) resp.Value {
	r.checkArity(len(r.args) <= 4)
	withScore := len(r.args) == 4
	r.check(!withScore || r.option(3) == "WITHSCORE", errSyntax)
	scores := scoresAt(ks, r, r.args[1])
	score, ok := scores[r.args[2]]
	rank := ks.sortedSet(r, r.args[1]).search(func(m member) bool { return m.compare(member{r.args[2], score}) >= 0 })
	if r.name == "ZREVRANK" {
		rank = len(scores) - 1 - rank
	}
	switch {
	case !ok && withScore:
		return resp.NilArray
	case !ok:
		return resp.Nil
	case withScore:
		return resp.Array(resp.Int(rank), scoreReply(score))
	default:
		return resp.Int(rank)
	}
}

func popMembers(ks *keyspace, r *request, key string, highest bool, count int) []member {
	z := ks.sortedSet(r, key)
	members := z.slice(0, min(count, z.len()), highest)
	removeMembers(ks, r, key, members)
	return members
}

func zpop(ks *keyspace, r *request) resp.Value {
	r.check(len(r.args) <= 3, errSyntax)
	count := 1
	if len(r.args) == 3 {
		count = r.atLeast(0, 2, errNegative)
	}
	return membersReply(popMembers(ks, r, r.args[1], r.name == "ZPOPMAX", count), true)
}

func zmpop(ks *keyspace, r *request) resp.Value {
	keys, end, count := r.multiPop("MIN", "MAX")
	for _, key := range keys {
		var pairs []resp.Value
		for _, m := range popMembers(ks, r, key, end == "MAX", count) {
			pairs = append(pairs, resp.Array(resp.Bulk(m.name), scoreReply(m.score)))
		}
		if pairs != nil {
			return resp.Array(resp.Bulk(key), resp.Array(pairs...))
		}
	}
	return resp.NilArray
}
