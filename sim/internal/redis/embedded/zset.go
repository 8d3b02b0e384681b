package embedded

import (
	"math"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// scores returns a sorted set's members, which must not be changed through the map.
func (c *call) scores(key string) map[string]float64 {
	if r := c.ranking(key); r != nil {
		return r.scores
	}
	return nil
}

func membersReply(members []member, withScores bool) resp.Value {
	var elems []resp.Value
	for _, m := range members {
		if elems = append(elems, resp.Bulk(m.name)); withScores {
			elems = append(elems, scoreReply(m.score))
		}
	}
	return resp.Array(elems...)
}

func (c *call) putMember(key string, m member) {
	if m.score == 0 {
		m.score = 0 // a small sorted set stores -0 as the integer 0
	}
	c.needRanking(key).put(m)
}

func (c *call) removeMembers(key string, members []member) {
	r := c.ranking(key)
	for _, m := range members {
		r.remove(m.name)
	}
	c.dropIfEmpty(key)
}

func zcard(c *call) resp.Value { return resp.Int(c.ranking(c.args[1]).len()) }

func zrem(c *call) resp.Value {
	r := c.ranking(c.args[1])
	if r == nil {
		return resp.Int(0)
	}
	before := r.len()
	for _, name := range c.args[2:] {
		r.remove(name)
	}
	c.dropIfEmpty(c.args[1])
	return resp.Int(before - r.len())
}

// zadd is also ZINCRBY.
func zadd(c *call) resp.Value {
	key := c.args[1]
	flags, members := c.parseZadd()
	if c.holds(key, "zset"); c.refused() {
		return resp.Nil
	}
	count, incremented := 0, resp.Nil
	for _, m := range members {
		old, exists := c.scores(key)[m.name]
		if flags["NX"] && exists || flags["XX"] && !exists {
			continue
		}
		if flags["INCR"] && exists {
			m.score += old
		}
		c.check(!math.IsNaN(m.score), "ERR resulting score is not a number (NaN)")
		if c.refused() || exists && (flags["GT"] && m.score <= old || flags["LT"] && m.score >= old) {
			continue
		}
		if !exists || flags["CH"] && m.score != old {
			count++
		}
		c.putMember(key, m)
		incremented = scoreReply(m.score)
	}
	if flags["INCR"] {
		return incremented
	}
	return resp.Int(count)
}

func (c *call) parseZadd() (flags map[string]bool, members []member) {
	flags = map[string]bool{"INCR": c.name == "ZINCRBY"}
	rest := c.args[2:]
	for ; len(rest) > 0; rest = rest[1:] {
		name := command.Option(rest[0])
		if !slices.Contains([]string{"NX", "XX", "GT", "LT", "CH", "INCR"}, name) {
			break
		}
		flags[name] = true
	}
	c.check(len(rest) > 0 && len(rest)%2 == 0, errSyntax)
	c.check(!flags["NX"] || !flags["XX"], "ERR XX and NX options at the same time are not compatible")
	clash := flags["GT"] && flags["LT"] || flags["NX"] && (flags["GT"] || flags["LT"])
	c.check(!clash, "ERR GT, LT, and/or NX options at the same time are not compatible")
	c.check(!flags["INCR"] || len(rest) == 2, "ERR INCR option supports a single increment-element pair")
	for ; len(rest) > 1; rest = rest[2:] {
		score, ok := parseScore(rest[0])
		c.check(ok, errNotFloat)
		members = append(members, member{rest[1], score})
	}
	return flags, members
}

// zscore is also ZMSCORE.
func zscore(c *call) resp.Value {
	scores := c.scores(c.args[1])
	replies := make([]resp.Value, len(c.args)-2)
	for i, name := range c.args[2:] {
		if score, ok := scores[name]; ok {
			replies[i] = scoreReply(score)
		}
	}
	if c.name == "ZSCORE" {
		return replies[0]
	}
	return resp.Array(replies...)
}

func zrank(c *call) resp.Value {
	c.checkArity(len(c.args) <= 4)
	withScore := len(c.args) == 4
	c.check(!withScore || c.option(3) == "WITHSCORE", errSyntax)
	scores := c.scores(c.args[1])
	score, ok := scores[c.args[2]]
	rank := c.ranking(c.args[1]).search(func(m member) bool { return m.compare(member{c.args[2], score}) >= 0 })
	if c.name == "ZREVRANK" {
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

func (c *call) popMembers(key string, highest bool, count int) []member {
	r := c.ranking(key)
	members := r.slice(0, min(count, r.len()), highest)
	c.removeMembers(key, members)
	return members
}

func zpop(c *call) resp.Value {
	c.check(len(c.args) <= 3, errSyntax)
	count := 1
	if len(c.args) == 3 {
		count = c.atLeast(0, 2, errNegative)
	}
	return membersReply(c.popMembers(c.args[1], c.name == "ZPOPMAX", count), true)
}

func zmpop(c *call) resp.Value {
	keys, end, count := c.multiPop("MIN", "MAX")
	for _, key := range keys {
		var pairs []resp.Value
		for _, m := range c.popMembers(key, end == "MAX", count) {
			pairs = append(pairs, resp.Array(resp.Bulk(m.name), scoreReply(m.score)))
		}
		if pairs != nil {
			return resp.Array(resp.Bulk(key), resp.Array(pairs...))
		}
	}
	return resp.NilArray
}
