package remote

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// mostPending is more entries than a sandbox can hold. A server allocates by
// XAUTOCLAIM's COUNT, and some versions crash on a huge one.
const mostPending = 1 << 22

func (st *store) xclaim(args []string) resp.Value {
	key, groupName := args[1], args[2]
	var lookups [][]string
	for _, arg := range args[5:] {
		id, ok := parseID(arg)
		if !ok {
			break
		}
		lookups = append(lookups, []string{"XPENDING", key, groupName, id.String(), id.String(), "1"})
	}
	at, valid := st.deliveryTime(args[5+len(lookups):])
	minIdle, _ := command.Int(args[4])
	if valid {
		// The last such option wins. An ID that is named twice may be due again at once.
		if minIdle > 0 && st.now-at >= minIdle {
			args = append(args, "TIME", "1")
		} else {
			args = append(args, "IDLE", "0")
		}
	}
	var rows []row
	if minIdle > 0 || st.server.major < 7 {
		for _, reply := range st.exchangeMany(lookups) {
			rows = append(rows, pendingRows(reply)...)
		}
	}
	if minIdle > 0 {
		st.ageFor(key, groupName, rows, minIdle, mostPending)
		args[4] = horizonText
	}
	reply := st.call(args...)
	if !reply.IsError() {
		st.claimed(args, reply, rows, minIdle, at)
	}
	return reply
}

// deliveryTime reads XCLAIM's options for the time that claimed entries get.
func (st *store) deliveryTime(options []string) (at int64, valid bool) {
	at = st.now
	for i := 0; i < len(options); i++ {
		option := command.Option(options[i])
		if option == "FORCE" || option == "JUSTID" {
			continue
		}
		if i++; i == len(options) {
			return 0, false
		}
		switch n, _ := command.Int(options[i]); option {
		case "IDLE":
			at = st.now - n
		case "TIME":
			at = n
		}
	}
	if at < 0 || at > st.now {
		at = st.now
	}
	return at, true
}

func (st *store) xautoclaim(args []string) resp.Value {
	key, groupName := args[1], args[2]
	count := int64(100)
	for i := 6; i+1 < len(args); i++ {
		if command.Option(args[i]) == "COUNT" {
			i++
			if count, _ = command.Int(args[i]); count > math.MaxInt64/16 {
				count = 0
			}
			count = min(count, mostPending)
			args[i] = strconv.FormatInt(count, 10)
		}
	}
	minIdle, _ := command.Int(args[4])
	var rows []row
	if count > 0 && (minIdle > 0 || st.server.major < 7) {
		// XAUTOCLAIM looks at up to ten times COUNT entries.
		rows = pendingRows(st.call("XPENDING", key, groupName, args[5], "+", strconv.FormatInt(10*count, 10)))
	}
	if minIdle > 0 {
		// Ageing an entry costs Redis 8 a walk over the younger ones, so it is
		// avoided when the claim will meet only entries that are due.
		args[4] = "0"
		g := st.group(key, groupName)
		met := rows[:min(max(count, 0), int64(len(rows)))]
		if slices.ContainsFunc(met, func(r row) bool { return st.idle(g, r.id) < minIdle }) {
			st.ageFor(key, groupName, rows, minIdle, count)
			args[4] = horizonText
		}
	}
	reply := st.call(args...)
	if !reply.IsError() {
		st.claimed(args, reply.At(1), rows, minIdle, st.now)
	}
	return reply
}

// claimed records the entries, or their bare IDs, that XCLAIM or XAUTOCLAIM took
// from rows. Redis 6.2 claims a deleted entry too, but returns nil for it; that
// was the next row to be due.
func (st *store) claimed(args []string, entries resp.Value, rows []row, minIdle, at int64) {
	g := st.group(args[1], args[2])
	st.visit(g, args[3], len(entries.Elems) > 0)
	for _, entry := range entries.Elems {
		id := cmp.Or(entry.Str, entry.At(0).Str)
		if st.server.major < 7 {
			i := slices.IndexFunc(rows, func(r row) bool {
				return r.id == id || id == "" && st.idle(g, r.id) >= minIdle
			})
			if i >= 0 {
				id, rows = rows[i].id, rows[i+1:]
			}
		}
		st.deliver(g, id, at)
	}
}
