package stream

import (
	"math"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// readArgs is a parsed XREAD or XREADGROUP.
type readArgs struct {
	now       int64
	grouped   bool // it is XREADGROUP
	hasGroup  bool // the GROUP option was given
	group     string
	consumer  string
	count     int64 // for each stream; 0 is no limit
	noAck     bool
	claim     bool
	minIdle   int64
	keys, ids []string
}

func (r *readArgs) parse(args []string) error {
	for len(args) > 0 {
		if len(args) > 1 && command.Option(args[0]) == "STREAMS" {
			return r.parseStreams(args[1:])
		}
		n, err := r.option(args)
		if err != nil {
			return err
		}
		args = args[n:]
	}
	return errSyntax
}

func (r *readArgs) option(args []string) (n int, err error) {
	name := command.Option(args[0])
	switch {
	case name == "COUNT" && len(args) > 1:
		r.count, err = integerOr(args[1], errNotInteger)
		r.count = max(r.count, 0)
		return 2, err
	case name == "BLOCK" && len(args) > 1:
		return 2, checkTimeout(args[1], r.now)
	case name == "GROUP" && len(args) > 2:
		n, r.hasGroup, r.group, r.consumer = 3, true, args[1], args[2]
	case name == "NOACK":
		n, r.noAck = 1, true
	case name == "CLAIM" && len(args) > 1:
		n, r.claim = 2, true
		r.minIdle, err = integerOr(args[1], "ERR min-idle-time is not an integer or out of range")
		if r.minIdle < 0 {
			err = refusal("ERR min-idle-time must be a positive integer")
		}
	default:
		return 0, errSyntax
	}
	if !r.grouped {
		return 0, refusef("ERR The %s option is only supported by XREADGROUP. You called XREAD instead.", name)
	}
	return n, err
}

func checkTimeout(s string, now int64) error {
	ms, err := integerOr(s, "ERR timeout is not an integer or out of range")
	switch {
	case ms < 0:
		return refusal("ERR timeout is negative")
	case ms > math.MaxInt64-now:
		return refusal("ERR timeout is out of range")
	}
	return err
}

func (r *readArgs) parseStreams(args []string) error {
	switch odd := len(args)%2 != 0; {
	case odd && r.grouped:
		return refusal("ERR Unbalanced 'xreadgroup' list of streams: for each stream key an ID or '>' must be specified.")
	case odd:
		return refusal("ERR Unbalanced 'xread' list of streams: for each stream key an ID, '+', or '$' must be specified.")
	case r.grouped && !r.hasGroup:
		return refusal("ERR Missing GROUP option for XREADGROUP")
	}
	r.keys, r.ids = args[:len(args)/2], args[len(args)/2:]
	return nil
}

// source is one stream to read from.
type source struct {
	stream *stream // nil if XREAD names an unused key
	group  *group
	after  id // maxID stands for ">"
}

func (r *readArgs) findSource(db *DB, key, from string) (src source, err error) {
	if src.stream, src.group, err = db.findGroup(key, r.group); err != nil {
		return src, err
	}
	switch s := src.stream; {
	case r.grouped && src.group == nil:
		err = refusef("NOGROUP No such key '%s' or consumer group '%s' in XREADGROUP with GROUP option", key, r.group)
	case r.grouped && (from == "$" || from == "+"):
		err = refusef("ERR The %s ID is meaningless in the context of XREADGROUP: you want to read the history of "+
			"this consumer by specifying a proper ID, or use the > ID to get new messages. "+
			"The %[1]s ID would just return an empty result set.", from)
	case from == ">" && !r.grouped:
		err = refusal("ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.")
	case from == ">", from == "$":
		src.after = maxID
	case from == "+":
		if s != nil && s.log.length > 0 {
			src.after = s.log.last().id.prev()
		}
	default:
		src.after, err = parseID(from)
	}
	return src, err
}

// xread is also XREADGROUP. It checks every stream before it reads any.
func xread(db *DB, now int64, args []string) (resp.Value, error) {
	r := readArgs{now: now, grouped: args[0] == "XREADGROUP"}
	if err := r.parse(args[1:]); err != nil {
		return resp.Nil, err
	}
	sources := make([]source, len(r.keys))
	for i, key := range r.keys {
		var err error
		if sources[i], err = r.findSource(db, key, r.ids[i]); err != nil {
			return resp.Nil, err
		}
	}
	var replies []resp.Value
	for i, src := range sources {
		if entries, ok := r.read(src); ok {
			replies = append(replies, resp.Array(resp.Bulk(r.keys[i]), resp.Array(entries...)))
		}
	}
	if replies == nil {
		return resp.NilArray, nil
	}
	return resp.Array(replies...), nil
}

// read also reports whether the stream has a place in the reply.
func (r *readArgs) read(src source) (entries []resp.Value, listed bool) {
	s, g := src.stream, src.group
	if !r.grouped {
		if s != nil && src.after != maxID {
			entries = appendEntries(nil, s.log.ascend(src.after.next(), maxID), r.count)
		}
		return entries, entries != nil
	}
	c := g.touchConsumer(r.consumer, r.now)
	if src.after != maxID {
		r.claim = false // Redis forgets the option for the streams that follow, too
		return r.history(s, g, c, src.after), true
	}
	if r.claim {
		entries = r.reclaim(s, g, c)
	}
	entries = r.deliver(s, g, c, entries)
	return entries, entries != nil
}

func (r *readArgs) full(n int) bool { return r.count > 0 && int64(n) >= r.count }

// history delivers c's own pending entries again.
func (r *readArgs) history(s *stream, g *group, c *consumer, after id) []resp.Value {
	var ids []id
	for p := range c.pending.from(after.next()) {
		ids = append(ids, p.id)
		if r.full(len(ids)) {
			break
		}
	}
	replies := make([]resp.Value, len(ids))
	for i, target := range ids {
		fields := resp.NilArray
		if e := s.log.get(target); e != nil {
			fields = e.fields
			g.assign(target, c, r.now).countDelivery()
		}
		replies[i] = resp.Array(target.reply(), fields)
	}
	return replies
}

// reclaim hands c the entries that have been idle for long enough, each with
// the idle time and delivery count that it had until now. A released entry
// counts as delivered at time 0.
func (r *readArgs) reclaim(s *stream, g *group, c *consumer) []resp.Value {
	var due []*pendingEntry
	for p := range g.claimOrder.Scan {
		if r.full(len(due)) || !p.claimable(r.now, r.minIdle) {
			break
		}
		if s.log.get(p.id) != nil {
			due = append(due, p)
		}
	}
	var replies []resp.Value
	for _, p := range due {
		fields, idle := s.log.get(p.id).fields, r.now-p.deliveredAt
		replies = append(replies, resp.Array(p.id.reply(), fields, resp.Int(idle), resp.Int(p.deliveries)))
		g.assign(p.id, c, r.now).countDelivery()
		c.activeAt = r.now
	}
	return replies
}

// deliver appends the entries that are new to g.
func (r *readArgs) deliver(s *stream, g *group, c *consumer, replies []resp.Value) []resp.Value {
	if g.lastID == maxID {
		return replies
	}
	for e := range s.log.ascend(g.lastID.next(), maxID) {
		if r.full(len(replies)) {
			break
		}
		g.advance(&s.log, e.id)
		if !r.noAck {
			g.assign(e.id, c, r.now).deliveries = 1
			c.activeAt = r.now
		}
		if r.claim {
			replies = append(replies, resp.Array(e.id.reply(), e.fields, resp.Int(0), resp.Int(0)))
		} else {
			replies = append(replies, e.reply())
		}
	}
	return replies
}
