package stageui

import (
	"bytes"
	"hash/maphash"
	"slices"
)

// Patch is a region's HTML, as a list of new text and of runs of pieces that the browser has. A piece ends with
// </div>, and a run is [from, to) among those of the region as it was last sent. static/js/socket.js joins them.
type Patch []any

const endOfPiece = "</div>"

// newText is text in JSON, which is written without a copy.
type newText []byte

func (t newText) MarshalText() ([]byte, error) { return t, nil }

var digestSeed = maphash.MakeSeed()

// digest stands for a piece of HTML.
type digest uint64

// appendDigests cuts html into pieces, and appends the digest of each, and the place where each ends.
func appendDigests(digests []digest, ends []int, html []byte) ([]digest, []int) {
	end := 0
	for piece := range bytes.SplitAfterSeq(html, []byte(endOfPiece)) {
		end += len(piece)
		digests, ends = append(digests, digest(maphash.Bytes(digestSeed, piece))), append(ends, end)
	}
	return digests, ends
}

// patch returns html for a browser that has the pieces of before. now and ends are those of html.
func patch(before, now []digest, ends []int, html []byte) Patch {
	p, unsent := Patch{}, 0
	for i := 0; i < len(now); {
		from := slices.Index(before, now[i])
		if from < 0 {
			i++
			continue
		}
		if i > 0 && unsent < ends[i-1] {
			p = append(p, newText(html[unsent:ends[i-1]]))
		}
		to := from
		for i < len(now) && to < len(before) && before[to] == now[i] {
			i, to = i+1, to+1
		}
		p, unsent = append(p, [2]int{from, to}), ends[i-1]
	}
	if unsent < len(html) {
		p = append(p, newText(html[unsent:]))
	}
	return p
}
