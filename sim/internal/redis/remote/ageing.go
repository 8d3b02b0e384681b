package remote

import (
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
	id       string
	owner    string
	released bool // by XNACK: it has no owner, and any claim takes it
	aged     bool // beyond the horizon
}

func pendingRows(reply resp.Value) []row {
	rows := make([]row, len(reply.Elems))
	for i, r := range reply.Elems {
		idle := r.At(2).Int
		rows[i] = row{id: r.At(0).Str, owner: r.At(1).Str, released: idle < 0, aged: idle >= horizon}
	}
	return rows
}

// age puts the rows in due beyond the horizon, the first of them furthest, and
// brings back those in rest.
func (st *store) age(key, groupName string, due, rest []row) {
	var commands [][]string
	claim := func(r row, option string, value int) {
		// Claiming for the owner with JUSTID changes nothing but times.
		commands = append(commands,
			[]string{"XCLAIM", key, groupName, r.owner, "0", r.id, option, strconv.Itoa(value), "JUSTID"})
	}
	for i, r := range due {
		claim(r, "TIME", 1+i)
	}
	for _, r := range rest {
		claim(r, "IDLE", 0)
	}
	st.exchangeMany(commands)
}

// ageFor prepares rows, in the order in which a claim will meet them, for one
// that takes at most count of them.
func (st *store) ageFor(key, groupName string, rows []row, minIdle, count int64) {
	g := st.group(key, groupName)
	var due, rest []row
	for _, r := range rows {
		switch {
		case r.released:
		case st.idle(g, r.id) >= minIdle:
			due = append(due, r)
		case r.aged:
			rest = append(rest, r)
		}
	}
	st.age(key, groupName, st.undeleted(key, due, count), st.undeleted(key, rest, int64(len(rest))))
}

// undeleted returns the first count rows that may be aged. From 7.0 on XCLAIM
// drops a deleted entry from the pending list, and no claim looks at its age.
func (st *store) undeleted(key string, rows []row, count int64) []row {
	if st.server.major < 7 {
		return rows[:min(count, int64(len(rows)))]
	}
	var kept []row
	for len(rows) > 0 && int64(len(kept)) < count {
		n := min(count-int64(len(kept)), int64(len(rows)))
		checks := make([][]string, n)
		for i, r := range rows[:n] {
			checks[i] = []string{"XRANGE", key, r.id, r.id}
		}
		for i, found := range st.exchangeMany(checks) {
			if len(found.Elems) > 0 {
				kept = append(kept, rows[i])
			}
		}
		rows = rows[n:]
	}
	return kept
}
