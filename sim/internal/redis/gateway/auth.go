package gateway

import (
	"crypto/subtle"
	"errors"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var (
	errNoAuth    = resp.Error("NOAUTH Authentication required.")
	errWrongPass = resp.Error("WRONGPASS invalid username-password pair or user is disabled.")
	errHelloAuth = resp.Error("NOAUTH HELLO must be called with the client already authenticated, otherwise the " +
		"HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP " +
		"protocol version at the same time")
	errAuthInMulti = resp.Error("ERR Command not allowed inside a transaction")
)

// anonymousReply answers a command sent before authentication. As in Redis, a
// mistake in its name or arity comes first.
func anonymousReply(args []string) resp.Value {
	_, refusal := command.Lookup(args)
	mistaken := strings.HasPrefix(refusal.Str, "ERR unknown ") || strings.HasPrefix(refusal.Str, "ERR wrong number")
	if !mistaken {
		refusal = errNoAuth
	}
	if command.Upper(args[0]) == "EXEC" {
		return resp.Error("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(refusal.Str, "ERR "))
	}
	return refusal
}

func (c *conn) auth(args []string) error {
	switch refusal := c.checkMayAuth("auth"); {
	case len(args) < 2:
		return c.reject(resp.Error("ERR wrong number of arguments for 'auth' command"))
	case refusal.IsError():
		return c.reject(refusal)
	case len(args) > 3:
		c.send(resp.Error("ERR syntax error"))
	default:
		c.send(c.logIn(args[len(args)-1]))
	}
	return nil
}

// hello checks the whole command before it tries the password, and passes on the
// rest. The sandbox, whose trace anyone may be shown, never sees the password.
func (c *conn) hello(args []string) error {
	rest, passwords, refusal := parseHello(args)
	if refusal.IsError() || len(passwords) > 0 {
		if refusal := c.checkMayAuth("hello"); refusal.IsError() {
			return c.reject(refusal)
		}
	}
	if !refusal.IsError() && len(passwords) > 0 {
		refusal = c.logIn(passwords[len(passwords)-1])
	}
	switch {
	case refusal.IsError():
		c.send(refusal)
	case c.login == nil:
		c.send(errHelloAuth)
	default:
		return c.login.do(request{name: "HELLO", resp3: shape("HELLO", rest)}, rest)
	}
	return nil
}

func parseHello(args []string) (rest, passwords []string, refusal resp.Value) {
	if len(args) == 1 {
		return args, nil, resp.Nil
	}
	switch number([]byte(args[1])) {
	case 2, 3:
	case notANumber:
		return nil, nil, resp.Error("ERR Protocol version is not an integer or out of range")
	default:
		return nil, nil, resp.Error("NOPROTO unsupported protocol version")
	}
	rest = []string{args[0], args[1]}
	for options := args[2:]; len(options) > 0; {
		switch name := command.Option(options[0]); {
		case name == "AUTH" && len(options) >= 3:
			passwords, options = append(passwords, options[2]), options[3:]
		case name == "SETNAME" && len(options) >= 2:
			if strings.ContainsFunc(options[1], func(r rune) bool { return r < '!' || r > '~' }) {
				return nil, nil, resp.Error("ERR Client names cannot contain spaces, newlines or special characters.")
			}
			rest, options = append(rest, options[:2]...), options[2:]
		default:
			return nil, nil, resp.Errorf("ERR Syntax error in HELLO option '%s'", command.Quotable(options[0]))
		}
	}
	return rest, passwords, resp.Nil
}

// checkMayAuth returns an error if the connection is in no state to authenticate.
func (c *conn) checkMayAuth(name string) resp.Value {
	if c.login == nil {
		return resp.Nil
	}
	switch p := c.login.state(); {
	case p.onlyListens():
		return resp.Errorf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / "+
			"(P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context", name)
	case p.multi:
		return errAuthInMulti
	}
	return resp.Nil
}

// logIn tries a password. Inside a sandbox only that sandbox's is right, so
// moving to another takes a RESET, which leaves nothing of the first behind.
func (c *conn) logIn(password string) resp.Value {
	if c.login != nil {
		if subtle.ConstantTimeCompare([]byte(password), []byte(c.login.password)) == 0 {
			return errWrongPass
		}
		return resp.OK
	}
	c.login = &login{conn: c, password: password}
	client, err := c.server.open(password, c.login)
	if err == nil {
		c.login.client = client
		c.login.unrestrict()
		if owned, ok := client.(Owned); ok {
			c.chargeTo(owned.Context())
		}
		return resp.OK
	}
	c.logOut()
	if errors.Is(err, ErrDown) {
		c.socket.Close()
	}
	if errors.Is(err, ErrWrongPassword) {
		return errWrongPass
	}
	return resp.Error("ERR " + err.Error())
}

// logOut takes the connection out of its sandbox, if it is in one.
func (c *conn) logOut() {
	if l := c.login; l != nil {
		c.login = nil
		l.end()
	}
}

// restrict applies the limits on a connection that has not authenticated.
func (c *conn) restrict() {
	c.in.anonymous = true
	c.chargeTo(c.ctx)
	c.readUntil(time.Now().Add(c.server.limits.authTimeout))
}
