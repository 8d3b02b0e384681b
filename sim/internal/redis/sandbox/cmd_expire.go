package sandbox

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func invalidExpiry(spec *command.Spec) resp.Value {
	return resp.Errorf("ERR invalid expire time in '%s' command", spec.FullName())
}

// expireConditions are the options of EXPIRE.
type expireConditions struct{ nx, xx, gt, lt bool }

func parseExpireConditions(options []string) (c expireConditions, refusal resp.Value) {
	for _, option := range options {
		switch command.Option(option) {
		case "NX":
			c.nx = true
		case "XX":
			c.xx = true
		case "GT":
			c.gt = true
		case "LT":
			c.lt = true
		default:
			return c, resp.Error("ERR Unsupported option " + command.Quotable(strings.TrimRight(option, "\r\n")))
		}
	}
	if c.nx && (c.xx || c.gt || c.lt) {
		return c, resp.Error("ERR NX and XX, GT or LT options at the same time are not compatible")
	}
	if c.gt && c.lt {
		return c, resp.Error("ERR GT and LT options at the same time are not compatible")
	}
	return c, resp.Nil
}

// permit reports whether a key may be given a new time to expire.
func (c expireConditions) permit(k *key, when int64) bool {
	if k.expires == 0 { // which is later than any time
		return !c.xx && !c.gt
	}
	switch {
	case c.nx:
		return false
	case c.gt:
		return when > k.expires
	case c.lt:
		return when < k.expires
	}
	return true
}

func expire(db *database, r request) resp.Value {
	conditions, refusal := parseExpireConditions(r.args[3:])
	if refusal.IsError() {
		return refusal
	}
	amount, ok := command.Int(r.args[2])
	if !ok {
		return errInteger
	}
	name := r.spec.Name
	when, ok := db.clock.absolute(amount, timeFormat{seconds: name[0] != 'P', relative: !strings.HasSuffix(name, "AT")})
	if !ok {
		return invalidExpiry(r.spec)
	}
	k := db.keys.get(r.args[1])
	if k == nil || !conditions.permit(k, when) {
		return resp.Int(0)
	}
	db.expireAt(k, when)
	return resp.Int(1)
}

func ttl(db *database, r request) resp.Value {
	k := db.keys.get(r.args[1])
	if k == nil {
		return resp.Int(-2)
	}
	if k.expires == 0 {
		return resp.Int(-1)
	}
	ms := k.expires
	if strings.HasSuffix(r.spec.Name, "TTL") {
		ms -= db.clock.now
	}
	if r.spec.Name[0] == 'P' {
		return resp.Int(ms)
	}
	return resp.Int(ms/1000 + ms%1000/500) // to the nearest second, with no overflow
}

func persist(db *database, r request) resp.Value {
	if db.removeExpiry(r.args[1]) {
		return resp.Int(1)
	}
	return resp.Int(0)
}
