package ui

import (
	"context"
	"io"
	"iter"
	"strings"
	"sync"

	"github.com/a-h/templ"
)

// Memo remembers what is costly to draw. Visitors' text comes here too, so it is emptied when it is full.
type Memo[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V
	bytes  int
}

const memoBytes = 8 << 20

// Get returns the value for a key, which must hold all that work depends on. work also says how large its value is.
func (m *Memo[K, V]) Get(key K, work func() (V, int, error)) (V, error) {
	m.mu.RLock()
	value, ok := m.values[key]
	m.mu.RUnlock()
	if ok {
		return value, nil
	}
	value, size, err := work()
	if err != nil {
		return value, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bytes += size; m.bytes > memoBytes || m.values == nil {
		m.values, m.bytes = map[K]V{}, size
	}
	m.values[key] = value
	return value, nil
}

// Cached returns a component that draws each value only once. Such a component takes nothing else, so it cannot go stale.
func Cached[K comparable](draw func(K) templ.Component) func(K) templ.Component {
	write := cachedWriter(draw)
	return func(key K) templ.Component {
		return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error { return write(ctx, w, key) })
	}
}

// CachedEach is [Cached] for a list of values, each of which is drawn in turn.
func CachedEach[K comparable](draw func(K) templ.Component) func(iter.Seq[K]) templ.Component {
	write := cachedWriter(draw)
	return func(keys iter.Seq[K]) templ.Component {
		return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
			for key := range keys {
				if err := write(ctx, w, key); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

func cachedWriter[K comparable](draw func(K) templ.Component) func(context.Context, io.Writer, K) error {
	var m Memo[K, string]
	return func(ctx context.Context, w io.Writer, key K) error {
		html, err := m.Get(key, func() (string, int, error) {
			var b strings.Builder
			err := draw(key).Render(ctx, &b)
			return b.String(), 2*b.Len() + 200, err // the key is about as large again
		})
		if err == nil {
			_, err = io.WriteString(w, html)
		}
		return err
	}
}
