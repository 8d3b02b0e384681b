package remote

import (
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// xpending rewrites idle times, and applies the IDLE filter to them.
func (s *streams) xpending(args []string) resp.Value {
	const idleAt, startAt, countAt = 4, 5, 7
	if len(args) == 3 {
		return s.conn.call(args...)
	}
	var minIdle, count int64
	if len(args) > countAt && command.Option(args[3]) == "IDLE" {
		minIdle, _ = command.Int(args[idleAt])
		count, _ = command.Int(args[countAt])
	}
	if minIdle <= 0 || count <= 0 {
		return s.pendingPage(args)
	}
	args[idleAt], args[countAt] = "0", strconv.Itoa(batch)
	page := s.pendingPage(args)
	if page.IsError() {
		return page
	}
	var rows []resp.Value
	for {
		for _, r := range page.Elems {
			if idle := r.At(2).Int; idle < 0 || idle >= minIdle {
				rows = append(rows, r)
			}
		}
		if int64(len(rows)) >= count || len(page.Elems) < batch {
			return resp.Array(rows[:min(count, int64(len(rows)))]...)
		}
		args[startAt] = "(" + page.At(batch-1).At(0).Str
		page = s.pendingPage(args)
	}
}

// pendingPage leaves alone the -1 of an entry that XNACK has released.
func (s *streams) pendingPage(args []string) resp.Value {
	page := s.conn.call(args...)
	g := s.times.group(args[1], args[2])
	for _, r := range page.Elems {
		if len(r.Elems) > 2 && r.Elems[2].Int >= 0 {
			r.Elems[2].Int = g.idle(r.Elems[0].Str, s.now)
		}
	}
	return page
}

func (s *streams) xinfo(spec *command.Spec, args []string) resp.Value {
	reply := s.conn.call(args...)
	switch spec.Sub {
	case "CONSUMERS":
		g := s.times.group(args[2], args[3])
		for _, info := range reply.Elems {
			c := g.consumers[info.Field("name").Str]
			setTime(info, "idle", s.now-c.seen)
			setTime(info, "inactive", s.now-c.active)
		}
	case "STREAM":
		s.producers.setCounters(s.now, args[2], reply)
		for _, groupInfo := range reply.Field("groups").Elems {
			g := s.times.group(args[2], groupInfo.Field("name").Str)
			setDeliveryTimes(g, groupInfo.Field("pending"))
			for _, info := range groupInfo.Field("consumers").Elems {
				c := g.consumers[info.Field("name").Str]
				setTime(info, "seen-time", c.seen)
				setTime(info, "active-time", c.active)
				setDeliveryTimes(g, info.Field("pending"))
			}
		}
	}
	return reply
}

// setTime replaces a field, unless this server lacks it or it is -1, for never.
func setTime(info resp.Value, name string, ms int64) {
	for i := 0; i+1 < len(info.Elems); i += 2 {
		if info.Elems[i].Str == name && info.Elems[i+1].Int != -1 {
			info.Elems[i+1].Int = ms
		}
	}
}

// setDeliveryTimes rewrites rows that start with an ID and end with a time and a
// count. A time of 0 marks a released entry.
func setDeliveryTimes(g *groupTimes, rows resp.Value) {
	for _, r := range rows.Elems {
		if at := len(r.Elems) - 2; at > 0 && r.Elems[at].Int != 0 {
			r.Elems[at].Int = g.deliveries[r.Elems[0].Str].at
		}
	}
}
