package stream

import (
	"math"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// nackArgs is a parsed XNACK.
type nackArgs struct {
	mode       string
	ids        []string
	retryCount int64 // negative unless given
	force      bool
}

func (r *nackArgs) parse(args []string) error {
	r.mode, r.retryCount = command.Option(args[0]), -1
	if r.mode != "SILENT" && r.mode != "FAIL" && r.mode != "FATAL" {
		return refusal("ERR mode must be SILENT, FAIL, or FATAL")
	}
	for args = args[1:]; len(args) > 0; {
		n, err := r.option(args)
		if err != nil {
			return err
		}
		args = args[n:]
	}
	if r.ids == nil {
		return refusal("ERR syntax error, expected IDS keyword")
	}
	return nil
}

func (r *nackArgs) option(args []string) (n int, err error) {
	switch name := command.Option(args[0]); {
	case name == "FORCE":
		r.force = true
		return 1, nil
	case name == "RETRYCOUNT" && len(args) > 1:
		r.retryCount, err = atLeast(0, args[1], "ERR Invalid RETRYCOUNT value, must be >= 0")
		return 2, err
	case name == "IDS" && len(args) > 1:
		count, ok := command.Int(args[1])
		if !ok || count < 1 || count > math.MaxInt32 {
			return 0, refusal("ERR numids must be a positive integer")
		}
		if count > int64(len(args)-2) {
			return 0, refusal("ERR number of IDs doesn't match numids")
		}
		r.ids = args[2 : 2+count]
		return 2 + len(r.ids), nil
	default:
		return 0, refusef("ERR Unrecognized XNACK option '%s'", args[0])
	}
}

func xnack(db *DB, _ int64, args []string) (resp.Value, error) {
	s, g, err := db.needGroup(args[1], args[2])
	if err != nil {
		return resp.Nil, err
	}
	var r nackArgs
	if err := r.parse(args[3:]); err != nil {
		return resp.Nil, err
	}
	return countIDs(r.ids, func(target id) bool {
		if g.find(target) == nil && (!r.force || s.log.get(target) == nil) {
			return false
		}
		switch p := g.assign(target, nil, 0); {
		case r.retryCount >= 0:
			p.deliveries = r.retryCount
		case r.mode == "FATAL":
			p.deliveries = math.MaxInt64
		case r.mode == "SILENT":
			p.deliveries = max(p.deliveries-1, 0)
		}
		return true
	})
}
