package sandbox

import (
	"math"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// identity is what a client has said about itself.
type identity struct {
	name       string
	resp3      bool
	noEvict    bool
	noTouch    bool
	library    string
	libVersion string
}

// ClientName returns the name given with CLIENT SETNAME or HELLO, or "".
func (c *Conn) ClientName() string { return c.identity.name }

func (c *Conn) protocol() int {
	if c.identity.resp3 {
		return 3
	}
	return 2
}

// hello replies in RESP2 whichever protocol is chosen: a port converts replies.
func (c *Conn) hello(args []string) resp.Value {
	id := c.identity
	if len(args) > 0 {
		version, ok := command.Int(args[0])
		if !ok {
			return resp.Error("ERR Protocol version is not an integer or out of range")
		}
		if version != 2 && version != 3 {
			return resp.Error("NOPROTO unsupported protocol version")
		}
		id.resp3 = version == 3
	}
	login := resp.OK
	for i := 1; i < len(args); i++ {
		switch option := command.Option(args[i]); {
		case option == "AUTH" && i+2 < len(args):
			login = auth(args[i+1 : i+3])
			i += 2
		case option == "SETNAME" && i+1 < len(args):
			if i++; !isPlain(args[i]) {
				return errClientName
			}
			id.name = args[i]
		default:
			return resp.Errorf("ERR Syntax error in HELLO option '%s'", command.Quotable(args[i]))
		}
	}
	if login.IsError() {
		return login
	}
	c.identity = id
	return resp.Array(
		resp.Bulk("server"), resp.Bulk("redis"),
		resp.Bulk("version"), resp.Bulk(c.sandbox.redisVersion()),
		resp.Bulk("proto"), resp.Int(c.protocol()),
		resp.Bulk("id"), resp.Int(c.id),
		resp.Bulk("mode"), resp.Bulk("standalone"),
		resp.Bulk("role"), resp.Bulk("master"),
		resp.Bulk("modules"), resp.Array())
}

// auth answers as a Redis with no password does: whoever has a Conn is already in.
func auth(args []string) resp.Value {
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

// selectDB accepts the only database that a sandbox has.
func selectDB(word string) resp.Value {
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

func (c *Conn) ping(spec *command.Spec, message []string) resp.Value {
	switch {
	case len(message) > 1:
		return spec.ArityError()
	case c.onlyListens():
		return resp.Bulks("pong", strings.Join(message, ""))
	case len(message) == 1:
		return resp.Bulk(message[0])
	default:
		return resp.Status("PONG")
	}
}

var errClientName = notPlain("Client names")

func notPlain(what string) resp.Value {
	return resp.Errorf("ERR %s cannot contain spaces, newlines or special characters.", command.Quotable(what))
}

func isPlain(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r < '!' || r > '~' })
}
