package sandbox

import (
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/glob"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// matches follows Redis, where a lone star also matches the empty name.
func matches(pattern, name string) bool { return pattern == "*" || glob.Match(pattern, name) }

func matching(pattern string, names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !matches(pattern, name) })
}

type scanOptions struct {
	pattern  string
	kind     *string
	count    int64
	noValues bool
}

func (o scanOptions) selects(k *key) bool {
	return matches(o.pattern, k.name) && (o.kind == nil || *o.kind == command.Upper(k.kind))
}

var errCursor = resp.Error("ERR invalid cursor")

func parseScanOptions(name string, args []string) (o scanOptions, refusal resp.Value) {
	o.pattern, o.count = "*", 10
	for i := 0; i < len(args); i++ {
		option, valued := command.Option(args[i]), i+1 < len(args)
		switch {
		case option == "COUNT" && valued:
			i++
			var ok bool
			if o.count, ok = command.Int(args[i]); !ok {
				return o, errInteger
			}
			if o.count < 1 {
				return o, errSyntax
			}
		case option == "MATCH" && valued:
			i++
			o.pattern = args[i]
		case option == "TYPE" && valued && name == "SCAN":
			i++
			o.kind = new(command.Option(args[i]))
		case option == "NOVALUES" && name == "HSCAN":
			o.noValues = true
		case option == "NOVALUES":
			return o, resp.Error("ERR NOVALUES option can only be used in HSCAN")
		default:
			return o, errSyntax
		}
	}
	return o, resp.Nil
}

// scanKeys looks at COUNT keys and then filters them, so as in Redis a page may be
// empty before the end. The cursor is the serial number of the next key.
func scanKeys(db *database, r request) resp.Value {
	args := r.args
	cursor, ok := command.Unsigned(args[1])
	if !ok {
		return errCursor
	}
	o, refusal := parseScanOptions(args[0], args[2:])
	if refusal.IsError() {
		return refusal
	}
	var found []string
	var next uint64
	var seen int64
	db.keys.bySerial.Ascend(cursor, func(serial uint64, k *key) bool {
		if seen == o.count {
			next = serial
			return false
		}
		seen++
		if o.selects(k) {
			found = append(found, k.name)
		}
		return true
	})
	slices.Sort(found)
	return resp.Array(resp.Bulk(strconv.FormatUint(next, 10)), resp.Bulks(found...))
}

// lastPage is the reply to every scan of members. COUNT is only a hint, and Redis
// too gives all of a small collection at once.
func lastPage(found resp.Value) resp.Value { return resp.Array(resp.Bulk("0"), found) }

func scanMembers(db *database, r request) resp.Value {
	args := r.args
	if _, ok := command.Unsigned(args[2]); !ok {
		return errCursor
	}
	if !db.keys.has(args[1]) {
		return lastPage(resp.Array())
	}
	table, refusal := db.store.members(collectionKind(r.spec), args[1])
	if refusal.IsError() {
		return refusal
	}
	o, refusal := parseScanOptions(args[0], args[3:])
	if refusal.IsError() {
		return refusal
	}
	table = slices.DeleteFunc(table, func(row []resp.Value) bool { return !matches(o.pattern, row[0].Str) })
	if o.noValues {
		return lastPage(column(table, 0))
	}
	return lastPage(resp.Array(slices.Concat(table...)...))
}
