package embedded

import (
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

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
