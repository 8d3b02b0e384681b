package remote

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Real milliseconds pass between any two commands, so the server cannot be
// given true idle times and left to compare them. Instead a claim asks for
// an idle time of `horizon`, about 31 years. Just before, the entries that are
// virtually due are made older than that, and the others younger. The server
// still does the claiming, with its own cursor, counts and deleted entries.
const horizon = 1_000_000_000_000

var horizonText = strconv.Itoa(horizon)

// row is a pending entry as the server lists it.
type row struct {
	id        string
	owner     string
	released  bool // by XNACK: it has no owner, and any claim takes it
	backdated bool // beyond the horizon
}

func pendingRows(reply resp.Value) []row {
	rows := make([]row, len(reply.Elems))
	for i, r := range reply.Elems {
		idle := r.At(2).Int
		rows[i] = row{id: r.At(0).Str, owner: r.At(1).Str, released: idle < 0, backdated: idle >= horizon}
	}
	return rows
}

// pendingList is one group's pending list on the server, at one virtual time.
type pendingList struct {
	conn       *storeConn
	server     version
	now        int64
	key, group string
	times      *groupTimes
}

// rows lists at most count entries, from start on.
func (p pendingList) rows(start string, count int64) []row {
	return pendingRows(p.conn.call("XPENDING", p.key, p.group, start, "+", strconv.FormatInt(count, 10)))
}

// lookUp lists those of some entries that are pending.
func (p pendingList) lookUp(ids []entryID) (rows []row) {
	lookups := make([][]string, len(ids))
	for i, id := range ids {
		lookups[i] = []string{"XPENDING", p.key, p.group, id.String(), id.String(), "1"}
	}
	for _, reply := range p.conn.exchangeMany(lookups) {
		rows = append(rows, pendingRows(reply)...)
	}
	return rows
}

// isDue reports whether an entry has been idle for minIdle on the virtual clock.
func (p pendingList) isDue(r row, minIdle int64) bool { return p.times.idle(r.id, p.now) >= minIdle }

// backdate puts the rows in due beyond the horizon, the first of them furthest, and
// brings back those in rest.
func (p pendingList) backdate(due, rest []row) {
	var commands [][]string
	claim := func(r row, option string, value int) {
		// Claiming for the owner with JUSTID changes nothing but times.
		commands = append(commands,
			[]string{"XCLAIM", p.key, p.group, r.owner, "0", r.id, option, strconv.Itoa(value), "JUSTID"})
	}
	for i, r := range due {
		claim(r, "TIME", 1+i)
	}
	for _, r := range rest {
		claim(r, "IDLE", 0)
	}
	p.conn.exchangeMany(commands)
}

// prepareClaim backdates for a claim that will meet rows in this order, and take at most count of them.
func (p pendingList) prepareClaim(rows []row, minIdle, count int64) {
	var due, rest []row
	for _, r := range rows {
		switch {
		case r.released:
		case p.isDue(r, minIdle):
			due = append(due, r)
		case r.backdated:
			rest = append(rest, r)
		}
	}
	p.backdate(p.undeleted(due, count), p.undeleted(rest, int64(len(rest))))
}

// undeleted returns the first count rows that may be backdated. From 7.0 on XCLAIM
// drops a deleted entry from the pending list, and no claim looks at its age.
func (p pendingList) undeleted(rows []row, count int64) []row {
	if p.server.claimsDeleted() {
		return rows[:min(count, int64(len(rows)))]
	}
	var kept []row
	for len(rows) > 0 && int64(len(kept)) < count {
		n := min(count-int64(len(kept)), int64(len(rows)))
		checks := make([][]string, n)
		for i, r := range rows[:n] {
			checks[i] = []string{"XRANGE", p.key, r.id, r.id}
		}
		for i, found := range p.conn.exchangeMany(checks) {
			if len(found.Elems) > 0 {
				kept = append(kept, rows[i])
			}
		}
		rows = rows[n:]
	}
	return kept
}

// prepareReadClaim prepares for XREADGROUP's CLAIM, which takes entries in the
// order of their last delivery.
func (p pendingList) prepareReadClaim(minIdle, count int64) {
	rows := p.rows("-", mostPending)
	for _, r := range rows {
		if r.released {
			p.times.deliver(r.id, 0)
		}
	}
	slices.SortFunc(rows, func(a, b row) int {
		x, y := p.times.deliveries[a.id], p.times.deliveries[b.id]
		return cmp.Or(cmp.Compare(x.at, y.at), cmp.Compare(x.serial, y.serial))
	})
	// One that an earlier claim left beyond the horizon could jump the queue.
	backdated := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.backdated })
	p.backdate(nil, p.undeleted(backdated, mostPending))
	for i := range rows {
		rows[i].backdated = false
	}
	p.prepareClaim(rows, minIdle, count)
}

// noteClaimed records the entries, or their bare IDs, that XCLAIM or XAUTOCLAIM took from rows
// and gave a delivery time. Where the server returns nil for a deleted entry, that was the next row to be due.
func (p pendingList) noteClaimed(consumer string, entries resp.Value, rows []row, minIdle, at int64) {
	p.times.touchConsumer(consumer, p.now, len(entries.Elems) > 0)
	for _, entry := range entries.Elems {
		id := cmp.Or(entry.Str, entry.At(0).Str)
		if p.server.claimsDeleted() {
			i := slices.IndexFunc(rows, func(r row) bool { return r.id == id || id == "" && p.isDue(r, minIdle) })
			if i >= 0 {
				id, rows = rows[i].id, rows[i+1:]
			}
		}
		p.times.deliver(id, at)
	}
}
