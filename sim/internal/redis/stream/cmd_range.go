package stream

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func xlen(db *DB, _ int64, args []string) (resp.Value, error) {
	s, err := db.find(args[1])
	if s == nil {
		return resp.Int(0), err
	}
	return resp.Int(s.log.length), nil
}

// xrange is also XREVRANGE.
func xrange(db *DB, _ int64, args []string) (resp.Value, error) {
	from, to, walk := args[2], args[3], (*entryLog).ascend
	if args[0] == "XREVRANGE" {
		from, to, walk = to, from, (*entryLog).descend
	}
	start, end, err := parseRange(from, to)
	if err != nil {
		return resp.Nil, err
	}
	var count int64
	for option := range slices.Chunk(args[4:], 2) {
		if len(option) < 2 || command.Option(option[0]) != "COUNT" {
			return resp.Nil, errSyntax
		}
		if count, err = integerOr(option[1], errNotInteger); err != nil {
			return resp.Nil, err
		}
	}
	s, err := db.find(args[1])
	if s == nil {
		return resp.Array(), err
	}
	if len(args) > 4 && count <= 0 {
		return resp.NilArray, nil
	}
	return resp.Array(appendEntries(nil, walk(&s.log, start, end), count)...), nil
}
