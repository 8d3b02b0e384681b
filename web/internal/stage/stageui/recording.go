package stageui

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/ui"
)

// Recording is a run's frames, rendered ahead for a page with no server. static/js/recording.js plays it.
type Recording struct {
	Name  string
	first Page
	data  string // its pieces and frames as JSON, gzipped, in base 64
}

type recordedFrame struct {
	Regions map[string][]int `json:"regions"` // those that differ from the frame before, as numbers of pieces
	Place   Place            `json:"place"`
	Answers []string         `json:"answers,omitempty"` // the caption after each choice
}

// pieces holds HTML that is cut at the end of each div. Most of a log, a listing
// or a diagram is the same from frame to frame, and so is kept once.
type pieces struct {
	all     []string
	numbers map[string]int
}

func (p *pieces) cut(regions map[string]string) map[string][]int {
	cut := make(map[string][]int, len(regions))
	for _, id := range slices.Sorted(maps.Keys(regions)) {
		for piece := range strings.SplitAfterSeq(regions[id], endOfPiece) {
			n, ok := p.numbers[piece]
			if !ok {
				n = len(p.all)
				p.all, p.numbers[piece] = append(p.all, piece), n
			}
			cut[id] = append(cut[id], n)
		}
	}
	return cut
}

// NewRecording renders pages, of which there is at least one.
func NewRecording(ctx context.Context, name string, pages []Page) (Recording, error) {
	frames := make([]recordedFrame, len(pages))
	var shown map[string]string
	html := pieces{numbers: map[string]int{}}
	for i, p := range pages {
		all, err := p.RenderRegions(ctx, shown)
		if err != nil {
			return Recording{}, err
		}
		frames[i], shown = recordedFrame{Regions: html.cut(ui.Changes(shown, all)), Place: p.Place()}, all
		for p.Answer = 0; p.Frame.Question != nil && p.Answer < len(p.Frame.Question.Choices); p.Answer++ {
			answer, err := templ.ToGoHTML(ctx, caption(p))
			if err != nil {
				return Recording{}, err
			}
			frames[i].Answers = append(frames[i].Answers, string(answer))
		}
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	encoder := json.NewEncoder(zipper)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(map[string]any{"pieces": html.all, "frames": frames}); err != nil {
		return Recording{}, err
	}
	err := zipper.Close()
	return Recording{name, pages[0], base64.StdEncoding.EncodeToString(packed.Bytes())}, err
}

func recordingLink(run string) string { return "#" + url.QueryEscape(run) }
