package sandbox

import (
	"maps"
	"reflect"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// database is the sandbox's one Redis database. The values are in the store. Every write
// passes through here, so that the key table stays true and each change is announced.
type database struct {
	store    *storeClient
	clock    *clock
	keys     keyTable
	random   random
	onChange func(keyChange)
	onExpiry func(name string)

	changes uint64 // how many commands and expiries have changed a key
	expired uint64

	dirty   int64    // the changes as Redis counts them, which is mostly by element
	dirtyAt int64    // the time of the latest
	joined  []string // the streams in which the latest write has made a consumer
}

// apply sends a write to the store and notes what it did.
func (db *database) apply(r request) resp.Value {
	before, probed := db.probe(r)
	reply := db.store.call(r.args...)
	if reply.IsError() {
		return reply
	}
	positions := r.keyPositions()
	db.noteGroups(r, positions)
	if !mayHaveChanged(r, reply) {
		return reply
	}
	change := writeResult{
		effect:  effectOf(r.spec),
		growth:  mostGrowth(&db.keys, r, positions) + growthInReply(r, reply),
		largest: largestElement(r, reply),
	}
	if probed {
		if after, _ := db.probe(r); reflect.DeepEqual(before, after) {
			if r.spec.Name != "XACKDEL" {
				return reply
			}
			change.effect = 0 // it only acknowledged
		}
	}
	for _, name := range writtenKeys(r, positions, reply) {
		db.noteWrite(r.spec, name, change)
	}
	return reply
}

// write applies a command that the sandbox has made up.
func (db *database) write(args ...string) resp.Value {
	spec, refusal := command.Lookup(args)
	if spec == nil {
		return refusal
	}
	return db.apply(request{spec: spec, args: args})
}

// probe reads something that a write changes exactly if it changes the key's
// elements, for the writes whose own reply does not tell.
func (db *database) probe(r request) (resp.Value, bool) {
	switch r.spec.Name {
	case "ZADD", "ZINCRBY":
		return db.store.call(append([]string{"ZMSCORE"}, r.args[1:]...)...), true
	case "XACKDEL":
		return db.store.call("XLEN", r.args[1]), true
	case "XADD":
		if slices.ContainsFunc(r.args[2:], isIdempotent) {
			return db.store.call("XINFO", "STREAM", r.args[1]).Field("entries-added"), true
		}
	}
	return resp.Nil, false
}

// writeResult is what a write did to each of its keys.
type writeResult struct {
	effect  effect
	growth  int64 // at most
	largest int64 // element, at most
}

// noteWrite brings the key table up to date with one of the keys that a write named.
func (db *database) noteWrite(spec *command.Spec, name string, result writeResult) {
	k := db.keys.get(name)
	existed := k != nil
	if !existed || spec.Is(command.Removes) {
		k = db.refresh(name)
	}
	if k != nil {
		if spec.Is(command.Overwrites) {
			db.keys.expiring.set(k, 0)
		}
		db.keys.grow(k, result.growth)
		k.largest = max(k.largest, result.largest)
	}
	switch {
	case existed:
		db.touch(name, result.effect)
	case k != nil:
		db.touch(name, everything)
	}
}

// noteGroups revises streams for what a reply does not show: a poll creates its
// consumer, a duplicate XADD is counted, and a claim or a deletion that reports
// nothing may still drop a pending entry.
func (db *database) noteGroups(r request, positions []int) {
	who, polls := r.consumer()
	for _, i := range positions {
		k := db.keys.get(r.args[i])
		if k == nil || k.kind != "stream" {
			continue
		}
		k.polls++
		if polls && k.addConsumer(who) {
			db.joined = append(db.joined, k.name)
			db.keys.grow(k, pendingBytes+int64(len(who.name)))
			db.keys.revise(k)
		}
		switch r.spec.Name {
		case "XADD", "XCLAIM", "XACKDEL", "XDELEX":
			db.keys.revise(k)
		case "XGROUP":
			k.followXgroup(r)
		}
	}
}

// noteCopy notes that the store has put a copy of from under another name.
func (db *database) noteCopy(name string, from key) {
	db.keys.remove(name)
	k := db.keys.add(name, from.kind)
	k.largest, k.consumers, k.usage = from.largest, maps.Clone(from.consumers), from.usage
	db.keys.grow(k, from.bytes-keyBytes(from.name)+keyBytes(name))
	db.keys.expiring.set(k, from.expires)
	db.touch(name, everything)
}

// refresh asks the store what a write has left under a name. It returns nil for nothing.
func (db *database) refresh(name string) *key {
	kind, k := db.store.call("TYPE", name).Str, db.keys.get(name)
	switch {
	case db.store.gone():
	case kind == "none":
		db.keys.remove(name)
		return nil
	case k == nil:
		k = db.keys.add(name, kind)
		db.keys.grow(k, keyBytes(name))
	default:
		k.kind = kind
	}
	return k
}

// touch announces a change to a key, which may have been its deletion.
func (db *database) touch(name string, e effect) {
	db.changes++
	if k := db.keys.get(name); k != nil {
		db.keys.revise(k)
	}
	db.onChange(keyChange{name, e})
}

// expireKeys deletes the keys whose time has come. Redis can still serve a key
// during its last millisecond, but here no time passes between commands, and a
// key with ten seconds to live must be gone after a wait of ten seconds.
func (db *database) expireKeys() {
	for len(db.keys.expiring) > 0 && db.keys.expiring.next() <= db.clock.now {
		name := db.keys.expiring[0].name
		db.store.call("DEL", name)
		db.keys.remove(name)
		db.expired++
		db.onExpiry(name)
		db.touch(name, everything)
	}
}

// expireAt gives a key a time to expire, and deletes it if that is not in the future.
func (db *database) expireAt(k *key, when int64) {
	if when <= db.clock.now {
		db.write("DEL", k.name)
		return
	}
	db.keys.expiring.set(k, when)
	db.touch(k.name, failsWatch)
}

// removeExpiry reports whether there was such a key, with a time to expire.
func (db *database) removeExpiry(name string) bool {
	k := db.keys.get(name)
	if k == nil || k.expires == 0 {
		return false
	}
	db.keys.expiring.set(k, 0)
	db.touch(name, failsWatch)
	return true
}

// setString stores a string until a time, or for good if that is 0.
func (db *database) setString(name, value string, until int64) resp.Value {
	if until != 0 && until <= db.clock.now {
		db.write("DEL", name)
		return resp.OK
	}
	reply := db.write("SET", name, value)
	if k := db.keys.get(name); k != nil {
		db.keys.expiring.set(k, until)
	}
	return reply
}
