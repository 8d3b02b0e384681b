package embedded

import (
	"cmp"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// measure is what the ends of a range are given in.
type measure int

const (
	byRank measure = iota
	byScore
	byLex
)

func measureOf(name string) measure {
	switch {
	case strings.Contains(name, "LEX"):
		return byLex
	case strings.Contains(name, "SCORE"), name == "ZCOUNT":
		return byScore
	default:
		return byRank
	}
}

// bound is one end of a range of scores or names.
type bound struct {
	locate    func(member) int // negative below the bound, positive above it
	exclusive bool
}

func (c *call) bound(by measure, s string) bound {
	s, exclusive := strings.CutPrefix(s, "(")
	if by == byScore {
		score, ok := parseLooseScore(s)
		c.check(ok, "ERR min or max is not a float")
		return bound{func(m member) int { return cmp.Compare(m.score, score) }, exclusive}
	}
	if !exclusive {
		switch command.Option(s) {
		case "-":
			return bound{locate: func(member) int { return 1 }}
		case "+":
			return bound{locate: func(member) int { return -1 }}
		}
		var ok bool
		s, ok = strings.CutPrefix(s, "[")
		c.check(ok, "ERR min or max not valid string range item")
	}
	return bound{func(m member) int { return strings.Compare(m.name, s) }, exclusive}
}

// selection returns the ranks that "NAME key from to" covers, as bounds for ranking.slice.
func (c *call) selection(by measure, reverse bool) (r *ranking, from, to int) {
	if by == byRank {
		start, end := c.index(2), c.index(3)
		r = c.ranking(c.args[1])
		from, to = span(start, end, r.len())
		return r, from, to
	}
	low, high := c.bound(by, c.args[2]), c.bound(by, c.args[3])
	if reverse {
		low, high = high, low
	}
	r = c.ranking(c.args[1])
	from = r.search(func(m member) bool { return low.locate(m) > 0 || low.locate(m) == 0 && !low.exclusive })
	to = max(from, r.search(func(m member) bool { return high.locate(m) > 0 || high.locate(m) == 0 && high.exclusive }))
	if reverse {
		return r, r.len() - to, r.len() - from
	}
	return r, from, to
}

func zcount(c *call) resp.Value {
	_, from, to := c.selection(measureOf(c.name), false)
	return resp.Int(to - from)
}

func zremrange(c *call) resp.Value {
	r, from, to := c.selection(measureOf(c.name), false)
	c.removeMembers(c.args[1], r.slice(from, to, false))
	return resp.Int(to - from)
}

// zrange also answers the older commands whose names stand for its options.
func zrange(c *call) resp.Value {
	by, reverse, general := measureOf(c.name), strings.HasPrefix(c.name, "ZREV"), c.name == "ZRANGE"
	withScores, offset, count := false, 0, -1
	for i := 4; i < len(c.args); i++ {
		switch name := c.option(i); {
		case name == "WITHSCORES":
			withScores = true
		case name == "LIMIT" && i+2 < len(c.args):
			offset, count = c.index(i+1), c.index(i+2)
			i += 2
		case name == "REV" && general && !reverse:
			reverse = true
		case (name == "BYSCORE" || name == "BYLEX") && general && by == byRank:
			by = measureOf(name)
		default:
			c.check(false, errSyntax)
		}
	}
	c.check(by != byRank || count == -1, "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	c.check(by != byLex || !withScores, "ERR syntax error, WITHSCORES not supported in combination with BYLEX")
	r, from, to := c.selection(by, reverse)
	if by != byRank {
		if offset < 0 {
			offset = to
		}
		if from += offset; count >= 0 {
			to = min(to, from+count)
		}
	}
	return membersReply(r.slice(from, to, reverse), withScores)
}
