package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
	"github.com/redis/go-redis/v9"
)

// BenchmarkRoundTrip takes turns between an acklab process and Redis 8.8, so that
// both meet the same load on the machine. The ratio is of the median round trips,
// and mean-ratio also counts pauses such as garbage collection.
func BenchmarkRoundTrip(b *testing.B) {
	servers := realServers(b)
	i := slices.IndexFunc(servers, func(s realServer) bool { return strings.HasPrefix(s.version, "Redis 8.8.") })
	if i < 0 {
		testenv.Missing(b, "needs Redis 8.8: add its URL to ACKLAB_TEST_REDIS (comma-separated)")
	}
	for _, pending := range []int{1_000, 100_000} {
		b.Run(fmt.Sprint("pending=", pending), func(b *testing.B) {
			ours := newQueue(b, newSandbox(b, startServer(b)), pending)
			theirs := newQueue(b, servers[i].url, pending)
			for b.Loop() {
				ours.cycle(b)
				theirs.cycle(b)
			}
			b.ReportMetric(0, "ns/op")
			for step, name := range cycleSteps {
				ourMedian, ourMean := averages(ours.times[step])
				theirMedian, theirMean := averages(theirs.times[step])
				b.ReportMetric(ourMedian, name+"-acklab-µs")
				b.ReportMetric(theirMedian, name+"-redis-µs")
				b.ReportMetric(ourMedian/theirMedian, name+"-ratio")
				b.ReportMetric(ourMean/theirMean, name+"-mean-ratio")
			}
		})
	}
}

var cycleSteps = [...]string{"XADD", "XREADGROUP", "XAUTOCLAIM-none", "XAUTOCLAIM-one", "XACK"}

// queue is a stream whose group keeps a steady number of entries pending.
type queue struct {
	r       *redis.Client
	key     string
	pending []string // IDs, oldest first
	times   [len(cycleSteps)][]time.Duration
}

func newQueue(b *testing.B, redisURL string, pending int) *queue {
	q := &queue{r: connect(b, redisURL), key: "bench-" + rand.Text()}
	b.Cleanup(func() { do(b, q.r, "DEL "+q.key) })
	do(b, q.r, "XGROUP CREATE "+q.key+" workers 0 MKSTREAM")
	const batch = 1000
	for range pending / batch {
		replies, err := q.r.Pipelined(b.Context(), func(p redis.Pipeliner) error {
			for range batch {
				p.Do(b.Context(), "XADD", q.key, "*", "job", "resize")
			}
			return p.Do(b.Context(), "XREADGROUP", "GROUP", "workers", "slow", "STREAMS", q.key, ">").Err()
		})
		if err != nil {
			b.Fatal(err)
		}
		for _, reply := range replies[:batch] {
			q.pending = append(q.pending, reply.(*redis.Cmd).Val().(string))
		}
	}
	return q
}

// cycle adds and reads one entry, looks for idle ones and finds none, as a
// worker mostly does, and then claims and acknowledges the oldest.
func (q *queue) cycle(b *testing.B) {
	for step, args := range [len(cycleSteps)][]any{
		{"XADD", q.key, "*", "job", "resize"},
		{"XREADGROUP", "GROUP", "workers", "fast", "COUNT", "1", "STREAMS", q.key, ">"},
		{"XAUTOCLAIM", q.key, "workers", "fast", "3600000", "0", "COUNT", "10"},
		{"XAUTOCLAIM", q.key, "workers", "fast", "0", "0", "COUNT", "1"},
		{"XACK", q.key, "workers", q.pending[0]},
	} {
		start := time.Now()
		reply, err := q.r.Do(context.Background(), args...).Result()
		q.times[step] = append(q.times[step], time.Since(start))
		if err != nil || reply == int64(0) {
			b.Fatalf("%v: got %v and error %v", args, reply, err)
		}
		if id, added := reply.(string); added {
			q.pending = append(q.pending, id)
		}
	}
	q.pending = q.pending[1:]
}

// averages are in microseconds.
func averages(times []time.Duration) (median, mean float64) {
	slices.Sort(times)
	var sum time.Duration
	for _, t := range times {
		sum += t
	}
	return times[len(times)/2].Seconds() * 1e6, sum.Seconds() * 1e6 / float64(len(times))
}
