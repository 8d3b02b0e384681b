package stageui

import (
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/stage/listings"
)

// goListing returns an actor's program in Go, and the line that it is at. The text is "" if there is none.
func goListing(a stage.Actor) (source string, line int) {
	listing, _ := listings.For(a.Source)
	return listing.Source, listing.Line(a.Line)
}
