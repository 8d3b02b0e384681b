package survey

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const (
	pendingPerPage = 500
	// How many entries a Sample keeps: of the whole pending list, and of each kind in it.
	oldestKept = 50
	kindKept   = 10
)

func (s *Sample) add(p Pending, most int) {
	if s.Count++; len(s.Entries) < most {
		p.Owner = strings.Clone(p.Owner) // or it would keep its whole page in memory
		s.Entries = append(s.Entries, p)
	}
}

// Sampled returns the pending entries that are in any of the group's samples, in order.
func (g *Group) Sampled() []Pending {
	all := slices.Concat(g.Pending.Entries, g.Deleted.Entries, g.Idle.Entries, g.Repeated.Entries, g.Released.Entries)
	slices.SortFunc(all, func(a, b Pending) int { return a.ID.Compare(b.ID) })
	return slices.Compact(all)
}

// readPending pages through a pending list. It reads no more entries than the list had, so it ends
// however fast the list grows. XPENDING's own IDLE would walk any number of entries in one command.
func (r *streamReader) readPending(ctx context.Context, g *Group, count int64) error {
	for from := "-"; g.Pending.Count < count; {
		asked := int(min(pendingPerPage, count-g.Pending.Count))
		rows, err := r.server.ask(ctx, "XPENDING", r.key, g.Name, from, "+", strconv.Itoa(asked))
		if err != nil {
			return err
		}
		page := make([]Pending, len(rows.Elems))
		for i, row := range rows.Elems {
			page[i] = Pending{ID: parseID(row.At(0).Str), Owner: row.At(1).Str, Idle: millis(row.At(2)), Deliveries: row.At(3).Int}
		}
		deleted, err := r.deleted(ctx, page)
		if err != nil {
			return err
		}
		for _, p := range page {
			p.Deleted = deleted[p.ID]
			g.note(p, r.look.Limits)
		}
		if r.look.Paged(len(page)); len(page) < asked {
			break
		}
		from = "(" + page[asked-1].ID.String()
	}
	return nil
}

func (g *Group) note(p Pending, limits Limits) {
	g.Pending.add(p, oldestKept)
	if p.Deleted {
		g.Deleted.add(p, kindKept)
		return
	}
	if p.Idle >= limits.Idle {
		g.Idle.add(p, kindKept)
	}
	if p.Idle < 0 {
		g.Released.add(p, kindKept)
	}
	if p.Deliveries >= limits.Deliveries {
		g.Repeated.add(p, kindKept)
	}
}

// deleted tells which of some pending entries are no longer in the stream. It looks up only those
// that XDEL may have taken: a trim takes what is below the first entry, and nothing else that is pending.
func (r *streamReader) deleted(ctx context.Context, page []Pending) (map[ID]bool, error) {
	s, deleted := r.stream, map[ID]bool{}
	var unsure []ID
	for _, p := range page {
		switch {
		case !s.HasIDs, s.Last.Less(p.ID):
		case s.Length == 0, p.ID.Less(s.First):
			deleted[p.ID] = true
		case s.Added == Unknown, !s.MaxDeleted.Less(p.ID):
			deleted[p.ID], unsure = true, append(unsure, p.ID)
		}
	}
	return deleted, r.lookUp(ctx, unsure, func(e resp.Value) { delete(deleted, parseID(e.At(0).Str)) })
}
