package embedded

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// mends covers the commands on which miniredis differs from Redis 8.8. Most
// only check the arguments, in Redis's order and words, and then pass the
// command on. Some work out the reply from the data that miniredis keeps,
// and those for lists and sorted sets keep the data too.
//
// SET needs no mend because the sandbox applies all of its options.
var mends = byName(map[string]func(*call) resp.Value{
	"COPY": copyKey,
	"TYPE": typeOf,

	"LINDEX":                    lindex,
	"LINSERT":                   linsert,
	"LLEN":                      llen,
	"LMOVE RPOPLPUSH":           lmove,
	"LMPOP":                     lmpop,
	"LPOP RPOP":                 pop,
	"LPOS":                      lpos,
	"LPUSH RPUSH LPUSHX RPUSHX": push,
	"LRANGE":                    lrange,
	"LREM":                      lrem,
	"LSET":                      lset,
	"LTRIM":                     ltrim,

	"GETRANGE":                getrange,
	"INCR DECR INCRBY DECRBY": incr,
	"INCRBYFLOAT":             incrbyfloat,
	"MSET MSETNX":             mset,
	"SETRANGE":                setrange,

	"HINCRBY":      hincrby,
	"HINCRBYFLOAT": hincrbyfloat,

	"SINTERCARD": sintercard,

	"ZADD ZINCRBY":    zadd,
	"ZCARD":           zcard,
	"ZREM":            zrem,
	"ZMPOP":           zmpop,
	"ZPOPMIN ZPOPMAX": zpop,
	"ZRANK ZREVRANK":  zrank,
	"ZSCORE ZMSCORE":  zscore,

	"ZCOUNT ZLEXCOUNT": zcount,
	"ZRANGE ZREVRANGE ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREVRANGEBYLEX": zrange,
	"ZREMRANGEBYRANK ZREMRANGEBYSCORE ZREMRANGEBYLEX":                            zremrange,
	"ZUNION ZINTER ZDIFF ZINTERCARD ZUNIONSTORE ZINTERSTORE ZDIFFSTORE":          zcombine,
})

func byName(rows map[string]func(*call) resp.Value) map[string]func(*call) resp.Value {
	table := map[string]func(*call) resp.Value{}
	for names, mend := range rows {
		for name := range strings.FieldsSeq(names) {
			table[name] = mend
		}
	}
	return table
}

// mended runs a command as Redis would.
func (m *mini) mended(args []string) resp.Value {
	mend := mends[args[0]]
	if mend == nil {
		return m.do(args...)
	}
	c := call{m: m, name: args[0], args: slices.Clone(args)}
	reply := mend(&c)
	if c.refused() {
		return resp.Error(c.refusal)
	}
	return reply
}

// typeOf is right in miniredis too, but would start its server, which doubles the objects that a run of streams holds.
func typeOf(c *call) resp.Value { return resp.Status(cmp.Or(c.m.redis.Type(c.args[1]), "none")) }

const (
	errSyntax     = "ERR syntax error"
	errWrongType  = "WRONGTYPE Operation against a key holding the wrong kind of value"
	errNotInteger = "ERR value is not an integer or out of range"
	errNotFloat   = "ERR value is not a valid float"
	errNegative   = "ERR value is out of range, must be positive"
)

// call is one command being mended. The first check that fails is its reply,
// and from then on do and pass change nothing, so checks need no early returns.
type call struct {
	m       *mini
	name    string
	args    []string
	refusal string
}

func (c *call) refused() bool { return c.refusal != "" }

// check refuses the command unless ok.
func (c *call) check(ok bool, refusal string) {
	if !ok && !c.refused() {
		c.refusal = refusal
	}
}

func (c *call) checkArity(ok bool) {
	if !ok {
		c.check(false, fmt.Sprintf("ERR wrong number of arguments for '%s' command", strings.ToLower(c.name)))
	}
}

// do asks miniredis, whose error is a refusal too.
func (c *call) do(args ...string) resp.Value {
	if c.refused() {
		return resp.Nil
	}
	reply := c.m.do(args...)
	c.check(!reply.IsError(), reply.Str)
	return reply
}

// pass hands miniredis the command, with its arguments as the checks left them.
func (c *call) pass() resp.Value { return c.do(c.args...) }

// holds reports whether a key holds that type of value, and refuses any other type.
func (c *call) holds(key, kind string) bool {
	actual := c.m.redis.Type(key)
	ok := actual == kind
	c.check(ok || actual == "", errWrongType)
	return ok
}

// option returns argument i as a keyword, which it also leaves in the command.
func (c *call) option(i int) string {
	c.args[i] = command.Option(c.args[i])
	return c.args[i]
}

func (c *call) integer(i int) int64 {
	n, ok := command.Int(c.args[i])
	c.check(ok, errNotInteger)
	return n
}

// atLeast has one refusal for a small number and for no number.
func (c *call) atLeast(least int64, i int, refusal string) int {
	n, ok := command.Int(c.args[i])
	c.check(ok && n >= least, refusal)
	return c.clamp(i, max(n, least))
}

// index reads a position or a count.
func (c *call) index(i int) int { return c.clamp(i, c.integer(i)) }

// clamp puts n in the command as argument i, cut to a size that is still beyond
// any collection's end but that no sum can overflow.
func (c *call) clamp(i int, n int64) int {
	const far = 1 << 30
	n = max(-far, min(n, far))
	c.args[i] = strconv.FormatInt(n, 10)
	return int(n)
}

// multiPop reads "numkeys key… END [COUNT n]", where END is one of two words.
func (c *call) multiPop(oneEnd, otherEnd string) (keys []string, end string, count int) {
	at := 2 + c.atLeast(1, 1, "ERR numkeys should be greater than 0")
	if c.check(at < len(c.args) && (c.option(at) == oneEnd || c.option(at) == otherEnd), errSyntax); c.refused() {
		return nil, "", 0
	}
	end, count = c.option(at), 1
	if at+2 < len(c.args) && c.option(at+1) == "COUNT" {
		count = c.atLeast(1, at+2, "ERR count should be greater than 0")
		c.check(at+3 == len(c.args), errSyntax)
	} else {
		c.check(at+1 == len(c.args), errSyntax)
	}
	return c.args[2:at], end, count
}

func copyKey(c *call) resp.Value {
	for i := 3; i < len(c.args); i++ {
		c.check(c.option(i) == "REPLACE", errSyntax)
	}
	// miniredis would keep the target's old value, and revive it if the key took that type again.
	if len(c.args) > 3 && c.args[1] != c.args[2] && c.m.Exists(c.args[1]) {
		c.do("DEL", c.args[2])
	}
	return c.do(c.args[:3]...)
}

func sintercard(c *call) resp.Value {
	options := 2 + c.atLeast(1, 1, "ERR numkeys should be greater than 0")
	c.check(options <= len(c.args), "ERR Number of keys can't be greater than number of args")
	limit := c.limitOption(options)
	if c.refused() {
		return resp.Nil
	}
	return capped(len(c.do(append([]string{"SINTER"}, c.args[2:options]...)...).Elems), limit)
}

// limitOption reads the options of SINTERCARD and ZINTERCARD, from argument i on.
func (c *call) limitOption(i int) (limit int) {
	for ; i < len(c.args); i += 2 {
		if c.check(i+1 < len(c.args) && c.option(i) == "LIMIT", errSyntax); !c.refused() {
			limit = c.atLeast(0, i+1, "ERR LIMIT can't be negative")
		}
	}
	return limit
}

func capped(n, limit int) resp.Value {
	if limit > 0 {
		n = min(n, limit)
	}
	return resp.Int(n)
}
