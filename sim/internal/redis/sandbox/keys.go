package sandbox

import (
	"github.com/tidwall/btree"
)

// key is what the sandbox knows of a key that exists. Its value is in the store.
type key struct {
	name    string
	kind    string // as TYPE gives it
	version uint64
	serial  uint64 // keys are numbered as they are made, and SCAN goes in that order

	expires   int64 // 0 if it does not
	heapIndex int   // in the expiryHeap, while it does

	bytes    int64 // at least its size, roughly
	largest  int64 // at least the size of its largest element
	measured bool  // bytes is its size

	// consumers have read or claimed before, so an empty poll of theirs changes nothing.
	consumers map[consumer]bool
}

// keyTable lists the keys that exist: by name, by age and by when they expire.
type keyTable struct {
	byName   map[string]*key
	sorted   btree.Set[string]
	bySerial btree.Map[uint64, *key]
	expiring expiryHeap

	bytes       int64 // the sum over the keys
	lastSerial  uint64
	lastVersion uint64
}

// get returns nil if there is no such key.
func (t *keyTable) get(name string) *key { return t.byName[name] }

func (t *keyTable) has(name string) bool { return t.byName[name] != nil }

func (t *keyTable) count() int { return len(t.byName) }

// kind answers as TYPE does.
func (t *keyTable) kind(name string) string {
	if k := t.get(name); k != nil {
		return k.kind
	}
	return "none"
}

func (t *keyTable) add(name, kind string) *key {
	t.lastSerial++
	k := &key{name: name, kind: kind, serial: t.lastSerial}
	t.byName[name] = k
	t.sorted.Insert(name)
	t.bySerial.Set(k.serial, k)
	return k
}

func (t *keyTable) remove(name string) {
	k := t.get(name)
	if k == nil {
		return
	}
	t.expiring.set(k, 0)
	t.bytes -= k.bytes
	delete(t.byName, name)
	t.sorted.Delete(name)
	t.bySerial.Delete(k.serial)
}

// revise gives a key a new version.
func (t *keyTable) revise(k *key) {
	t.lastVersion++
	k.version, k.measured = t.lastVersion, false
}

// grow adds to a key's size, or takes from it.
func (t *keyTable) grow(k *key, bytes int64) {
	k.bytes += bytes
	t.bytes += bytes
}

// sizeOf returns the sum of the sizes of the keys at some positions in args.
func (t *keyTable) sizeOf(args []string, positions []int) (bytes int64) {
	for _, i := range positions {
		if k := t.get(args[i]); k != nil {
			bytes += k.bytes
		}
	}
	return bytes
}
