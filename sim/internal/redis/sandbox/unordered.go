package sandbox

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/glob"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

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

// matches follows Redis, where a lone star also matches the empty name.
func matches(pattern, name string) bool { return pattern == "*" || glob.Match(pattern, name) }

func matching(pattern string, names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !matches(pattern, name) })
}

// readHash gives HGETALL, HKEYS and HVALS the same order, that of the fields.
func (s *Sandbox) readHash(args []string) resp.Value {
	all := s.call("HGETALL", args[1])
	switch {
	case all.IsError() || args[0] == "HGETALL":
		return sorted(all, 2)
	case args[0] == "HKEYS":
		return column(rows(all, 2), 0)
	default:
		return column(rows(all, 2), 1)
	}
}

// members returns a set, a hash or a sorted set as rows sorted by name, with the
// value or score beside each. The first letter of the command says which type.
func (s *Sandbox) members(commandName, key string) (table [][]resp.Value, refusal resp.Value) {
	var all resp.Value
	width := 2
	switch commandName[0] {
	case 'H':
		all = s.call("HGETALL", key)
	case 'Z':
		all = s.call("ZRANGE", key, "0", "-1", "WITHSCORES")
	default:
		all, width = s.call("SMEMBERS", key), 1
	}
	if all.IsError() {
		return nil, all
	}
	return rows(all, width), resp.Nil
}

type scanOptions struct {
	pattern  string
	kind     *string
	count    int64
	noValues bool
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
			} else if o.count < 1 {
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
func (s *Sandbox) scanKeys(args []string) resp.Value {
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
	s.serials.Ascend(cursor, func(serial uint64, k *key) bool {
		if o.count--; o.count < 0 {
			next = serial
		} else if matches(o.pattern, k.name) && (o.kind == nil || *o.kind == command.Upper(k.kind)) {
			found = append(found, k.name)
		}
		return next == 0
	})
	slices.Sort(found)
	return resp.Array(resp.Bulk(strconv.FormatUint(next, 10)), resp.Bulks(found...))
}

// lastPage is the reply to every scan of members. COUNT is only a hint, and Redis
// too gives all of a small collection at once.
func lastPage(found resp.Value) resp.Value { return resp.Array(resp.Bulk("0"), found) }

func (s *Sandbox) scanMembers(args []string) resp.Value {
	if _, ok := command.Unsigned(args[2]); !ok {
		return errCursor
	}
	if s.keys[args[1]] == nil {
		return lastPage(resp.Array())
	}
	table, refusal := s.members(args[0], args[1])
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
