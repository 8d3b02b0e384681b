package sandbox

import (
	"math"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func randomKey(db *database, _ request) resp.Value {
	if db.keys.count() == 0 {
		return resp.Nil
	}
	name, _ := db.keys.sorted.GetAt(db.random.choose(db.keys.count()))
	return resp.Bulk(name)
}

func popRandom(db *database, r request) resp.Value {
	args := r.args
	if len(args) > 3 {
		return errSyntax
	}
	count, ok := int64(1), true
	if len(args) == 3 {
		count, ok = command.Int(args[2])
	}
	if !ok || count < 0 {
		return resp.Error("ERR value is out of range, must be positive")
	}
	table, refusal := db.store.members(collectionKind(r.spec), args[1])
	if refusal.IsError() {
		return refusal
	}
	popped := column(db.random.sample(table, count), 0)
	if len(popped.Elems) > 0 {
		db.write(append([]string{"SREM", args[1]}, popped.Texts()...)...)
	}
	if len(args) == 2 {
		return popped.At(0)
	}
	return popped
}

func randomMembers(db *database, r request) resp.Value {
	args := r.args
	count, paired, refusal := parseRandom(args)
	if refusal.IsError() {
		return refusal
	}
	table, refusal := db.store.members(collectionKind(r.spec), args[1])
	if refusal.IsError() {
		return refusal
	}
	var picked [][]resp.Value
	if count >= 0 || len(table) == 0 {
		picked = db.random.sample(table, max(count, 0))
	} else if picked, refusal = db.random.sampleWithRepeats(table, -count); refusal.IsError() {
		return refusal
	}
	switch {
	case paired:
		return resp.Array(slices.Concat(picked...)...)
	case len(args) == 2:
		return column(picked, 0).At(0)
	default:
		return column(picked, 0)
	}
}

// parseRandom reads the count, and WITHVALUES or WITHSCORES.
func parseRandom(args []string) (count int64, paired bool, refusal resp.Value) {
	if len(args) == 2 {
		return 1, false, resp.Nil
	}
	option := "WITHSCORES"
	switch {
	case args[0] == "HRANDFIELD":
		option = "WITHVALUES"
	case args[0] == "SRANDMEMBER" && len(args) > 3:
		return 0, false, errSyntax
	}
	count, ok := command.Int(args[2])
	paired = len(args) > 3
	switch {
	case !ok:
		refusal = errInteger
	case count == math.MinInt64:
		refusal = resp.Errorf("ERR value is out of range, value must between %d and %d", count+1, int64(math.MaxInt64))
	case paired && (len(args) > 4 || command.Option(args[3]) != option):
		refusal = errSyntax
	case paired && max(count, -count) > math.MaxInt64/2:
		refusal = resp.Error("ERR value is out of range")
	}
	return count, paired, refusal
}
