package stream

import (
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func xpending(db *DB, now int64, args []string) (resp.Value, error) {
	if len(args) == 3 {
		_, g, err := db.needGroup(args[1], args[2])
		if err != nil {
			return resp.Nil, err
		}
		return pendingSummary(g), nil
	}
	q, err := parsePendingQuery(args[3:])
	if err != nil {
		return resp.Nil, err
	}
	_, g, err := db.needGroup(args[1], args[2])
	if err != nil {
		return resp.Nil, err
	}
	list := g.pending
	if len(q.consumer) > 0 {
		c := g.consumer(q.consumer[0])
		if c == nil {
			return resp.Array(), nil
		}
		list = c.pending
	}
	var rows []resp.Value
	for p := range list.from(q.start) {
		if int64(len(rows)) >= q.count || q.end.less(p.id) {
			break
		}
		if p.claimable(now, q.minIdle) {
			rows = append(rows, resp.Array(p.id.reply(), resp.Bulk(p.ownerName()), resp.Int(p.idle(now)), resp.Int(p.deliveries)))
		}
	}
	return resp.Array(rows...), nil
}

type pendingQuery struct {
	minIdle    int64
	start, end id
	count      int64
	consumer   []string // Redis uses the first and ignores any others
}

func parsePendingQuery(args []string) (q pendingQuery, err error) {
	if len(args) < 3 || len(args) > 6 {
		return q, errSyntax
	}
	if command.Option(args[0]) == "IDLE" {
		if q.minIdle, err = integerOr(args[1], errNotInteger); err != nil {
			return q, err
		}
		args = args[2:]
		if len(args) < 3 {
			return q, errSyntax
		}
	}
	if q.count, err = integerOr(args[2], errNotInteger); err != nil {
		return q, err
	}
	q.consumer = args[3:]
	q.start, q.end, err = parseRange(args[0], args[1])
	return q, err
}

// pendingSummary is the short form of XPENDING.
func pendingSummary(g *group) resp.Value {
	first, ok := g.pending.Min()
	if !ok {
		return resp.Array(resp.Int(0), resp.Nil, resp.Nil, resp.NilArray)
	}
	last, _ := g.pending.Max()
	var owners []resp.Value
	for name, c := range g.consumers.Scan {
		if n := c.pending.Len(); n > 0 {
			owners = append(owners, resp.Bulks(name, strconv.Itoa(n)))
		}
	}
	return resp.Array(resp.Int(g.pending.Len()), first.id.reply(), last.id.reply(), resp.Array(owners...))
}
