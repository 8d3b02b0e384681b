package stageui

import (
	"bytes"
	"context"
	"hash/maphash"
	"sync"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/ui"
)

// Screen knows what one browser shows, so that it is sent only what has changed. The zero value shows nothing.
// A full room has thousands, so it keeps a digest of each region and not its HTML.
type Screen struct {
	page    Page
	digests map[string]uint64 // by region
}

var (
	digestSeed = maphash.MakeSeed()
	drawings   = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// Show calls send with the regions of p that differ from those on show. They last only until send returns.
func (s *Screen) Show(ctx context.Context, p Page, send func(map[string]ui.HTML)) error {
	drawing := drawings.Get().(*bytes.Buffer)
	defer drawings.Put(drawing)
	drawing.Reset()
	if s.digests == nil {
		s.digests = map[string]uint64{}
	}
	ctx = templ.InitializeContext(ctx)
	changed := map[string]ui.HTML{}
	for id, region := range p.regionsSince(s.page) {
		start := drawing.Len()
		if err := region.Render(ctx, drawing); err != nil {
			return err
		}
		html := drawing.Bytes()[start:]
		if digest := maphash.Bytes(digestSeed, html); digest != s.digests[id] {
			s.digests[id], changed[id] = digest, html
		}
	}
	s.page = p
	send(changed)
	return nil
}
