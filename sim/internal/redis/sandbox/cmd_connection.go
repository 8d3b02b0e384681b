package sandbox

import (
	"math"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// hello replies in RESP2 whichever protocol is chosen: a port converts replies.
func hello(c *Conn, r request) resp.Value {
	args, settings := r.args[1:], c.settings
	if len(args) > 0 {
		version, ok := command.Int(args[0])
		if !ok {
			return resp.Error("ERR Protocol version is not an integer or out of range")
		}
		if version != 2 && version != 3 {
			return resp.Error("NOPROTO unsupported protocol version")
		}
		settings.resp3 = version == 3
	}
	login := resp.OK
	for i := 1; i < len(args); i++ {
		switch option := command.Option(args[i]); {
		case option == "AUTH" && i+2 < len(args):
			login = checkLogin(args[i+1 : i+3])
			i += 2
		case option == "SETNAME" && i+1 < len(args):
			i++
			if !isPlain(args[i]) {
				return errClientName
			}
			settings.name = args[i]
		default:
			return resp.Errorf("ERR Syntax error in HELLO option '%s'", command.Quotable(args[i]))
		}
	}
	if login.IsError() {
		return login
	}
	c.settings = settings
	return resp.Array(
		resp.Bulk("server"), resp.Bulk("redis"),
		resp.Bulk("version"), resp.Bulk(c.sandbox.store.redisVersion()),
		resp.Bulk("proto"), resp.Int(settings.protocol()),
		resp.Bulk("id"), resp.Int(c.id),
		resp.Bulk("mode"), resp.Bulk("standalone"),
		resp.Bulk("role"), resp.Bulk("master"),
		resp.Bulk("modules"), resp.Array())
}

func auth(_ *Conn, r request) resp.Value { return checkLogin(r.args[1:]) }

// checkLogin answers as a Redis with no password does: whoever has a Conn is already in.
func checkLogin(args []string) resp.Value {
	switch {
	case len(args) > 2:
		return errSyntax
	case len(args) == 1:
		return resp.Error("ERR AUTH <password> called without any password configured for the default user. " +
			"Are you sure your configuration is correct?")
	case args[0] != "default":
		return resp.Error("WRONGPASS invalid username-password pair or user is disabled.")
	}
	return resp.OK
}

func selectDB(_ *Conn, r request) resp.Value { return checkDB(r.args[1]) }

// checkDB accepts the only database that a sandbox has.
func checkDB(word string) resp.Value {
	switch db, ok := command.Int(word); {
	case !ok:
		return errInteger
	case db < math.MinInt32 || db > math.MaxInt32:
		return resp.Errorf("ERR value is out of range, value must between %d and %d", math.MinInt32, math.MaxInt32)
	case db != 0:
		return resp.Error("ERR DB index is out of range")
	}
	return resp.OK
}

func ping(c *Conn, r request) resp.Value {
	switch message := r.args[1:]; {
	case len(message) > 1:
		return r.spec.ArityError()
	case c.onlyListens():
		return resp.Bulks("pong", strings.Join(message, ""))
	case len(message) == 1:
		return resp.Bulk(message[0])
	default:
		return resp.Status("PONG")
	}
}

func echo(_ *Conn, r request) resp.Value { return resp.Bulk(r.args[1]) }

func reset(c *Conn, _ request) resp.Value {
	c.reset()
	return resp.Status("RESET")
}

// quit leaves a new connection for the next command, as a client that reconnects would.
func quit(c *Conn, _ request) resp.Value {
	c.disconnect()
	c.open()
	return resp.OK
}
