package embedded

import (
	"cmp"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// typeOf is right in miniredis too, but would start its server, which doubles the objects that a run of streams holds.
func typeOf(ks *keyspace, r *request) resp.Value {
	return resp.Status(cmp.Or(ks.kind(r.args[1]), "none"))
}

func copyKey(ks *keyspace, r *request) resp.Value {
	for i := 3; i < len(r.args); i++ {
		r.check(r.option(i) == "REPLACE", errSyntax)
	}
	// miniredis would keep the target's old value, and revive it if the key took that type again.
	if len(r.args) > 3 && r.args[1] != r.args[2] && ks.Exists(r.args[1]) {
		ks.do(r, "DEL", r.args[2])
	}
	return ks.do(r, r.args[:3]...)
}
