package sandbox

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var (
	errSyntax  = resp.Error("ERR syntax error")
	errInteger = resp.Error("ERR value is not an integer or out of range")
)

// A handler answers a command. Only a command that controls its connection is given c.
type handler func(s *Sandbox, c *Conn, r request) resp.Value

// handlers has the commands that the sandbox answers itself, or must adapt so that
// every backend answers alike. The rest go to the store as they are.
var handlers = map[string]handler{}

// The table is filled here because EXEC and EVAL refer back to it.
func init() {
	for names, h := range map[string]handler{
		// cmd_strings.go
		"SET":          onDatabase(set),
		"SETEX PSETEX": onDatabase(setex),
		"GETEX":        onDatabase(getex),
		"DELEX":        onDatabase(delex),

		// cmd_keys.go
		"COPY":             onDatabase(copyKey),
		"RENAME RENAMENX":  onDatabase(rename),
		"DBSIZE":           onDatabase(dbsize),
		"FLUSHALL FLUSHDB": onDatabase(flush),
		"KEYS":             onDatabase(listKeys),
		"MEMORY":           memoryUsage,
		"OBJECT":           onDatabase(objectEncoding),

		// cmd_expire.go
		"EXPIRE EXPIREAT PEXPIRE PEXPIREAT": onDatabase(expire),
		"TTL PTTL EXPIRETIME PEXPIRETIME":   onDatabase(ttl),
		"PERSIST":                           onDatabase(persist),

		// cmd_blocking.go
		"BLPOP BRPOP BZPOPMIN BZPOPMAX": onDatabase(popFirst),
		"BLMOVE BRPOPLPUSH":             onDatabase(move),
		"BLMPOP BZMPOP":                 onDatabase(popMany),

		// cmd_unordered.go
		"HGETALL HKEYS HVALS":          onDatabase(readHash),
		"SMEMBERS SDIFF SINTER SUNION": onDatabase(readSets),

		// cmd_scan.go
		"SCAN":              onDatabase(scanKeys),
		"HSCAN SSCAN ZSCAN": onDatabase(scanMembers),

		// cmd_random.go
		"RANDOMKEY":                          onDatabase(randomKey),
		"SPOP":                               onDatabase(popRandom),
		"HRANDFIELD SRANDMEMBER ZRANDMEMBER": onDatabase(randomMembers),

		// cmd_pubsub.go
		"PUBLISH":                               onBroker(publish),
		"SPUBLISH":                              onBroker(spublish),
		"PUBSUB":                                onBroker(pubsub),
		"SUBSCRIBE PSUBSCRIBE SSUBSCRIBE":       onConn(subscribe),
		"UNSUBSCRIBE PUNSUBSCRIBE SUNSUBSCRIBE": onConn(unsubscribe),

		// cmd_multi.go
		"MULTI":   onConn(multi),
		"EXEC":    onConn(exec),
		"DISCARD": onConn(discard),
		"WATCH":   onConn(watch),
		"UNWATCH": onConn(unwatch),

		// cmd_eval.go
		"EVAL EVALSHA EVAL_RO EVALSHA_RO": onConn(eval),
		"SCRIPT":                          onConn(manageScripts),

		// cmd_connection.go
		"HELLO":  onConn(hello),
		"AUTH":   onConn(auth),
		"SELECT": onConn(selectDB),
		"PING":   onConn(ping),
		"ECHO":   onConn(echo),
		"RESET":  onConn(reset),
		"QUIT":   onConn(quit),

		// cmd_client.go
		"CLIENT": onConn(client),

		// cmd_config.go
		"CONFIG": configGet,

		// cmd_persistence.go
		"SAVE":         save,
		"BGSAVE":       saveInBackground,
		"LASTSAVE":     lastSave,
		"WAIT WAITAOF": waitForAcks,
		"ROLE":         role,

		// cmd_server.go
		"COMMAND": describeCommands,
		"INFO":    info,
		"TIME":    serverTime,
	} {
		for name := range strings.FieldsSeq(names) {
			handlers[name] = h
		}
	}
}

func handlerOf(spec *command.Spec) handler {
	if spec.Sub == "HELP" {
		return help
	}
	if h := handlers[spec.Name]; h != nil {
		return h
	}
	return sendToStore
}

func help(_ *Sandbox, _ *Conn, r request) resp.Value { return command.Help(r.spec.Name) }

func sendToStore(s *Sandbox, _ *Conn, r request) resp.Value {
	if r.spec.Is(command.Write) {
		return s.db.apply(r)
	}
	return s.store.call(r.args...)
}

// onDatabase, onBroker and onConn give a function the one part of the sandbox that it works on.

func onDatabase(f func(*database, request) resp.Value) handler {
	return func(s *Sandbox, _ *Conn, r request) resp.Value { return f(&s.db, r) }
}

func onBroker(f func(*broker, request) resp.Value) handler {
	return func(s *Sandbox, _ *Conn, r request) resp.Value { return f(&s.broker, r) }
}

func onConn(f func(*Conn, request) resp.Value) handler {
	return func(_ *Sandbox, c *Conn, r request) resp.Value { return f(c, r) }
}

func misusedSubcommand(args []string) resp.Value {
	return resp.Errorf("ERR unknown subcommand or wrong number of arguments for '%s'. Try %s HELP.", args[1], args[0])
}
