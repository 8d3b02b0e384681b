package sandbox

import (
	"cmp"
	"slices"
	"strings"
)

// evictor picks keys by maxmemory-policy. Redis compares only a few keys, picked by chance, so it may
// evict any that the policy allows. The evictor compares them all.
type evictor struct {
	db     *database
	policy string
	uses   uint64 // of any key, so far
	count  int    // of the keys evicted since the server started
}

// usage is how a key has been used.
type usage struct{ latest, count uint64 }

// noteUse is for each command that has run.
func (e *evictor) noteUse(r request) {
	if e.policy == NoEviction {
		return
	}
	switch r.spec.Name {
	case "TYPE", "EXISTS", "TTL", "PTTL", "EXPIRETIME", "PEXPIRETIME", "OBJECT", "MEMORY": // these look without touching
		return
	}
	for _, i := range r.keyPositions() {
		if k := e.db.keys.get(r.args[i]); k != nil {
			e.uses++
			k.usage = usage{e.uses, k.usage.count + 1}
		}
	}
}

func (e *evictor) allows(k *key) bool {
	return k != nil && (strings.HasPrefix(e.policy, "allkeys") || strings.HasPrefix(e.policy, "volatile") && k.expires != 0)
}

// pick returns the key of that name, or with no name the policy's first choice. It is nil if the policy allows no such key.
func (e *evictor) pick(name string) *key {
	var allowed []*key
	e.db.keys.bySerial.Scan(func(_ uint64, k *key) bool {
		if e.allows(k) && (name == "" || name == k.name) {
			allowed = append(allowed, k)
		}
		return true
	})
	_, order, _ := strings.Cut(e.policy, "-")
	switch {
	case allowed == nil:
		return nil
	case order == "random":
		return allowed[e.db.random.choose(len(allowed))]
	}
	return slices.MinFunc(allowed, func(a, b *key) int {
		switch order {
		case "ttl":
			return cmp.Compare(a.expires, b.expires)
		case "lrm":
			return cmp.Compare(a.version, b.version)
		case "lfu":
			return cmp.Or(cmp.Compare(a.usage.count, b.usage.count), cmp.Compare(a.usage.latest, b.usage.latest))
		}
		return cmp.Compare(a.usage.latest, b.usage.latest)
	})
}
