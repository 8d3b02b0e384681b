package stream

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// What XDELEX and XACKDEL answer for each ID.
var (
	replyMissing = resp.Int(-1)
	replyDeleted = resp.Int(1)
	replyKept    = resp.Int(2)
)

// parseDeletion reads a policy and "IDS n id…", in either order. The commands'
// arity leaves no way to omit the IDs without a syntax error.
func parseDeletion(args []string) (policy refPolicy, ids []string, err error) {
	for len(args) > 0 {
		switch name := command.Option(args[0]); {
		case policy.option(name):
			args = args[1:]
		case name == "IDS" && len(args) > 1:
			n, ok := command.Int(args[1])
			if !ok || n < 1 {
				return "", nil, refusal("ERR Number of IDs must be a positive integer")
			}
			args = args[2:]
			if n > int64(len(args)) {
				return "", nil, refusal("ERR The `numids` parameter must match the number of arguments")
			}
			ids, args = args[:n], args[n:]
		default:
			return "", nil, errSyntax
		}
	}
	return policy, ids, nil
}

// deleteEach answers for each ID with remove, unless the stream or group is missing.
func deleteEach(args []string, found bool, remove func(id, refPolicy) resp.Value) (resp.Value, error) {
	policy, texts, err := parseDeletion(args)
	if err != nil {
		return resp.Nil, err
	}
	replies := slices.Repeat([]resp.Value{replyMissing}, len(texts))
	if !found {
		return resp.Array(replies...), nil
	}
	ids, err := parseIDs(texts)
	for i, target := range ids {
		replies[i] = remove(target, policy)
	}
	return resp.Array(replies...), err
}

func xdelex(db *DB, _ int64, args []string) (resp.Value, error) {
	s, err := db.find(args[1])
	if err != nil {
		return resp.Nil, err
	}
	return deleteEach(args[2:], s != nil, func(target id, policy refPolicy) resp.Value {
		switch {
		case !s.applyPolicy(target, policy):
			return replyKept
		case s.log.delete(target):
			return replyDeleted
		default:
			return replyMissing
		}
	})
}

func xackdel(db *DB, _ int64, args []string) (resp.Value, error) {
	s, g, err := db.findGroup(args[1], args[2])
	if err != nil {
		return resp.Nil, err
	}
	return deleteEach(args[3:], g != nil, func(target id, policy refPolicy) resp.Value {
		switch {
		case !g.ack(target):
			return replyMissing
		case !s.applyPolicy(target, policy):
			return replyKept
		default:
			s.log.delete(target)
			return replyDeleted
		}
	})
}

func xdel(db *DB, _ int64, args []string) (resp.Value, error) {
	s, err := db.find(args[1])
	if s == nil {
		return resp.Int(0), err
	}
	return countIDs(args[2:], s.log.delete)
}

func xack(db *DB, _ int64, args []string) (resp.Value, error) {
	_, g, err := db.findGroup(args[1], args[2])
	if g == nil {
		return resp.Int(0), err
	}
	return countIDs(args[3:], g.ack)
}

// countIDs counts the IDs for which do succeeds. If one is malformed, it does nothing.
func countIDs(args []string, do func(id) bool) (resp.Value, error) {
	ids, err := parseIDs(args)
	done := 0
	for _, target := range ids {
		if do(target) {
			done++
		}
	}
	return resp.Int(done), err
}
