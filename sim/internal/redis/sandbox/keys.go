package sandbox

import (
	"maps"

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

	// consumers are those of a stream's groups. An empty poll of theirs changes only when they were last seen.
	consumers map[consumer]bool
	polls     uint64 // counts the writes to a stream, even those that found nothing

	usage  usage
	origin origin
}

// addConsumer reports whether the consumer is new.
func (k *key) addConsumer(who consumer) bool {
	if k.consumers[who] {
		return false
	}
	if k.consumers == nil {
		k.consumers = map[consumer]bool{}
	}
	k.consumers[who] = true
	return true
}

// followXgroup keeps consumers true after an XGROUP that has succeeded.
func (k *key) followXgroup(r request) {
	switch r.spec.Sub {
	case "CREATECONSUMER":
		k.addConsumer(consumer{r.args[3], r.args[4]})
	case "DELCONSUMER":
		delete(k.consumers, consumer{r.args[3], r.args[4]})
	case "DESTROY":
		maps.DeleteFunc(k.consumers, func(who consumer, _ bool) bool { return who.group == r.args[3] })
	}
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
	k.version, k.measured, k.origin = t.lastVersion, false, origin{}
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
