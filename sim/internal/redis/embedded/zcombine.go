package embedded

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// combination is a parsed union, intersection or difference.
type combination struct {
	operation  string // ZUNION, ZINTER, ZDIFF or ZINTERCARD
	store      bool
	inputs     []input
	aggregate  string
	withScores bool
	limit      int
}

type input struct {
	scores map[string]float64
	weight float64
}

func zcombine(c *call) resp.Value {
	var z combination
	z.operation, z.store = strings.CutSuffix(c.name, "STORE")
	if z.parse(c); c.refused() {
		return resp.Nil
	}
	var members []member
	for name, score := range z.result() {
		members = append(members, member{name, score})
	}
	slices.SortFunc(members, member.compare)
	switch {
	case z.store:
		c.do("DEL", c.args[1])
		for _, m := range members {
			c.putMember(c.args[1], m)
		}
		return resp.Int(len(members))
	case z.operation == "ZINTERCARD":
		return capped(len(members), z.limit)
	default:
		return membersReply(members, z.withScores)
	}
}

func (z *combination) parse(c *call) {
	first := 2
	if z.store {
		first = 3
	}
	n := c.index(first - 1)
	c.check(n > 0, fmt.Sprintf("ERR at least 1 input key is needed for '%s' command", strings.ToLower(c.name)))
	if c.check(first+n <= len(c.args), errSyntax); c.refused() {
		return
	}
	for _, key := range c.args[first : first+n] {
		z.inputs = append(z.inputs, input{c.scoresOrSet(key), 1})
	}
	if z.operation == "ZINTERCARD" {
		z.limit = c.limitOption(first + n)
		return
	}
	for i := first + n; i < len(c.args); i++ {
		switch name, left := c.option(i), len(c.args)-1-i; {
		case name == "WITHSCORES" && !z.store:
			z.withScores = true
		case name == "WEIGHTS" && z.operation != "ZDIFF" && left >= n:
			for j := range z.inputs {
				i++
				weight, ok := parseScore(c.args[i])
				c.check(ok, "ERR weight value is not a float")
				z.inputs[j].weight = weight
			}
		case name == "AGGREGATE" && z.operation != "ZDIFF" && left >= 1:
			i++
			z.aggregate = c.option(i)
			c.check(slices.Contains([]string{"SUM", "MIN", "MAX", "COUNT"}, z.aggregate), errSyntax)
		default:
			c.check(false, errSyntax)
		}
	}
}

// scoresOrSet gives each member of a plain set a score of 1.
func (c *call) scoresOrSet(key string) map[string]float64 {
	if c.m.redis.Type(key) != "set" {
		return c.scores(key)
	}
	scores := map[string]float64{}
	for _, name := range c.do("SMEMBERS", key).Elems {
		scores[name.Str] = 1
	}
	return scores
}

func (z *combination) result() map[string]float64 {
	if z.operation == "ZDIFF" {
		result := maps.Clone(z.inputs[0].scores)
		for _, in := range z.inputs[1:] {
			for name := range in.scores {
				delete(result, name)
			}
		}
		return result
	}
	// Redis starts with the smallest input, and the order of a sum shows in its rounding.
	slices.SortStableFunc(z.inputs, func(a, b input) int { return cmp.Compare(len(a.scores), len(b.scores)) })
	result, found := map[string]float64{}, map[string]int{}
	for _, in := range z.inputs {
		for name, score := range in.scores {
			if z.aggregate == "COUNT" {
				score = 1
			}
			score = float64(score * in.weight) // the conversion keeps it from being fused with the sum
			if found[name]++; found[name] == 1 || z.operation == "ZUNION" {
				score = zeroIfNaN(score)
			}
			if found[name] > 1 {
				score = z.merge(result[name], score)
			}
			result[name] = score
		}
	}
	if z.operation != "ZUNION" {
		maps.DeleteFunc(result, func(name string, _ float64) bool { return found[name] < len(z.inputs) })
	}
	return result
}

func (z *combination) merge(old, score float64) float64 {
	switch {
	case z.aggregate != "MIN" && z.aggregate != "MAX":
		return zeroIfNaN(old + score)
	case z.aggregate == "MIN" && score < old, z.aggregate == "MAX" && score > old:
		return score
	default:
		return old
	}
}

func zeroIfNaN(f float64) float64 {
	if math.IsNaN(f) {
		return 0
	}
	return f
}
