package stageui

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/a-h/templ"
)

// Screen knows what one browser shows, so that it is sent only what has changed. The zero value shows nothing.
// A full room has thousands, so it keeps digests and no HTML.
type Screen struct {
	page   Page
	pieces map[string][]digest // by region
}

// drawing is the room that one frame is drawn in.
type drawing struct {
	html   bytes.Buffer
	pieces []digest
	ends   []int
}

var drawings = sync.Pool{New: func() any { return new(drawing) }}

// Show calls send with the regions of p that differ from those on show. They last only until send returns.
func (s *Screen) Show(ctx context.Context, p Page, send func(map[string]Patch)) error {
	d := drawings.Get().(*drawing)
	defer drawings.Put(d)
	d.html.Reset()
	if s.pieces == nil {
		s.pieces = map[string][]digest{}
	}
	ctx = templ.InitializeContext(ctx)
	changed := map[string]Patch{}
	for id, region := range p.regionsSince(s.page) {
		start := d.html.Len()
		if err := region.Render(ctx, &d.html); err != nil {
			*s = Screen{} // what has been noted so far will not be sent
			return err
		}
		html, before := d.html.Bytes()[start:], s.pieces[id]
		if d.pieces, d.ends = appendDigests(d.pieces[:0], d.ends[:0], html); !slices.Equal(before, d.pieces) {
			changed[id] = patch(before, d.pieces, d.ends, html)
			s.pieces[id] = append(before[:0], d.pieces...)
		}
	}
	s.page = p
	send(changed)
	return nil
}
