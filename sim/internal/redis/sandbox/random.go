package sandbox

import (
	"math/rand/v2"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// random makes a sandbox's random choices, which are the same in every run.
type random struct{ source rand.PCG }

func newRandom() random { return random{*rand.NewPCG(uint64(DefaultEpoch), 0)} }

// choose returns a number below n. It uses only the generator's raw output,
// which stays the same from one Go release to the next.
func (r *random) choose(n int) int { return int(r.source.Uint64() % uint64(n)) }

// sample returns up to count different rows of a table, which it shuffles.
func (r *random) sample(table [][]resp.Value, count int64) [][]resp.Value {
	if count >= int64(len(table)) {
		return table
	}
	for i := range int(count) {
		j := i + r.choose(len(table)-i)
		table[i], table[j] = table[j], table[i]
	}
	return table[:count]
}

// sampleWithRepeats returns count rows of a table that is not empty.
func (r *random) sampleWithRepeats(table [][]resp.Value, count int64) (picked [][]resp.Value, refusal resp.Value) {
	if count > MaxArguments {
		return nil, overLimit("a command may pick", MaxArguments, "members")
	}
	var bytes int64
	for range count {
		row := table[r.choose(len(table))]
		bytes += replyBytes(resp.Array(row...))
		if bytes > MaxReply {
			return nil, errReplyLimit
		}
		picked = append(picked, row)
	}
	return picked, resp.Nil
}
