package gateway

import (
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var (
	flatMap    = mapOf(nil)
	listOfMaps = listOf(flatMap)
	scored     = tuple(plain, double)
	scoredRows = pairsOf(double)
)

// shapes has the commands whose replies take the same RESP3 types whatever
// their options. "A|B" is subcommand B of A.
var shapes = byName([]shapeRow{
	{"XREAD XREADGROUP", mapOfPairs},
	{"XINFO|STREAM", mapOf(fields{"groups": listOf(mapOf(fields{"consumers": listOfMaps}))})},
	{"XINFO|GROUPS XINFO|CONSUMERS", listOfMaps},
	{"HGETALL HELLO CONFIG|GET", flatMap},
	{"SMEMBERS SDIFF SINTER SUNION SPOP", set},
	{"ZADD ZINCRBY ZSCORE", double},
	{"ZMSCORE", listOf(double)},
	{"ZRANK ZREVRANK", scored},
	{"BZPOPMAX BZPOPMIN", tuple(plain, plain, double)},
	{"ZMPOP BZMPOP", tuple(plain, listOf(scored))},
	{"SUBSCRIBE PSUBSCRIBE SSUBSCRIBE UNSUBSCRIBE PUNSUBSCRIBE SUNSUBSCRIBE", push},
	{"INFO CLIENT|INFO CLIENT|LIST", verbatim},
	{"COMMAND COMMAND|INFO", listOf(commandInfo)},
	{"COMMAND|DOCS", commandDocs},
})

func commandInfo(b []byte, v resp.Value) []byte {
	subcommands := set
	if len(v.At(9).Elems) > 0 {
		subcommands = listOf(commandInfo)
	}
	return tuple(plain, plain, set, plain, plain, plain, set, set, set, subcommands)(b, v)
}

func commandDocs(b []byte, v resp.Value) []byte {
	return mapTo(mapOf(fields{"arguments": argumentDocs, "subcommands": commandDocs}), nil)(b, v)
}

func argumentDocs(b []byte, v resp.Value) []byte {
	return listOf(mapOf(fields{"flags": set, "arguments": argumentDocs}))(b, v)
}

type shapeRow struct {
	names  string // separated by spaces
	encode encoder
}

func byName(rows []shapeRow) map[string]encoder {
	index := map[string]encoder{}
	for _, row := range rows {
		for name := range strings.FieldsSeq(row.names) {
			index[name] = row.encode
		}
	}
	return index
}

// shape returns the RESP3 encoder for the reply to a command. name is its first
// word in upper case.
func shape(name string, args []string) encoder {
	switch name {
	case "XINFO", "CLIENT", "COMMAND", "CONFIG":
		if len(args) > 1 {
			name += "|" + command.Upper(args[1])
		}
	case "ZPOPMAX", "ZPOPMIN":
		if len(args) > 2 {
			return scoredRows
		}
		return scored
	case "HRANDFIELD":
		if len(args) > 3 {
			return pairsOf(plain)
		}
	case "ZRANDMEMBER":
		return withScores(args, 3)
	case "ZRANGE", "ZRANGEBYSCORE", "ZREVRANGE", "ZREVRANGEBYSCORE":
		return withScores(args, 4)
	case "ZDIFF", "ZINTER", "ZUNION":
		if len(args) > 1 {
			keys, _ := strconv.Atoi(args[1]) // if it is no number, the reply is an error
			return withScores(args, 2+max(0, min(keys, len(args))))
		}
	}
	if encode := shapes[name]; encode != nil {
		return encode
	}
	return plain
}

// withScores looks for WITHSCORES only from where the options start, since a key may have that name.
func withScores(args []string, options int) encoder {
	for _, arg := range args[min(options, len(args)):] {
		if strings.EqualFold(arg, "WITHSCORES") {
			return scoredRows
		}
	}
	return plain
}
