package sandbox

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Reader reads one copy of the data, as the methods of the same names read a [Sandbox].
type Reader interface {
	Peek(args ...string) resp.Value
	Version(key string) uint64
	Keys() []string
	FirstKeys(n int) (keys []string, total int)
}

// image is one copy of the data: the memory of a server, a snapshot, or what an append-only file would rebuild.
// All of a sandbox's images are in its one store, each under a prefix. The primary's memory has none.
type image struct {
	*Sandbox
	root   *storeClient
	prefix string
}

// newImage returns an empty image beside the data of s. Its clock moves only in apply, so its keys do not expire.
func newImage(s *Sandbox) image {
	// No client can name a key of the image, since none can learn its prefix.
	prefix := "image:" + rand.Text() + ":"
	return image{New(prefixedStore{&s.store, prefix}, s.Now(), nil), &s.store, prefix}
}

// apply repeats a write that the primary has passed on.
func (im image) apply(w loggedWrite, now int64) {
	// At the write's own time it makes the same IDs and expiry times. But a consumer is seen when the write arrives.
	im.clock.now = w.at
	if w.spec.Name == "XCLAIM" || w.spec.Name == "XGROUP" {
		im.clock.now = now
	}
	im.write(w.request)
	im.clock.now = now
}

// become makes im a copy of another image. It passes over the keys that it has copied before, and that have not changed.
func (im image) become(other image) {
	for _, name := range im.Keys() {
		if !other.db.keys.has(name) {
			im.db.write("DEL", name)
		}
	}
	other.db.keys.sorted.Scan(func(name string) bool {
		source := other.db.keys.get(name)
		from := origin{other.Sandbox, source.version, source.polls}
		if k := im.db.keys.get(name); k == nil || k.origin != from || k.polls > 0 {
			im.root.call("COPY", other.prefix+name, im.prefix+name, "REPLACE")
			im.db.noteCopy(name, *source)
			im.db.keys.get(name).origin = from
		}
		return true
	})
}

// reload does to each stream what loading it from a file does.
func (im image) reload(how backend.Loading) {
	im.db.keys.sorted.Scan(func(name string) bool {
		if k := im.db.keys.get(name); k.kind == "stream" {
			im.root.reload(im.prefix+name, how)
			im.db.keys.revise(k)
		}
		return true
	})
}

// origin is the key of another image that a key is an unchanged copy of.
type origin struct {
	image          *Sandbox
	version, polls uint64
}

// prefixedStore is the part of a sandbox's store that holds one image.
type prefixedStore struct {
	root   *storeClient
	prefix string
}

var errOnlyData = errors.New("an image has only data")

func (p prefixedStore) Do(now int64, args []string) (resp.Value, error) {
	spec := command.Find(args)
	args = slices.Clone(args)
	for _, i := range spec.Keys(args) {
		args[i] = p.prefix + args[i]
	}
	reply := p.root.callAt(now, args)
	if strings.HasSuffix(spec.Name, "MPOP") && reply.Kind == resp.KindArray {
		reply = resp.Array(resp.Bulk(strings.TrimPrefix(reply.At(0).Str, p.prefix)), reply.At(1))
	}
	return reply, p.root.err
}

func (prefixedStore) Reload(int64, string, backend.Loading) error { return errOnlyData }

func (prefixedStore) Listen(backend.Subscription, bool) error { return errOnlyData }

func (prefixedStore) Publish(string, string) ([]backend.Subscription, error) { return nil, errOnlyData }

// Close leaves the keys to go with the rest of the store.
func (prefixedStore) Close() error { return nil }
