package stream

import (
	"math"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// claimArgs is a parsed XCLAIM or XAUTOCLAIM.
type claimArgs struct {
	now         int64
	minIdle     int64
	deliveredAt int64
	retryCount  int64 // negative unless given
	justID      bool
	force       bool
	lastID      id
}

func newClaimArgs(now int64, args []string) (claimArgs, error) {
	minIdle, ok := command.Int(args[4])
	if !ok {
		return claimArgs{}, refusef("ERR Invalid min-idle-time argument for %s", args[0])
	}
	return claimArgs{now: now, minIdle: minIdle, deliveredAt: now, retryCount: -1}, nil
}

// take gives an entry to c and returns its place in the reply.
func (cl *claimArgs) take(g *group, c *consumer, e *entry) resp.Value {
	p := g.assign(e.id, c, cl.deliveredAt)
	c.activeAt = cl.now
	switch {
	case cl.retryCount >= 0:
		p.deliveries = cl.retryCount
	case !cl.justID:
		p.countDelivery()
	}
	if cl.justID {
		return e.id.reply()
	}
	return e.reply()
}

// option reads one of XCLAIM's options.
func (cl *claimArgs) option(args []string) (n int, err error) {
	name := command.Option(args[0])
	number := func() (n int64) {
		var ok bool
		if n, ok = command.Int(args[1]); !ok {
			err = refusef("ERR Invalid %s option argument for XCLAIM", name)
		}
		return n
	}
	switch hasValue := len(args) > 1; {
	case name == "FORCE":
		cl.force = true
		return 1, nil
	case name == "JUSTID":
		cl.justID = true
		return 1, nil
	case name == "IDLE" && hasValue:
		cl.deliveredAt = cl.now - number()
	case name == "TIME" && hasValue:
		cl.deliveredAt = number()
	case name == "RETRYCOUNT" && hasValue:
		cl.retryCount = number()
	case name == "LASTID" && hasValue:
		cl.lastID, err = parseID(args[1])
	default:
		err = refusef("ERR Unrecognized XCLAIM option '%s'", args[0])
	}
	if cl.deliveredAt < 0 || cl.deliveredAt > cl.now {
		cl.deliveredAt = cl.now
	}
	return 2, err
}

func xclaim(db *DB, now int64, args []string) (resp.Value, error) {
	s, g, err := db.needGroup(args[1], args[2])
	if err != nil {
		return resp.Nil, err
	}
	cl, err := newClaimArgs(now, args)
	if err != nil {
		return resp.Nil, err
	}
	var ids []id
	for _, arg := range args[5:] {
		target, err := parseID(arg)
		if err != nil {
			break
		}
		ids = append(ids, target)
	}
	for rest := args[5+len(ids):]; len(rest) > 0; {
		n, err := cl.option(rest)
		if err != nil {
			return resp.Nil, err
		}
		rest = rest[n:]
	}

	if g.lastID.less(cl.lastID) {
		g.lastID = cl.lastID
	}
	c := g.touchConsumer(args[3], now)
	var claimed []resp.Value
	for _, target := range ids {
		switch e, p := s.log.get(target), g.find(target); {
		case e == nil:
			g.ack(target)
		case p == nil && cl.force:
			g.assign(target, c, now).deliveries = 1
			claimed = append(claimed, cl.take(g, c, e))
		case p != nil && p.claimable(now, cl.minIdle):
			claimed = append(claimed, cl.take(g, c, e))
		}
	}
	return resp.Array(claimed...), nil
}

func xautoclaim(db *DB, now int64, args []string) (resp.Value, error) {
	cl, err := newClaimArgs(now, args)
	if err != nil {
		return resp.Nil, err
	}
	start, err := parseStart(args[5])
	if err != nil {
		return resp.Nil, err
	}
	count := int64(100)
	for rest := args[6:]; len(rest) > 0; rest = rest[1:] {
		switch name := command.Option(rest[0]); {
		case name == "JUSTID":
			cl.justID = true
		case name == "COUNT" && len(rest) > 1:
			rest = rest[1:]
			var ok bool
			count, ok = command.Int(rest[0])
			if !ok || count < 1 || count > math.MaxInt64/16 {
				return resp.Nil, refusal("ERR COUNT must be > 0")
			}
		default:
			return resp.Nil, errSyntax
		}
	}
	s, g, err := db.needGroup(args[1], args[2])
	if err != nil {
		return resp.Nil, err
	}

	c := g.touchConsumer(args[3], now)
	ids, cursor := cl.scan(s, g, start, count)
	var claimed, deleted []resp.Value
	for _, target := range ids {
		if e := s.log.get(target); e != nil {
			claimed = append(claimed, cl.take(g, c, e))
		} else {
			g.ack(target)
			deleted = append(deleted, target.reply())
		}
	}
	return resp.Array(cursor.reply(), resp.Array(claimed...), resp.Array(deleted...)), nil
}

// scan finds up to count pending entries that are claimable or deleted, looking
// at no more than ten times as many. The cursor is minID at the list's end.
func (cl *claimArgs) scan(s *stream, g *group, start id, count int64) (ids []id, cursor id) {
	looks := 10 * count
	for p := range g.pending.from(start) {
		if looks == 0 || int64(len(ids)) == count {
			return ids, p.id
		}
		looks--
		if p.claimable(cl.now, cl.minIdle) || s.log.get(p.id) == nil {
			ids = append(ids, p.id)
		}
	}
	return ids, minID
}
