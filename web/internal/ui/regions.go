package ui

import (
	"context"
	"maps"

	"github.com/a-h/templ"
)

// Regions are the parts of a page that change, by the ID of the element that holds each.
type Regions map[string]templ.Component

// Render returns the HTML of each region. One that is as it was shown shares its memory with shown, which may be nil.
func (regions Regions) Render(ctx context.Context, shown map[string]string) (map[string]string, error) {
	all, html := make(map[string]string, len(regions)), templ.GetBuffer()
	defer templ.ReleaseBuffer(html)
	ctx = templ.InitializeContext(ctx)
	for id, region := range regions {
		html.Reset()
		if err := region.Render(ctx, html); err != nil {
			return nil, err
		}
		if all[id] = shown[id]; all[id] != string(html.Bytes()) { //nolint:staticcheck // unlike String, this copies nothing
			all[id] = html.String()
		}
	}
	return all, nil
}

// Changes returns the regions that differ from those on show.
func Changes(shown, regions map[string]string) map[string]string {
	changed := maps.Clone(regions)
	maps.DeleteFunc(changed, func(id, html string) bool {
		old, ok := shown[id]
		return ok && old == html
	})
	return changed
}
