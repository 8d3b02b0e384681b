package remote

import (
	"math"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// mostPending is more entries than a sandbox can hold. A server allocates by
// XAUTOCLAIM's COUNT, and some versions crash on a huge one.
const mostPending = 1 << 22

func (s *streams) xclaim(args []string) resp.Value {
	pending := s.pendingList(args[1], args[2])
	var ids []entryID
	for _, arg := range args[5:] {
		id, ok := parseID(arg)
		if !ok {
			break
		}
		ids = append(ids, id)
	}
	at, valid := deliveryTime(s.now, args[5+len(ids):])
	minIdle, _ := command.Int(args[4])
	if valid {
		// The last such option wins. An ID that is named twice may be due again at once.
		if minIdle > 0 && s.now-at >= minIdle {
			args = append(args, "TIME", "1")
		} else {
			args = append(args, "IDLE", "0")
		}
	}
	var rows []row
	if minIdle > 0 || s.server.claimsDeleted() {
		rows = pending.lookUp(ids)
	}
	if minIdle > 0 {
		pending.prepareClaim(rows, minIdle, mostPending)
		args[4] = horizonText
	}
	reply := s.conn.call(args...)
	if !reply.IsError() {
		pending.noteClaimed(args[3], reply, rows, minIdle, at)
	}
	return reply
}

// deliveryTime reads XCLAIM's options for the time that claimed entries get.
func deliveryTime(now int64, options []string) (at int64, valid bool) {
	at = now
	for i := 0; i < len(options); i++ {
		option := command.Option(options[i])
		if option == "FORCE" || option == "JUSTID" {
			continue
		}
		i++
		if i == len(options) {
			return 0, false
		}
		switch n, _ := command.Int(options[i]); option {
		case "IDLE":
			at = now - n
		case "TIME":
			at = n
		}
	}
	if at < 0 || at > now {
		at = now
	}
	return at, true
}

func (s *streams) xautoclaim(args []string) resp.Value {
	pending := s.pendingList(args[1], args[2])
	count := int64(100)
	for i := 6; i+1 < len(args); i++ {
		if command.Option(args[i]) == "COUNT" {
			i++
			count, _ = command.Int(args[i])
			if count > math.MaxInt64/16 {
				count = 0
			}
			count = min(count, mostPending)
			args[i] = strconv.FormatInt(count, 10)
		}
	}
	minIdle, _ := command.Int(args[4])
	var rows []row
	if count > 0 && (minIdle > 0 || s.server.claimsDeleted()) {
		// XAUTOCLAIM looks at up to ten times COUNT entries.
		rows = pending.rows(args[5], 10*count)
	}
	if minIdle > 0 {
		// Backdating an entry costs Redis 8 a walk over the younger ones, so it is
		// avoided when the claim will meet only entries that are due.
		args[4] = "0"
		met := rows[:min(max(count, 0), int64(len(rows)))]
		if slices.ContainsFunc(met, func(r row) bool { return !pending.isDue(r, minIdle) }) {
			pending.prepareClaim(rows, minIdle, count)
			args[4] = horizonText
		}
	}
	reply := s.conn.call(args...)
	if !reply.IsError() {
		pending.noteClaimed(args[3], reply.At(1), rows, minIdle, s.now)
	}
	return reply
}
