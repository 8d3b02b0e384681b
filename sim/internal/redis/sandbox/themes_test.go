package sandbox_test

import "slices"

// A theme is a family of commands that work on the same few keys.
type theme struct {
	name      string
	round     int      // how many commands are sent before the keys are removed
	opening   []string // sent first, in order and unspoilt
	templates []string
}

func times(n int, templates ...string) []string { return slices.Repeat(templates, n) }

var twoGroups = []string{"XGROUP CREATE a g 0 MKSTREAM", "XGROUP CREATE a h 0", "XGROUP CREATE b g $ MKSTREAM"}

// clockedThemes have one connection, and the sandbox follows the server's clock.
var clockedThemes = []theme{
	{"groups", 150, twoGroups, slices.Concat(times(6, "XADD <key> <new> f <word>"), streamReads, groupWork, groupWork, streamUpkeep, streamMistakes)},
	{"lag", 60, twoGroups, slices.Concat(times(4, "XADD a <new> f v", "XINFO GROUPS a", groupWork[1]), times(2, "XDEL a <id>"),
		streamUpkeep, []string{"XSETID a <id> ENTRIESADDED 0|9", "XGROUP SETID a <group> <id>"})},
	{"nodes", 600, slices.Concat(twoGroups, times(250, "XADD a <new> f <word>")), slices.Concat(
		times(8, "XADD <key> <new>|<new>|<new>|<far> f|f|f|<text> <word>|<text> [ g <text> ]"),
		times(2, "XINFO STREAM <key>", "XDEL <key> <id> <id> <id> <id>"),
		[]string{
			"XTRIM <key> MAXLEN ~|~|= <many> [ LIMIT <many> ] [ KEEPREF|DELREF|ACKED ]",
			"XTRIM <key> MINID ~|~|= <many> [ LIMIT <many> ] [ KEEPREF|DELREF|ACKED ]",
			"XREADGROUP GROUP <group> <consumer> COUNT <many> [ NOACK ] STREAMS <key> >",
			"XAUTOCLAIM <key> <group> <consumer> 0|5000 <many> COUNT <n> JUSTID",
			"XGROUP DELCONSUMER <key> <group> <consumer>",
			"XRANGE|XREVRANGE <key> <many> <many> COUNT 3",
			"XINFO GROUPS <key>",
		})},
	{"producers", 100, nil, slices.Concat(times(3,
		"XADD <key> [ NOMKSTREAM ] IDMP <consumer> <word> [ MAXLEN <n> ] * f <word>",
		"XADD <key> IDMPAUTO <consumer> * p|q 1|2 [ p|q 1|2 ]",
		"XINFO STREAM <key>"),
		[]string{"XCFGSET <key> [ IDMP-DURATION 100|200 ] [ IDMP-MAXSIZE <n> ]", "XADD <key> * f v", "XDEL <key> <id>", "XTRIM <key> MAXLEN 0", "COPY <key> <key> REPLACE"})},
	{"strings", 60, nil, append(times(2, stringWork...), "DEL <key>")},
	{"lists", 100, nil, append(times(2, listWork...), "EXISTS <key>", "MEMORY USAGE <key> [ SAMPLES <n> ]")},
	{"hashes", 100, nil, append(times(2, hashWork...), "EXISTS <key>")},
	{"sets", 100, nil, append(times(2, setWork...), "EXISTS <key>")},
	{"sorted sets", 100, nil, append(times(2, sortedSetWork...), "EXISTS <key>", "SADD c <word>")},
	{"lexical ranges", 30, times(3, lexicalWork[0]), lexicalWork[1:]},
	{"mixed types", 200, twoGroups[:1], slices.Concat(times(4, keyWork...), times(4, "XADD <key> <new> f v"),
		streamReads, groupWork, streamUpkeep, stringWork, listWork, hashWork, setWork, sortedSetWork)},
	{"long lists", 300, times(20, "RPUSH a <word> <n> <word> <n>"), slices.Concat(times(3, listWork[0]), listWork, keyWork[2:])},
	{"short lives", 200, nil, slices.Concat(expiryWork, expiryWork, collectionWork, chanceWork, []string{"XADD <s> * f v", "XLEN <s>"})},
	{"idle times", 300, nil, append(times(3, clockedStreamWork...), "OBJECT ENCODING s|t")},
	{"scripts", 100, nil, append(times(2, scriptWork...), "DEL <k> <l>")},
}

// mirroredThemes have several connections, and times that are past or far off.
var mirroredThemes = []theme{
	{"watched expiry", 300, nil, slices.Concat(expiryWork, transactionWork, scriptWork)},
	{"blocked pops", 300, nil, slices.Concat(collectionWork, chanceWork, transactionWork, scriptWork[:1], []string{"DEL|RENAME <any> <any>"})},
	{"blocked reads", 300, nil, append(wakingWork, "MULTI|EXEC|EXEC")},
	{"subscribers", 300, nil, slices.Concat(pubsubWork, transactionWork, []string{"GET k"})},
	{"connections", 300, nil, slices.Concat(connectionWork, transactionWork)},
}
