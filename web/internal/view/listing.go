package view

import (
	"github.com/acklab/acklab/sim/stage"
	golistings "github.com/acklab/acklab/web/internal/listings"
)

// goListing returns an actor's program in Go, and the line that it is at. The text is "" if there is none.
func goListing(a stage.Actor) (source string, line int) {
	listing, _ := golistings.For(a.Source)
	return listing.Source, listing.Line(a.Line)
}
