package sandbox_test

// Templates for what the sandbox answers itself. <s>, <l>, <z>, <k>, <e> and <h> are
// keys that mostly hold a stream, a list, a sorted set, a string, a set and a hash.

var transactionWork = []string{
	"MULTI",
	"EXEC",
	"EXEC",
	"EXEC|DISCARD|UNWATCH|RESET",
	"WATCH <any> <any> |<any>",
	"PING|ECHO |hello",
	"XADDD|XGROUP|XINFO|PUBSUB |nothing",
}

var pubsubWork = []string{
	"SUBSCRIBE <ch> |<ch>",
	"PSUBSCRIBE <pat> |<pat>",
	"UNSUBSCRIBE <ch> |<ch>",
	"PUNSUBSCRIBE <pat>",
	"RESET",
	"PUBLISH <ch> <v>",
	"PUBLISH <ch> <v>",
	"PUBSUB NUMSUB|SHARDNUMSUB <ch> <ch>",
	"SSUBSCRIBE|SUNSUBSCRIBE <ch> |<ch>",
	"SPUBLISH <ch> <v>",
	"PUBSUB CHANNELS|SHARDCHANNELS news.?|other",
}

var expiryWork = []string{
	"SET <k> <v> ||NX|XX|IFEQ,<v>|IFNE,<v> |GET ||EX,<ttl>|PX,<pttl>|EXAT,<at>|PXAT,<at-ms>|KEEPTTL",
	"SET <k> <v> NX|XX|KEEPTTL|EX,<ttl> NX|XX|KEEPTTL|PERSIST|PXAT,<at-ms>",
	"SETEX <k> <ttl> <v>",
	"PSETEX <k> <pttl> <v>",
	"GETEX <k> |PERSIST|EX,<ttl>|PX,<pttl>|EXAT,<at>|PXAT,<at-ms>|KEEPTTL",
	"EXPIRE <any> <ttl> ||NX|XX|GT|LT ||||XX|LT",
	"PEXPIRE <any> <pttl> ||NX|XX|GT|LT",
	"EXPIREAT <any> <at> ||NX|XX|GT|LT",
	"PEXPIREAT <any> <at-ms> ||NX|XX|GT|LT",
	"TTL|PTTL|EXPIRETIME|PEXPIRETIME <any>",
	"TTL|PTTL|EXPIRETIME|PEXPIRETIME <any>",
	"PERSIST|TYPE|GET|GETDEL|INCR <any>",
	"GETSET|APPEND|SETNX <k> <v>",
	"MSET|MSETNX <k> <v> <k> <v>",
	"RENAME|RENAMENX|COPY <any> <any>",
	"COPY <any> <any> REPLACE",
	"DEL|UNLINK|EXISTS <any> |<any>",
	"DELEX <any> |IFEQ,<v>|IFNE,<v>|NX,<v>",
	"SET <k> <v> IFEQ,<v>|IFNE,<v>|NX|XX IFEQ,<v>|IFNE,<v>|NX|XX [ GET ]",
}

var collectionWork = []string{
	"LPUSH|RPUSH|RPUSH|RPUSHX <l> <v> |<v>",
	"LPOP|RPOP <l> ||0|2",
	"LREM <l> 0 <v>",
	"LTRIM|LRANGE <l> 0|1 -1",
	"LMOVE <l> <l> <side> <side>",
	"LMPOP 2 <l> <l> <side>",
	"BLPOP|BRPOP <l> |<l> <wait>",
	"BLMOVE <l> <l> <side> <side> <wait>",
	"BRPOPLPUSH <l> <l> <wait>",
	"BLMPOP <wait> 2 <l> <l> <side> |COUNT,2",
	"ZADD <z> ||NX|GT|CH 1|2|3 <v>",
	"ZINCRBY <z> 0|1 <v>",
	"ZREM <z> <v>",
	"ZUNIONSTORE|ZINTERSTORE <z> 2 <z> <z>",
	"BZPOPMIN|BZPOPMAX <z> |<z> <wait>",
	"BZMPOP <wait> 1 <z> MIN|MAX |COUNT,2",
	"SADD|SADD|SREM <e> <v>",
	"SMOVE <e> <e> <v>",
	"SUNIONSTORE|SINTERSTORE|SDIFFSTORE <e> <e> <e>",
	"HSET|HSETNX <h> <v> <v>",
	"HDEL <h> <v>",
}

// Its IDs are explicit, so it does not depend on how much real time passes.
var wakingWork = []string{
	"XADD <s> <next-id> f <v>",
	"XADD <s> <next-id> f <v>",
	"XGROUP CREATE <s> <group> 0|$ MKSTREAM",
	"XGROUP SETID,<s>,<group>,0|DELCONSUMER,<s>,<group>,<consumer>|DESTROY,<s>,<group>",
	"XREADGROUP GROUP <group> <consumer> |COUNT,1 |BLOCK,0|BLOCK,0 STREAMS <s>,>|<s>,>|<s>,0|s,t,>,>",
	"XREAD |COUNT,1 |BLOCK,0|BLOCK,0 STREAMS <s>,$|<s>,+|<s>,<id>|s,t,$,$",
	"XACK,<s>,<group>,<id>|XDEL,<s>,<id>|XTRIM,<s>,MAXLEN,1|XSETID,<s>,<next-id>|XCFGSET,<s>,IDMP-MAXSIZE,50",
	"XCLAIM,<s>,<group>,<consumer>,0,<id>|XAUTOCLAIM,<s>,<group>,<consumer>,0,0|XNACK,<s>,<group>,FAIL,IDS,1,<id>",
	"XACKDEL,<s>,<group>,<policy>,IDS,1,<id>|XDELEX,<s>,<policy>,IDS,1,<id>",
	"DEL,<s>|RENAME,<s>,<s>|COPY,<s>,<s>,REPLACE|SET,k,v|XLEN,<s>|XLEN,<s>",
}

var chanceWork = []string{
	"SRANDMEMBER,<e>|HRANDFIELD,<h>|ZRANDMEMBER,<z> |0|2|-2|9 ||WITHVALUES|WITHSCORES",
	"SPOP <e> 0|9",
	"SSCAN,<e>|HSCAN,<h>|ZSCAN,<z> 0 |MATCH,[ab] |COUNT,100 |||NOVALUES|TYPE,set",
}

var clockedStreamWork = []string{
	"XADD <s> |||NOMKSTREAM|MAXLEN,6|MAXLEN,~,3,LIMIT,5|MAXLEN,=,4|MAXLEN,=,4,<policy> * f <v>",
	"XADD <s> * f <v>",
	"XADD <s> *|*|*|<id> f <v>",
	"XGROUP CREATE <s> <group> 0|$ MKSTREAM",
	"XGROUP SETID,<s>,<group>,0|CREATECONSUMER,<s>,<group>,<consumer>|CREATECONSUMER,<s>,<group>,<consumer>|DELCONSUMER,<s>,<group>,<consumer>|DESTROY,<s>,h",
	"XREADGROUP GROUP <group> <consumer> |COUNT,1|COUNT,2 |||BLOCK,<idle> ||||NOACK STREAMS <s>,>|<s>,>|<s>,0|s,t,>,>|s,t,0,>",
	"XREADGROUP GROUP <group> <consumer> |COUNT,1|COUNT,2 ||BLOCK,<idle> ||||NOACK CLAIM <idle> STREAMS <s>,>|<s>,>|<s>,0|s,t,>,>",
	"XREAD |COUNT,2 |BLOCK,<idle> STREAMS <s>,$|<s>,+|<s>,<id>|s,t,$,0",
	"XCLAIM <s> <group> <consumer> <idle> <id> |<id> ||IDLE,<idle>|TIME,<at-ms> ||JUSTID |||FORCE ||||RETRYCOUNT,5",
	"XAUTOCLAIM <s> <group> <consumer> <idle> 0|-|<id> |COUNT,1|COUNT,2 ||JUSTID",
	"XPENDING <s> <group> |IDLE,<idle> -|<id> + 2|10 ||<consumer>",
	"XPENDING <s> <group> |-,+,100",
	"XINFO CONSUMERS,<s>,<group>|GROUPS,<s>|STREAM,<s>|STREAM,<s>,FULL",
	"XACK,<s>,<group>,<id>|XDEL,<s>,<id>|XACKDEL,<s>,<group>,<policy>,IDS,1,<id>|XDELEX,<s>,<policy>,IDS,1,<id>",
	"XNACK <s> <group> SILENT|FAIL|FATAL IDS 1 <id> ||FORCE",
	"XRANGE,<s>,-,+|XLEN,<s>|XLEN,<s>|XLEN,<s>|COPY,s,t,REPLACE|RENAME,t,s|XTRIM,<s>,MAXLEN,3",
}

var unorderedWork = []string{
	"SMEMBERS|SPOP|SRANDMEMBER <e>",
	"SPOP|SRANDMEMBER <e> 2|-2",
	"SUNION|SINTER|SDIFF <e> <e>",
	"HGETALL|HKEYS|HVALS|HRANDFIELD <h>",
	"HRANDFIELD,<h>,-2,WITHVALUES|ZRANDMEMBER,<z>,2,WITHSCORES",
	"SSCAN,<e>|HSCAN,<h>|ZSCAN,<z>|SCAN 0 |MATCH,[a-k]",
	"KEYS,*|DBSIZE|RANDOMKEY|TIME|PUBSUB,CHANNELS|PUBSUB,NUMPAT|UNSUBSCRIBE|PUNSUBSCRIBE",
}

var connectionWork = []string{
	"CLIENT SETNAME <word>|<consumer>",
	"CLIENT GETNAME",
	"CLIENT SETINFO LIB-NAME|lib-ver <word>",
	"CLIENT NO-EVICT|NO-TOUCH ON|off",
	"HELLO 1|2|2|4 [ SETNAME <consumer> ]",
	"COMMAND GETKEYS GET|LMOVE|PING|BLPOP|nope <v> [ <n> <v> <v> ]",
	"CONFIG GET maxmemory-policy|MaxMemory-Policy|MAXMEMORY-P*|maxmemory-polic?|[l-n]axmemory-policy|cluster-enabled|nope [ maxmemory-polic[xy] ]",
	"WAIT 0|1 0|-1",
}

var scriptWork = []string{
	"EVAL|EVAL_RO <script> 0|1|1|2 <k> [ <l> ] <v>",
	"EVALSHA|EVALSHA_RO 0000000000000000000000000000000000000000|abc 0|1 <k>",
	"SCRIPT LOAD <script>",
}

// These keep to their declared keys, which have the test's prefix.
var scripts = []string{
	"return {KEYS, ARGV}",
	"return KEYS[1] and redis.call('INCR', KEYS[1])",
	"return KEYS[1] and redis.pcall('RPUSH', KEYS[1], unpack(ARGV))",
	"return KEYS[1] and redis.call('BLPOP', KEYS[1], 0)",
	"return KEYS[1] and redis.call('WATCH', KEYS[1])",
	"return redis.call('NOPE')",
}
