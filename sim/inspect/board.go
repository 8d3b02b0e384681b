package inspect

import (
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/survey"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/words"
)

// How much of a stream the board shows.
const entriesShown, pendingShown = 6, 6

// Board draws the worst of the streams. It is empty without [Options.Copy].
func (r *Report) Board() stage.Board {
	board := stage.Board{IdleLimit: r.idle, MoreKeys: int(r.Streams) - len(r.copies)}
	for _, c := range r.copies {
		s := stage.Stream{Key: words.ShortName(c.Key), Length: int(c.Length), MoreGroups: len(c.Groups) - len(c.groups)}
		newest := c.entries[max(0, len(c.entries)-entriesShown):]
		for _, e := range newest {
			s.Entries = append(s.Entries, stage.Entry{ID: e.ID.String(), Name: chipName(e), Fields: e.Fields})
		}
		for _, g := range c.groups {
			s.Groups = append(s.Groups, c.drawGroup(g, newest))
		}
		board.Streams = append(board.Streams, s)
	}
	return board
}

func (c streamCopy) drawGroup(g *survey.Group, shown []survey.Entry) stage.Group {
	drawn := stage.Group{
		Reader:       stage.Reader{Name: words.ShortName(g.Name), LastID: g.LastDelivered.String(), Passed: upTo(shown, g.LastDelivered)},
		PendingCount: int(g.Pending.Count),
	}
	if g.Lag != survey.Unknown && !g.LagIsMore {
		drawn.Lag = new(int(g.Lag))
	}
	// An entry that a finding names goes before one that is merely older.
	var pending []survey.Pending
	for _, p := range slices.Concat(g.Deleted.Entries, g.Repeated.Entries, g.Idle.Entries, g.Pending.Entries) {
		if len(pending) < pendingShown && !slices.Contains(pending, p) {
			pending = append(pending, p)
		}
	}
	slices.SortFunc(pending, func(a, b survey.Pending) int { return a.ID.Compare(b.ID) })
	for _, p := range pending {
		name := p.ID.String()
		if p.Deleted {
			name += " gone"
		}
		row := stage.Pending{ID: name, Name: name, Deliveries: p.Deliveries}
		if p.Idle >= 0 {
			row.Owner, row.Idle = words.ShortName(p.Owner), p.Idle
		}
		drawn.Pending = append(drawn.Pending, row)
	}
	return drawn
}

// chipName is an entry's first value, as on the stage. Without payloads it is the end of its ID.
func chipName(e survey.Entry) string {
	const digits = 4
	if len(e.Fields) >= 2 {
		return words.ShortName(e.Fields[1])
	}
	if millis := strconv.FormatUint(e.ID.Millis, 10); len(millis) > digits {
		return "…" + e.ID.String()[len(millis)-digits:]
	}
	return e.ID.String()
}
