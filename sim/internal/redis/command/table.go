package command

import "strings"

var (
	first    = at(1)
	second   = at(2)
	firstTwo = at(1, 2)
	all      = every(1, 0)
)

const (
	read     Flags = 0
	add            = Write | Grows
	remove         = Write | Removes
	replace        = Write | Grows | Removes | Overwrites
	store          = replace | FirstKey
	local          = Control | NoScript
	greeting       = Control | Handshake
)

// table lists what is offered, with the arities of Redis 8.8. The sandbox
// answers the commands of the last two groups itself, from those of the others.
var table = []struct {
	names string // separated by spaces; "A|B" is subcommand B of A
	arity int
	flags Flags
	keys  *locator
}{
	// Streams
	{"XACK", -4, Write | Counts, first},
	{"XACKDEL", -6, Write, first},
	{"XADD", -5, add, first},
	{"XAUTOCLAIM XCLAIM", -6, Write, first},
	{"XCFGSET", -2, Write, first},
	{"XDEL", -3, Write | Counts, first},
	{"XDELEX", -5, Write, first},
	{"XGROUP XINFO", -2, read, nil},
	{"XGROUP|CREATE", -5, add, second},
	{"XGROUP|CREATECONSUMER", 5, add | Counts, second},
	{"XGROUP|DELCONSUMER", 5, Write, second},
	{"XGROUP|DESTROY", 4, Write | Counts, second},
	{"XGROUP|SETID", -5, Write, second},
	{"XGROUP|HELP XINFO|HELP", 2, read, nil},
	{"XINFO|CONSUMERS", 4, read, second},
	{"XINFO|GROUPS", 3, read, second},
	{"XINFO|STREAM", -3, read, second},
	{"XLEN", 2, read, first},
	{"XNACK", -7, Write | Counts, first},
	{"XPENDING", -3, read, first},
	{"XRANGE XREVRANGE", -4, read, first},
	{"XREAD", -4, Blocks, streamKeys},
	{"XREADGROUP", -7, Write | Blocks, streamKeys},
	{"XSETID", -3, Write, first},
	{"XTRIM", -4, Write | Counts, first},

	// Lists
	{"LINDEX", 3, read, first},
	{"LINSERT", 5, add | Counts, first},
	{"LLEN", 2, read, first},
	{"LMOVE", 5, remove, firstTwo},
	{"LMPOP", -4, remove, counted(1)},
	{"LPOP RPOP", -2, remove, first},
	{"LPOS", -3, read, first},
	{"LPUSH RPUSH LPUSHX RPUSHX", -3, add | Counts, first},
	{"LRANGE", 4, read, first},
	{"LREM", 4, remove | Counts, first},
	{"LSET", 4, add, first},
	{"LTRIM", 4, remove, first},
	{"RPOPLPUSH", 3, remove, firstTwo},

	// Strings. The sandbox applies the options of SET, so a backend gets none.
	{"APPEND INCRBY DECRBY INCRBYFLOAT", 3, add, first},
	{"GET STRLEN", 2, read, first},
	{"GETDEL", 2, remove, first},
	{"GETRANGE", 4, read, first},
	{"GETSET", 3, replace, first},
	{"INCR DECR", 2, add, first},
	{"MGET", -2, read, all},
	{"MSET", -3, replace, every(2, 0)},
	{"MSETNX", -3, add | Counts, every(2, 0)},
	{"SET", -3, replace, first},
	{"SETNX", 3, add | Counts, first},
	{"SETRANGE", 4, add, first},

	// Hashes
	{"HDEL", -3, remove | Counts, first},
	{"HEXISTS HGET HSTRLEN", 3, read, first},
	{"HGETALL HKEYS HLEN HVALS", 2, read, first},
	{"HINCRBY HINCRBYFLOAT", 4, add, first},
	{"HMGET", -3, read, first},
	{"HMSET HSET", -4, add, first},
	{"HSETNX", 4, add | Counts, first},

	// Sets
	{"SADD", -3, add | Counts, first},
	{"SCARD SMEMBERS", 2, read, first},
	{"SDIFF SINTER SUNION", -2, read, all},
	{"SDIFFSTORE SINTERSTORE SUNIONSTORE", -3, store, all},
	{"SINTERCARD", -3, read, counted(1)},
	{"SISMEMBER", 3, read, first},
	{"SMISMEMBER", -3, read, first},
	{"SMOVE", 4, remove | Counts, firstTwo},
	{"SREM", -3, remove | Counts, first},

	// Sorted sets
	{"ZADD", -4, add, first},
	{"ZCARD", 2, read, first},
	{"ZCOUNT ZLEXCOUNT", 4, read, first},
	{"ZDIFF ZINTER ZINTERCARD ZUNION", -3, read, counted(1)},
	{"ZDIFFSTORE ZINTERSTORE ZUNIONSTORE", -4, store, counted(2, 1)},
	{"ZINCRBY", 4, add, first},
	{"ZMPOP", -4, remove, counted(1)},
	{"ZMSCORE ZRANK ZREVRANK", -3, read, first},
	{"ZPOPMAX ZPOPMIN", -2, remove, first},
	{"ZRANGE ZRANGEBYLEX ZRANGEBYSCORE ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE", -4, read, first},
	{"ZRANGESTORE", -5, store, firstTwo},
	{"ZREM", -3, remove | Counts, first},
	{"ZREMRANGEBYLEX ZREMRANGEBYRANK ZREMRANGEBYSCORE", 4, remove | Counts, first},
	{"ZSCORE", 3, read, first},

	// Keys. COPY reaches a backend without its DB option.
	{"COPY", -3, replace | Counts, firstTwo},
	{"DEL UNLINK", -2, remove | Counts, all},
	{"EXISTS TOUCH", -2, read, all},
	{"RENAME", 3, remove, firstTwo},
	{"RENAMENX", 3, remove | Counts, firstTwo},
	{"TYPE", 2, read, first},

	// Never sent to a backend: blocking pops, expiry, chance, the whole keyspace and Pub/Sub.
	{"BLMOVE", 6, remove | Blocks, firstTwo},
	{"BLMPOP BZMPOP", -5, remove | Blocks, counted(2)},
	{"BLPOP BRPOP BZPOPMAX BZPOPMIN", -3, remove | Blocks, every(1, 1)},
	{"BRPOPLPUSH", 4, remove | Blocks, firstTwo},
	{"EXPIRE EXPIREAT PEXPIRE PEXPIREAT", -3, remove, first},
	{"EXPIRETIME PEXPIRETIME PTTL TTL", 2, read, first},
	{"GETEX", -2, remove, first},
	{"PERSIST", 2, Write, first},
	{"PSETEX SETEX", 4, replace, first},
	{"HRANDFIELD SRANDMEMBER ZRANDMEMBER", -2, read, first},
	{"SPOP", -2, remove, first},
	{"DBSIZE RANDOMKEY", 1, read, nil},
	{"FLUSHALL FLUSHDB", -1, remove, nil},
	{"KEYS", 2, read, nil},
	{"SCAN", -2, read, nil},
	{"HSCAN SSCAN ZSCAN", -3, read, first},
	{"DELEX", -2, remove | Counts, first},
	{"MEMORY OBJECT", -2, read, nil},
	{"OBJECT|ENCODING", 3, read, second},
	{"MEMORY|USAGE", -3, read, second},
	{"MEMORY|HELP OBJECT|HELP", 2, read, nil},
	{"PUBLISH SPUBLISH", 3, Write, nil},
	{"PSUBSCRIBE SSUBSCRIBE SUBSCRIBE", -2, local, nil},
	{"PUNSUBSCRIBE SUNSUBSCRIBE UNSUBSCRIBE", -1, local, nil},
	{"PUBSUB PUBSUB|CHANNELS PUBSUB|NUMSUB PUBSUB|SHARDCHANNELS PUBSUB|SHARDNUMSUB", -2, Control, nil},
	{"PUBSUB|HELP PUBSUB|NUMPAT", 2, Control, nil},

	// Nor are transactions, scripts and connections. A script's own commands say what it does to data.
	{"DISCARD EXEC MULTI UNWATCH RESET ROLE", 1, local, nil},
	{"WATCH", -2, local, all},
	{"EVAL EVALSHA EVAL_RO EVALSHA_RO", -3, local, counted(2)},
	{"SCRIPT SCRIPT|FLUSH", -2, local, nil},
	{"SCRIPT|EXISTS", -3, local, nil},
	{"SCRIPT|KILL", 2, local, nil},
	{"SCRIPT|LOAD", 3, local, nil},
	{"SCRIPT|HELP CLIENT|HELP CONFIG|HELP ECHO", 2, Control, nil},
	{"TIME", 1, Control, nil},
	{"WAIT", 3, Blocks, nil},
	{"WAITAOF", 4, Blocks, nil},
	{"SAVE", 1, local, nil},
	{"BGSAVE", -1, local, nil},
	{"LASTSAVE", 1, Control, nil},
	{"CLIENT|LIST CONFIG", -2, local, nil},
	{"CLIENT|UNBLOCK CONFIG|GET", -3, local, nil},
	{"HELLO QUIT", -1, greeting | NoScript, nil},
	{"AUTH CLIENT", -2, greeting | NoScript, nil},
	{"CLIENT|GETNAME CLIENT|ID CLIENT|INFO", 2, greeting | NoScript, nil},
	{"CLIENT|NO-EVICT CLIENT|NO-TOUCH CLIENT|SETNAME", 3, greeting | NoScript, nil},
	{"CLIENT|SETINFO", 4, greeting | NoScript, nil},
	{"COMMAND INFO PING", -1, greeting, nil},
	{"COMMAND|COUNT COMMAND|HELP SELECT", 2, greeting, nil},
	{"COMMAND|DOCS COMMAND|INFO COMMAND|LIST", -2, greeting, nil},
	{"COMMAND|GETKEYS", -3, greeting, nil},
}

var commands, subcommands = index()

func index() (map[string]*Spec, map[string]map[string]*Spec) {
	commands := map[string]*Spec{}
	subcommands := map[string]map[string]*Spec{}
	for _, row := range table {
		for full := range strings.FieldsSeq(row.names) {
			name, sub, _ := strings.Cut(full, "|")
			spec := &Spec{Name: name, Sub: sub, arity: row.arity, flags: row.flags, keys: row.keys}
			switch {
			case sub == "":
				commands[name] = spec
			case subcommands[name] == nil:
				subcommands[name] = map[string]*Spec{sub: spec}
			default:
				subcommands[name][sub] = spec
			}
		}
	}
	return commands, subcommands
}
