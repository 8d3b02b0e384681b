package embedded

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// A handler answers a command. If it refuses the request, what it returns is ignored.
type handler func(ks *keyspace, r *request) resp.Value

// handlers has the commands on which miniredis differs from Redis 8.8. Some
// only check the arguments, in Redis's order and words, and then pass the
// command on. Some work out the reply from the data that miniredis keeps,
// and those for lists and sorted sets keep the data too. They are in the files cmd_*.go.
//
// SET needs none, because the sandbox applies all of its options.
var handlers = byName(map[string]handler{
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

	"SCARD":      scard,
	"SINTERCARD": sintercard,

	"ZADD ZINCRBY":    zadd,
	"ZCARD":           zcard,
	"ZREM":            zrem,
	"ZMPOP":           zmpop,
	"ZPOPMIN ZPOPMAX": zpop,
	"ZRANGESTORE":     zrangestore,
	"ZRANK ZREVRANK":  zrank,
	"ZSCORE ZMSCORE":  zscore,

	"ZCOUNT ZLEXCOUNT": zcount,
	"ZRANGE ZREVRANGE ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREVRANGEBYLEX": zrange,
	"ZREMRANGEBYRANK ZREMRANGEBYSCORE ZREMRANGEBYLEX":                            zremrange,
	"ZUNION ZINTER ZDIFF ZINTERCARD ZUNIONSTORE ZINTERSTORE ZDIFFSTORE":          zcombine,
})

// byName gives each of the names in a row an entry of its own.
func byName(rows map[string]handler) map[string]handler {
	table := map[string]handler{}
	for names, h := range rows {
		for name := range strings.FieldsSeq(names) {
			table[name] = h
		}
	}
	return table
}

// run answers any command but a stream's, as Redis would.
func run(ks *keyspace, args []string) resp.Value {
	h := handlers[args[0]]
	if h == nil {
		return ks.mini.do(args...)
	}
	r := request{name: args[0], args: slices.Clone(args)}
	reply := h(ks, &r)
	if r.refused() {
		return resp.Error(r.refusal)
	}
	return reply
}
