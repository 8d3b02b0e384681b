package remote

import (
	"maps"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// keyIndex is the set of names that a store may have made keys for, without their prefix.
// The server has a copy, by which the keys are found if this process is killed.
type keyIndex struct {
	conn    *storeConn
	key     string // of the server's copy
	prefix  string
	names   map[string]bool
	pruneAt int
}

// add lists a name on the server before a key can be made for it.
func (x *keyIndex) add(name string) {
	if !x.names[name] {
		x.names[name] = true
		x.conn.sendLater("SADD", x.key, name)
	}
}

func (x *keyIndex) all() []string { return slices.Collect(maps.Keys(x.names)) }

// prune forgets the names that have no key, each time the index has doubled, and returns them.
func (x *keyIndex) prune() (forgotten []string) {
	if len(x.names) < x.pruneAt {
		return nil
	}
	names := x.all()
	checks := make([][]string, len(names))
	for i, name := range names {
		checks[i] = []string{"EXISTS", x.prefix + name}
	}
	for i, exists := range x.conn.exchangeMany(checks) {
		if exists.Kind == resp.KindInt && exists.Int == 0 {
			delete(x.names, names[i])
			x.conn.sendLater("SREM", x.key, names[i])
			forgotten = append(forgotten, names[i])
		}
	}
	x.pruneAt = max(2*len(x.names), batch)
	return forgotten
}
