package survey

import "context"

// Recheck is what a group is like a moment after a look.
type Recheck struct {
	LastDelivered ID
	Deleted       []Pending // those of the look's sample that are still pending
}

// Recheck asks about a group again, in one round trip. If the group has gone, the error is a *Refusal.
func (s *Stream) Recheck(ctx context.Context, g *Group) (later Recheck, err error) {
	commands := [][]string{{"XINFO", "GROUPS", s.Key}}
	for _, p := range g.Deleted.Entries {
		commands = append(commands, []string{"XPENDING", s.Key, g.Name, p.ID.String(), p.ID.String(), "1"})
	}
	replies, err := s.Server.askAll(ctx, commands...)
	if err != nil {
		return later, err
	}
	for i, p := range g.Deleted.Entries {
		if len(replies[1+i].Elems) > 0 {
			later.Deleted = append(later.Deleted, p)
		}
	}
	for _, row := range replies[0].Elems {
		if row.Field("name").Str == g.Name {
			later.LastDelivered = parseID(row.Field("last-delivered-id").Str)
			return later, nil
		}
	}
	return later, &Refusal{s.Server.Addr, "NOGROUP"}
}
