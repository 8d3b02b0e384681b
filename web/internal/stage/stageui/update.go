package stageui

import (
	"unicode/utf8"

	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/ui"
)

// Update answers a page's request, or tells of a change that it did not ask for. static/js/socket.js reads it.
type Update struct {
	Op      string           `json:"op,omitempty"` // of the request that this answers
	Error   string           `json:"error,omitempty"`
	Outage  string           `json:"outage,omitempty"`
	Final   bool             `json:"final,omitempty"`   // the Error ends the page, which must not connect again
	Regions map[string]Patch `json:"regions,omitempty"` // by element ID, where it changed
	Place   *Place           `json:"place,omitempty"`
	Votes   map[string]int   `json:"votes,omitzero"` // all of a student's own choices, by ballot
}

// Place tells the page's JavaScript where the run stands, and how to play on.
type Place struct {
	URL    string `json:"url"`
	Live   bool   `json:"live"`
	Frame  int    `json:"frame"`
	Last   int    `json:"last"`
	Held   bool   `json:"held"`
	Acting bool   `json:"acting"`
	Quiet  bool   `json:"quiet"`
	Read   int    `json:"read"`  // milliseconds for which the caption should have been on show
	Mover  string `json:"mover"` // the key of the actor that moved

	View player.View `json:"view"` // that has been drawn
}

// Place returns the page's place.
func (p Page) Place() Place {
	f := p.Frame
	if p.Live != nil {
		return Place{URL: p.Live.Path, Live: true, View: p.View, Mover: ui.Key("actor", f.Mover)}
	}
	place := Place{
		URL: p.Address(), Frame: f.Index, Last: len(p.Outline) - 1, View: p.View,
		Held: p.Held(), Acting: f.Acting, Quiet: p.Outline[f.Index].Quiet, Mover: ui.Key("actor", f.Mover),
	}
	if f.Settled && f.Caption != "" {
		place.Read = 800 + 45*utf8.RuneCountInString(f.Caption)
	}
	if p.Presentation != nil {
		// An action that is taken during a vote plays to its end.
		place.URL, place.Held = p.Presentation.Path, p.Presentation.Polling && !f.Acting
	}
	return place
}
