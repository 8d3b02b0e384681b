package sandbox

import (
	"cmp"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Redis gives a set or a hash in no fixed order. A sandbox sorts them, so that runs repeat.

func readSets(db *database, r request) resp.Value { return sorted(db.store.call(r.args...), 1) }

// readHash gives HGETALL, HKEYS and HVALS the same order, that of the fields.
func readHash(db *database, r request) resp.Value {
	all := db.store.call("HGETALL", r.args[1])
	switch {
	case all.IsError() || r.spec.Name == "HGETALL":
		return sorted(all, 2)
	case r.spec.Name == "HKEYS":
		return column(rows(all, 2), 0)
	default:
		return column(rows(all, 2), 1)
	}
}

// collectionKind returns the type of key that a command on a hash, a sorted set or a set expects.
func collectionKind(spec *command.Spec) string {
	switch spec.Name[0] {
	case 'H':
		return "hash"
	case 'Z':
		return "zset"
	default:
		return "set"
	}
}

// rows cuts a flat array into rows of a width, sorted by their first elements.
func rows(flat resp.Value, width int) [][]resp.Value {
	return slices.SortedFunc(slices.Chunk(flat.Elems, width), func(a, b []resp.Value) int {
		return cmp.Compare(a[0].Str, b[0].Str)
	})
}

// sorted orders the rows of an array, and leaves any other reply alone.
func sorted(flat resp.Value, width int) resp.Value {
	if flat.Kind != resp.KindArray {
		return flat
	}
	return resp.Array(slices.Concat(rows(flat, width)...)...)
}

func column(table [][]resp.Value, i int) resp.Value {
	elems := make([]resp.Value, len(table))
	for at, row := range table {
		elems[at] = row[i]
	}
	return resp.Array(elems...)
}
