package store

import (
	"context"
	"strings"
	"sync"
	"time"
)

const (
	probeSize = 64 << 10 // more than most saves
	// probeLife is how long the result of a probe stands, since anyone may ask for one.
	probeLife = time.Second
)

// health is the result of the last probe.
type health struct {
	mu     sync.Mutex
	at     time.Time
	result error
}

// Check reports whether the database can keep something, which it finds out by writing to it.
func (s *Store) Check(ctx context.Context) error {
	h := &s.health
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.db.writeFailed.Swap(false) || time.Since(h.at) > probeLife {
		h.result, h.at = s.probe(ctx), time.Now()
	}
	return h.result
}

// probe frees the space that it took, so that it cannot go on succeeding while saves fail.
func (s *Store) probe(ctx context.Context) error {
	err := s.db.write(ctx, "probe", func(tx *transaction) error {
		return tx.exec("INSERT INTO probes (filler) VALUES ($1)", strings.Repeat("-", probeSize))
	})
	if err != nil {
		return err
	}
	return s.db.write(ctx, "probe", func(tx *transaction) error { return tx.exec("DELETE FROM probes") })
}
