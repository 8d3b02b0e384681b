package stream

import (
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// A handler gets the time and the whole command, name first. Its error is a refusal.
type handler func(db *DB, now int64, args []string) (resp.Value, error)

// handlers are in the files cmd_*.go.
var handlers = map[string]handler{
	"XACK":       xack,
	"XACKDEL":    xackdel,
	"XADD":       xadd,
	"XAUTOCLAIM": xautoclaim,
	"XCFGSET":    xcfgset,
	"XCLAIM":     xclaim,
	"XDEL":       xdel,
	"XDELEX":     xdelex,
	"XGROUP":     xgroup,
	"XINFO":      xinfo,
	"XLEN":       xlen,
	"XNACK":      xnack,
	"XPENDING":   xpending,
	"XRANGE":     xrange,
	"XREAD":      xread,
	"XREADGROUP": xread,
	"XREVRANGE":  xrange,
	"XSETID":     xsetid,
	"XTRIM":      xtrim,
}
