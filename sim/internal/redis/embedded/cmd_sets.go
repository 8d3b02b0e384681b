package embedded

import (
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// setSizes has those of the sets that have been counted, since miniredis sorts a set to count it.
type setSizes map[string]int64

// follow is for each command that miniredis has answered. One whose effect it does not know makes it forget the keys that it names.
func (sizes setSizes) follow(args []string, reply resp.Value) {
	switch args[0] {
	case "SISMEMBER", "SMISMEMBER", "SMEMBERS", "EXISTS", "TYPE":
	case "SCARD":
		if reply.Int > 0 {
			sizes[args[1]] = reply.Int
		}
	case "SADD", "SREM":
		if size, counted := sizes[args[1]]; counted && args[0] == "SADD" {
			sizes[args[1]] = size + reply.Int
		} else if counted {
			sizes[args[1]] = size - reply.Int
		}
	default:
		for _, arg := range args[1:] {
			delete(sizes, arg)
		}
	}
}

func scard(ks *keyspace, r *request) resp.Value {
	if size, counted := ks.mini.sizes[r.args[1]]; counted && ks.kind(r.args[1]) == "set" {
		return resp.Int(size)
	}
	return ks.do(r, r.args...)
}

func sintercard(ks *keyspace, r *request) resp.Value {
	options := 2 + r.atLeast(1, 1, "ERR numkeys should be greater than 0")
	r.check(options <= len(r.args), "ERR Number of keys can't be greater than number of args")
	limit := r.limitOption(options)
	if r.refused() {
		return resp.Nil
	}
	return capped(len(ks.do(r, append([]string{"SINTER"}, r.args[2:options]...)...).Elems), limit)
}

func capped(n, limit int) resp.Value {
	if limit > 0 {
		n = min(n, limit)
	}
	return resp.Int(n)
}
