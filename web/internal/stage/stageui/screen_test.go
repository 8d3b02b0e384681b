package stageui

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/ui"
)

// forked opens a scenario, and sends a command of its own.
func forked(t testing.TB, sc *sim.Scenario, student int) *player.Player {
	p, err := player.Open(t.Context(), nil, player.Link{Scenario: sc, Workers: sim.Workers{Language: stage.Go}})
	if err == nil {
		t.Cleanup(p.Close)
		err = p.Do(player.Request{Op: "act", Step: map[string]string{"do": fmt.Sprint("ECHO student-", student)}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// onward steps, answers a question, or goes back to the start. It reports whether it went back.
func onward(t testing.TB, p *player.Player) (rewound bool) {
	request := player.Request{Op: "step"}
	if s := p.State(); s.Held() {
		request.Op = "answer"
	} else if s.Frame.Index == len(s.Outline)-1 {
		request.Op = "seek"
	}
	if err := p.Do(request); err != nil {
		t.Fatal(err)
	}
	return request.Op == "seek"
}

func applied(before string, p Patch) string {
	var html []string
	for _, part := range p {
		if run, ok := part.([2]int); ok {
			html = append(html, strings.SplitAfter(before, endOfPiece)[run[0]:run[1]]...)
		} else {
			html = append(html, string(part.(newText)))
		}
	}
	return strings.Join(html, "")
}

func TestAPatchTurnsAnyRegionIntoAnyOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	region := func() (html []byte) {
		for range random.IntN(12) {
			html = append(html, []string{"a", "é", endOfPiece, endOfPiece, "</div"}[random.IntN(5)]...)
		}
		return html
	}
	for range 5000 {
		before, after := region(), region()
		had, _ := appendDigests(nil, nil, before)
		has, ends := appendDigests(nil, nil, after)
		if got := applied(string(before), patch(had, has, ends, after)); got != string(after) {
			t.Fatalf("from %q to %q gives %q", before, after, got)
		}
	}
}

// A region that reads more of a frame than its `same` compares would go stale.
func TestAScreenShowsWhatAFreshPageWould(t *testing.T) {
	for _, sc := range scenarios.All() {
		p, shown := forked(t, sc, 0), map[string]string{}
		var screen Screen
		for rewound := false; !rewound; {
			rewound = onward(t, p)
			page := Page{State: p.State()}
			err := screen.Show(t.Context(), page, func(changed map[string]Patch) {
				for id, p := range changed {
					html := applied(shown[id], p)
					if old, ok := shown[id]; ok && old == html {
						t.Fatalf("%s, frame %d: %s is sent again", sc.Name, page.Frame.Index, id)
					}
					shown[id] = html
				}
			})
			fresh, freshErr := page.RenderRegions(t.Context(), nil)
			if err != nil || freshErr != nil || !maps.Equal(shown, fresh) {
				t.Fatalf("%s, frame %d: stale are %v (%v, %v)", sc.Name, page.Frame.Index, ui.Changes(shown, fresh), err, freshErr)
			}
		}
	}
}

// BenchmarkFrame has forked students take a step in turn, with no socket. The baseline only moves their runs.
func BenchmarkFrame(b *testing.B) {
	five := scenarios.All()[:5]
	catalogue := &Catalogue{Scenarios: five, Explorable: map[*sim.Scenario]func() bool{}}
	for _, sc := range five {
		catalogue.Explorable[sc] = func() bool { return true }
	}
	for _, name := range []string{"moved", "drawn"} {
		b.Run(name, func(b *testing.B) {
			players, screens := make([]*player.Player, 500), make([]Screen, 500)
			for i := range players {
				players[i] = forked(b, five[i%len(five)], i)
			}
			encoder := json.NewEncoder(io.Discard)
			encoder.SetEscapeHTML(false)
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 1) % len(players) {
				if onward(b, players[i]); name == "moved" {
					continue
				}
				page := Page{State: players[i].State(), Catalogue: catalogue}
				_ = screens[i].Show(b.Context(), page, func(changed map[string]Patch) {
					_ = encoder.Encode(Update{Regions: changed, Place: new(page.Place())})
				})
			}
		})
	}
}
