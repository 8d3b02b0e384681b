package embedded

import "github.com/acklab/acklab/sim/internal/redis/resp"

// collection is a list or a sorted set. These are kept here, each behind a
// placeholder in miniredis, which would copy a whole list for each LPUSH and sort
// a whole set for each ZPOPMIN.
type collection interface {
	kind() string // as TYPE gives it
	len() int
	clone() collection
}

// keyspace is every key, and the values of all but streams. A method that takes a request
// refuses it if the key holds another type, and does nothing if it has been refused.
type keyspace struct {
	mini        *mini
	collections map[string]collection
}

func newKeyspace() *keyspace {
	return &keyspace{mini: newMini(), collections: map[string]collection{}}
}

// kind answers as TYPE does, but with "" for an unused key.
func (ks *keyspace) kind(key string) string { return ks.mini.redis.Type(key) }

// do asks miniredis, whose error is a refusal too.
func (ks *keyspace) do(r *request, args ...string) resp.Value {
	if r.refused() {
		return resp.Nil
	}
	reply := ks.mini.do(args...)
	r.check(!reply.IsError(), reply.Str)
	return reply
}

// holds reports whether a key holds that type of value, and refuses any other type.
func (ks *keyspace) holds(r *request, key, kind string) bool {
	actual := ks.kind(key)
	ok := actual == kind
	r.check(ok || actual == "", errWrongType)
	return ok
}

// Exists implements [stream.Keyspace].
func (ks *keyspace) Exists(key string) bool { return ks.mini.redis.Exists(key) }

// Reserve implements [stream.Keyspace] with a placeholder: a stream of
// miniredis's own, which no stream command ever reaches.
func (ks *keyspace) Reserve(key string) {
	if _, err := ks.mini.redis.XAdd(key, "1-1", nil); err != nil {
		panic(err)
	}
}

// list returns the list at a key. It is nil if there is none or the command is refused.
func (ks *keyspace) list(r *request, key string) *deque {
	d, _ := ks.collection(r, key, "list").(*deque)
	return d
}

// sortedSet is list for a sorted set.
func (ks *keyspace) sortedSet(r *request, key string) *sortedSet {
	z, _ := ks.collection(r, key, "zset").(*sortedSet)
	return z
}

func (ks *keyspace) collection(r *request, key, kind string) collection {
	if !ks.holds(r, key, kind) || r.refused() {
		return nil
	}
	return ks.collections[key]
}

// needList makes a list if the key is unused. The command must not have been refused.
func (ks *keyspace) needList(r *request, key string) *deque {
	if !ks.Exists(key) {
		ks.do(r, "RPUSH", key, "")
		ks.collections[key] = &deque{}
	}
	return ks.list(r, key)
}

// needSortedSet is needList for a sorted set.
func (ks *keyspace) needSortedSet(r *request, key string) *sortedSet {
	if !ks.Exists(key) {
		ks.do(r, "ZADD", key, "0", "")
		ks.collections[key] = newSortedSet()
	}
	return ks.sortedSet(r, key)
}

func (ks *keyspace) dropIfEmpty(key string) {
	if held := ks.collections[key]; held != nil && held.len() == 0 {
		delete(ks.collections, key)
		ks.mini.redis.Del(key)
	}
}
