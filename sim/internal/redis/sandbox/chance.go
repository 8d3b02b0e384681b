package sandbox

import (
	"math"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// choose returns a number below n. It uses only the generator's raw output,
// which stays the same from one Go release to the next.
func (s *Sandbox) choose(n int) int { return int(s.chance.Uint64() % uint64(n)) }

// sample returns up to count different rows of a table, which it shuffles.
func (s *Sandbox) sample(table [][]resp.Value, count int64) [][]resp.Value {
	if count >= int64(len(table)) {
		return table
	}
	for i := range int(count) {
		j := i + s.choose(len(table)-i)
		table[i], table[j] = table[j], table[i]
	}
	return table[:count]
}

func (s *Sandbox) randomKey() resp.Value {
	if len(s.keys) == 0 {
		return resp.Nil
	}
	name, _ := s.names.GetAt(s.choose(len(s.keys)))
	return resp.Bulk(name)
}

func (s *Sandbox) popRandom(args []string) resp.Value {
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
	table, refusal := s.members(args[0], args[1])
	if refusal.IsError() {
		return refusal
	}
	popped := column(s.sample(table, count), 0)
	if len(popped.Elems) > 0 {
		s.write(append([]string{"SREM", args[1]}, popped.Texts()...)...)
	}
	if len(args) == 2 {
		return popped.At(0)
	}
	return popped
}

func (s *Sandbox) randomMembers(args []string) resp.Value {
	count, paired, refusal := parseRandom(args)
	if refusal.IsError() {
		return refusal
	}
	table, refusal := s.members(args[0], args[1])
	if refusal.IsError() {
		return refusal
	}
	var picked [][]resp.Value
	if count >= 0 || len(table) == 0 {
		picked = s.sample(table, max(count, 0))
	} else if picked, refusal = s.sampleWithRepeats(table, -count); refusal.IsError() {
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

func (s *Sandbox) sampleWithRepeats(table [][]resp.Value, count int64) (picked [][]resp.Value, refusal resp.Value) {
	if count > MaxArguments {
		return nil, overLimit("a command may pick", MaxArguments, "members")
	}
	var bytes int64
	for range count {
		row := table[s.choose(len(table))]
		if bytes += replyBytes(resp.Array(row...)); bytes > MaxReply {
			return nil, errReplyLimit
		}
		picked = append(picked, row)
	}
	return picked, resp.Nil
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
