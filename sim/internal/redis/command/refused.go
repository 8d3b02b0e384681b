package command

import "strings"

// refused gives the reason for each command of Redis 8.8 that is not offered.
// "A|B" is subcommand B of A.
var refused = byName([]struct{ reason, names string }{
	{"it administers the server, which may be shared; try it on a Redis of your own",
		`ACL BGREWRITEAOF DEBUG HOTKEYS LATENCY LOLWUT MODULE SLOWLOG
		CLIENT|PAUSE CLIENT|UNPAUSE`},
	{"a sandbox's settings are fixed; CONFIG GET * shows them", "CONFIG|RESETSTAT CONFIG|REWRITE CONFIG|SET"},
	{"the server may be shared; the page's log shows every command of this sandbox", "MONITOR"},
	{"use the kill button on the page, or a kill step in a scenario", "CLIENT|KILL"},
	{"a sandbox answers every command, and does not track what clients cache",
		"CLIENT|CACHING CLIENT|GETREDIR CLIENT|REPLY CLIENT|TRACKING CLIENT|TRACKINGINFO"},
	{"use the buttons for Redis on the page, or a redis step in a scenario", "FAILOVER SHUTDOWN"},
	{"a sandbox has only the replica that its scenario gives it", "PSYNC REPLCONF REPLICAOF SLAVEOF SYNC XIDMPRECORD"},
	{"a sandbox is not a cluster", "ASKING CLUSTER READONLY READWRITE RESTORE-ASKING TRIMSLOTS"},
	{"a sandbox has one database; use RENAME or COPY", "MIGRATE MOVE SWAPDB"},
	{"a sandbox has no function libraries; use EVAL", "FCALL FCALL_RO FUNCTION"},
	{"scripts do not run in Redis's own Lua; return the value that you want to see", "SCRIPT|DEBUG"},
	{"use COMMAND GETKEYS", "COMMAND|GETKEYSANDFLAGS"},
	{"it depends on how a server stores values; try it on a Redis of your own",
		"DUMP MEMORY|DOCTOR MEMORY|MALLOC-STATS MEMORY|PURGE MEMORY|STATS OBJECT|FREQ OBJECT|IDLETIME OBJECT|REFCOUNT RESTORE"},
	{"its patterns could reach keys outside the sandbox; a sorted set keeps things in order", "SORT SORT_RO"},
	{"only whole keys expire on the virtual clock; use EXPIRE",
		"HEXPIRE HEXPIREAT HEXPIRETIME HGETEX HPERSIST HPEXPIRE HPEXPIREAT HPEXPIRETIME HPTTL HSETEX HTTL"},
	{"a sandbox has only the common commands of this data type",
		"DIGEST HGETDEL INCREX LCS MSETEX SUBSTR"},
	{"a sandbox has only streams, lists, strings, hashes, sets and sorted sets",
		`BITCOUNT BITFIELD BITFIELD_RO BITOP BITPOS GETBIT SETBIT
		PFADD PFCOUNT PFDEBUG PFMERGE PFSELFTEST
		GEOADD GEODIST GEOHASH GEOPOS GEORADIUS GEORADIUS_RO GEORADIUSBYMEMBER GEORADIUSBYMEMBER_RO
		GEOSEARCH GEOSEARCHSTORE
		ARCOUNT ARDEL ARDELRANGE ARGET ARGETRANGE ARGREP ARINFO ARINSERT ARLASTITEMS ARLEN ARMGET ARMSET
		ARNEXT AROP ARRING ARSCAN ARSEEK ARSET
		VADD VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS VRANDMEMBER VRANGE VREM VSETATTR VSIM`},
})

func byName(rows []struct{ reason, names string }) map[string]string {
	reasons := map[string]string{}
	for _, row := range rows {
		for name := range strings.FieldsSeq(row.names) {
			reasons[name] = row.reason
		}
	}
	return reasons
}
