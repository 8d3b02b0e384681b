package sandbox_test

// Templates for what a store answers. <key> is one of three keys, of any type.

var streamReads = []string{
	"XLEN <key>",
	"XRANGE <key> -|<id>|(<id> +|<id>|(<id> [ COUNT <index> ]",
	"XREVRANGE <key> +|<id>|(<id> -|<id>|(<id> [ COUNT <n> ]",
	"XREAD [ COUNT <index> ] [ BLOCK <n> ] STREAMS <key> <id>|$|+",
	"XREAD [ COUNT <n> ] STREAMS <key> <key> <id>|$|+ <id>|$|+",
	"XPENDING <key> <group>",
	"XPENDING <key> <group> [ IDLE 0|1|5000 ] -|<id>|(<id> +|<id>|(<id> <n>|100 [ <consumer> ]",
	"XINFO STREAM <key>",
	"XINFO STREAM <key> FULL [ COUNT <index> ]",
	"XINFO GROUPS <key>",
	"XINFO CONSUMERS <key> <group>",
}

var groupWork = []string{
	"XREADGROUP GROUP <group> <consumer> [ COUNT <n> ] [ BLOCK <n> ] STREAMS <key> >",
	"XREADGROUP GROUP <group> <consumer> COUNT 1|2 STREAMS a >",
	"XREADGROUP GROUP <group> <consumer> [ COUNT <n> ] [ NOACK ] [ CLAIM 0|1|5000 ] STREAMS <key> >|>|0|<id>",
	"XREADGROUP GROUP <group> <consumer> [ COUNT <n> ] [ CLAIM 0|5000 ] STREAMS <key> <key> >|<id> >|<id>",
	"XACK <key> <group> <id> [ <id> <id> ]",
	"XCLAIM <key> <group> <consumer> 0|0|1|5000 <id> [ <id> <id> ] [ IDLE 0|9000|20000 ] [ JUSTID ] [ FORCE ]",
	"XCLAIM <key> <group> <consumer> 0|5000 <id> [ TIME <n>|99999999999999 ] [ RETRYCOUNT <index> ] [ FORCE ] [ LASTID <id> ]",
	"XAUTOCLAIM <key> <group> <consumer> 0|1|5000 0|-|<id>|(<id> [ COUNT <n> ] [ JUSTID ]",
	"XNACK <key> <group> SILENT|FAIL|FATAL IDS 2 <id> <id> [ RETRYCOUNT <n> ] [ FORCE ]",
	"XACKDEL <key> <group> [ KEEPREF|DELREF|ACKED ] IDS 2 <id> <id>",
	"XDELEX <key> [ KEEPREF|DELREF|ACKED ] IDS 2 <id> <id>",
	"XDEL <key> <id> [ <id> ]",
}

var streamUpkeep = []string{
	"XADD <key> [ NOMKSTREAM ] [ KEEPREF|DELREF|ACKED ] MAXLEN [ =|~ ] <n>|20 <new>|<id> f <word>",
	"XTRIM <key> MAXLEN [ =|~ ] <n>|10 [ LIMIT <n> ] [ KEEPREF|DELREF|ACKED ]",
	"XTRIM <key> MINID [ =|~ ] <id> [ KEEPREF|DELREF|ACKED ]",
	"XSETID <key> <id>|<new>|<id> [ ENTRIESADDED <n>|30 ] [ MAXDELETEDID <id> ]",
	"XGROUP CREATE <key> <group> 0|$|<id> [ MKSTREAM ] [ ENTRIESREAD <index> ]",
	"XGROUP SETID <key> <group> 0|$|<id> [ ENTRIESREAD <index> ]",
	"XGROUP CREATECONSUMER|DELCONSUMER <key> <group> <consumer>",
	"XGROUP DESTROY <key> h",
}

// Mistakes that chance seldom makes.
var streamMistakes = []string{
	"XTRIM <key> ACKED|LIMIT <n>|LIMIT [ <n> ]",
	"XADD <key> LIMIT <n> <new> f v",
	"XREAD NOACK|CLAIM|GROUP [ <n> ] [ <n> ] STREAMS <key> [ <key> ] 0",
	"XREADGROUP COUNT 1 BLOCK 9223372036854775807|0 STREAMS <key> >",
	"XNACK <key> <group> FAIL FORCE RETRYCOUNT <index>",
	"XDELEX <key> IDS 1 <id> [ ACKED ] [ IDS 1 <id> ]",
	"XADD <key> IDMP <consumer> <word> [ IDMPAUTO <consumer> ] <id> f v",
	"XGROUP CREATE|SETID <key> <group> 0|x ENTRIESREAD 1 [ MKSTREAM ] [ ENTRIESREAD 2 ]",
}

var keyWork = []string{
	"DEL|UNLINK|EXISTS|TOUCH <key> [ <key> ]",
	"TYPE <key>",
	"RENAME|RENAMENX <key> <key>",
	"COPY <key> <key> [ REPLACE ]",
}

var stringWork = []string{
	"SET <key> <word>|<index>|<float>",
	"GET|STRLEN|GETDEL|INCR|DECR <key>",
	"APPEND|GETSET|SETNX <key> <word>|<n>",
	"INCRBY|DECRBY <key> <index>|9223372036854775807",
	"INCRBYFLOAT <key> <float>",
	"GETRANGE <key> <index> <index>",
	"SETRANGE <key> <n> <word>",
	"MGET <key> <key>",
	"MSET|MSETNX <key> <word> [ <key> <word> ]",
}

var listWork = []string{
	"LPUSH|RPUSH <key> <word> [ <word> <word> ]",
	"LPUSH|RPUSH|LPUSHX|RPUSHX <key> <word> [ <word> <word> ]",
	"LPOP|RPOP <key> [ <n> ]",
	"LLEN <key>",
	"LINDEX <key> <index>",
	"LINSERT <key> BEFORE|AFTER <word> <word>",
	"LRANGE|LRANGE|LTRIM <key> <index> <index>",
	"LRANGE <key> 0 -1",
	"LREM|LSET <key> <index> <word>",
	"LPOS <key> <word> [ RANK <index> ] [ COUNT <n> ] [ MAXLEN <n> ]",
	"LMOVE <key> <key> LEFT|RIGHT LEFT|RIGHT",
	"RPOPLPUSH <key> <key>",
	"LMPOP 2 <key> <key> LEFT|RIGHT [ COUNT <n> ]",
}

var hashWork = []string{
	"HSET|HMSET <key> <word> <word>|<index>|<float> [ <word> <word> ]",
	"HSETNX <key> <word> <word>",
	"HDEL|HMGET <key> <word> [ <word> ]",
	"HGET|HEXISTS|HSTRLEN <key> <word>",
	"HGETALL|HKEYS|HVALS|HLEN <key>",
	"HINCRBY <key> <word> <index>|9223372036854775807",
	"HINCRBYFLOAT <key> <word> <float>",
}

var setWork = []string{
	"SADD <key> <word> [ <word> <word> ]",
	"SREM|SMISMEMBER <key> <word> [ <word> ]",
	"SCARD|SMEMBERS <key>",
	"SISMEMBER <key> <word>",
	"SMOVE <key> <key> <word>",
	"SDIFF|SINTER|SUNION <key> [ <key> ]",
	"SDIFFSTORE|SINTERSTORE|SUNIONSTORE <key> <key> [ <key> ]",
	"SINTERCARD 2 <key> <key> [ LIMIT <n> ]",
}

var sortedSetWork = []string{
	"ZADD <key> <float> <word> [ <float> <word> ] [ <float> <word> ]",
	"ZADD <key> [ NX|XX ] [ GT|LT ] [ CH ] [ INCR ] <float> <word> [ <float> <word> ]",
	"ZINCRBY <key> <float> <word>",
	"ZCARD <key>",
	"ZSCORE <key> <word>",
	"ZREM|ZMSCORE <key> <word> [ <word> ]",
	"ZRANK|ZREVRANK <key> <word> [ WITHSCORE ]",
	"ZCOUNT|ZREMRANGEBYSCORE <key> <score> <score>",
	"ZREMRANGEBYRANK <key> <index> <index>",
	"ZPOPMIN|ZPOPMAX <key> [ <n> ]",
	"ZMPOP 2 <key> <key> MIN|MAX [ COUNT <n> ]",
	"ZRANGE <key> <index> <index> [ REV ] [ WITHSCORES ]",
	"ZRANGE <key> 0 -1 WITHSCORES",
	"ZRANGE <key> <score> <score> BYSCORE [ REV ] [ LIMIT <index> <index> ] [ WITHSCORES ]",
	"ZRANGESTORE <key> <key> <index> <index> [ REV ]",
	"ZRANGESTORE <key> <key> <score> <score> BYSCORE [ REV ] [ LIMIT <index> <index> ] [ ||WITHSCORES ]",
	"ZREVRANGE <key> <index> <index> [ WITHSCORES ]",
	"ZRANGEBYSCORE|ZREVRANGEBYSCORE <key> <score> <score> [ WITHSCORES ] [ LIMIT <index> <index> ]",
	"ZUNION|ZINTER 2 <key> <key> [ WEIGHTS <float> <float> ] [ AGGREGATE SUM|MIN|MAX|COUNT ] [ WITHSCORES ]",
	"ZUNIONSTORE|ZINTERSTORE <key> 2 <key> <key> [ WEIGHTS <float> <float> ] [ AGGREGATE SUM|MIN|MAX|COUNT ]",
	"ZDIFF 2 <key> <key> [ WITHSCORES ]",
	"ZDIFFSTORE <key> 2 <key> <key>",
	"ZINTERCARD 2 <key> <key> [ LIMIT <n> ]",
}

// Ranges of names are defined only among members of equal score.
var lexicalWork = []string{
	"ZADD <key> 0 <word> 0 <word>",
	"ZLEXCOUNT|ZREMRANGEBYLEX <key> <lex> <lex>",
	"ZRANGEBYLEX|ZREVRANGEBYLEX <key> <lex> <lex> [ LIMIT <index> <index> ]",
	"ZRANGESTORE <key> <key> <lex> <lex> BYLEX [ REV ] [ LIMIT <index> <index> ]",
	"ZRANGE <key> <lex> <lex> BYLEX [ REV ] [ LIMIT <index> <index> ]",
}
