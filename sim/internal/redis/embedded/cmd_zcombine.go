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

func zcombine(ks *keyspace, r *request) resp.Value {
	var cb combination
	cb.operation, cb.store = strings.CutSuffix(r.name, "STORE")
	cb.parse(ks, r)
	if r.refused() {
		return resp.Nil
	}
	var members []member
	for name, score := range cb.result() {
		members = append(members, member{name, score})
	}
	slices.SortFunc(members, member.compare)
	switch {
	case cb.store:
		return storeMembers(ks, r, r.args[1], members)
	case cb.operation == "ZINTERCARD":
		return capped(len(members), cb.limit)
	default:
		return membersReply(members, cb.withScores)
	}
}

// storeMembers puts members in the place of whatever a key holds, and replies with their number.
func storeMembers(ks *keyspace, r *request, key string, members []member) resp.Value {
	ks.do(r, "DEL", key)
	for _, m := range members {
		putMember(ks, r, key, m)
	}
	return resp.Int(len(members))
}

func (cb *combination) parse(ks *keyspace, r *request) {
	first := 2
	if cb.store {
		first = 3
	}
	n := r.index(first - 1)
	r.check(n > 0, fmt.Sprintf("ERR at least 1 input key is needed for '%s' command", strings.ToLower(r.name)))
	r.check(first+n <= len(r.args), errSyntax)
	if r.refused() {
		return
	}
	for _, key := range r.args[first : first+n] {
		cb.inputs = append(cb.inputs, input{scoresOrSet(ks, r, key), 1})
	}
	if cb.operation == "ZINTERCARD" {
		cb.limit = r.limitOption(first + n)
		return
	}
	for i := first + n; i < len(r.args); i++ {
		switch name, left := r.option(i), len(r.args)-1-i; {
		case name == "WITHSCORES" && !cb.store:
			cb.withScores = true
		case name == "WEIGHTS" && cb.operation != "ZDIFF" && left >= n:
			for j := range cb.inputs {
				i++
				weight, ok := parseScore(r.args[i])
				r.check(ok, "ERR weight value is not a float")
				cb.inputs[j].weight = weight
			}
		case name == "AGGREGATE" && cb.operation != "ZDIFF" && left >= 1:
			i++
			cb.aggregate = r.option(i)
			r.check(slices.Contains([]string{"SUM", "MIN", "MAX", "COUNT"}, cb.aggregate), errSyntax)
		default:
			r.check(false, errSyntax)
		}
	}
}

// scoresOrSet gives each member of a plain set a score of 1.
func scoresOrSet(ks *keyspace, r *request, key string) map[string]float64 {
	if ks.kind(key) != "set" {
		return scoresAt(ks, r, key)
	}
	scores := map[string]float64{}
	for _, name := range ks.do(r, "SMEMBERS", key).Elems {
		scores[name.Str] = 1
	}
	return scores
}

func (cb *combination) result() map[string]float64 {
	if cb.operation == "ZDIFF" {
		result := maps.Clone(cb.inputs[0].scores)
		for _, in := range cb.inputs[1:] {
			for name := range in.scores {
				delete(result, name)
			}
		}
		return result
	}
	// Redis starts with the smallest input, and the order of a sum shows in its rounding.
	slices.SortStableFunc(cb.inputs, func(a, b input) int { return cmp.Compare(len(a.scores), len(b.scores)) })
	result, found := map[string]float64{}, map[string]int{}
	for _, in := range cb.inputs {
		for name, score := range in.scores {
			if cb.aggregate == "COUNT" {
				score = 1
			}
			score = float64(score * in.weight) // the conversion keeps it from being fused with the sum
			found[name]++
			if found[name] == 1 || cb.operation == "ZUNION" {
				score = zeroIfNaN(score)
			}
			if found[name] > 1 {
				score = cb.merge(result[name], score)
			}
			result[name] = score
		}
	}
	if cb.operation != "ZUNION" {
		maps.DeleteFunc(result, func(name string, _ float64) bool { return found[name] < len(cb.inputs) })
	}
	return result
}

func (cb *combination) merge(old, score float64) float64 {
	switch {
	case cb.aggregate != "MIN" && cb.aggregate != "MAX":
		return zeroIfNaN(old + score)
	case cb.aggregate == "MIN" && score < old, cb.aggregate == "MAX" && score > old:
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
