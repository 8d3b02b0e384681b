package sandbox_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// atSizes measures op in an embedded sandbox that fill has been sent to 1,000 or
// 100,000 times. In a line, # stands for a count, OLDEST for that less the size,
// and ; separates commands.
func atSizes(b *testing.B, name, fill string, op func(s *sandbox.Sandbox, send func(line string, n int), n int)) {
	for _, size := range []int{1000, 100_000} {
		b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
			s := sandbox.New(embedded.New(), sandbox.DefaultEpoch, nil)
			defer s.Close()
			c := s.Connect("a")
			send := func(line string, n int) {
				line = strings.ReplaceAll(strings.ReplaceAll(line, "#", strconv.Itoa(n)), "OLDEST", strconv.Itoa(n-size))
				for text := range strings.SplitSeq(line, ";") {
					if reply, _ := c.Do(strings.Fields(text)); reply.IsError() {
						b.Fatal(text, reply)
					}
				}
			}
			send("XGROUP CREATE s g 0 MKSTREAM", 0)
			for n := 1; n <= size; n++ {
				send(fill, n)
			}
			for n := size + 1; b.Loop(); n++ {
				op(s, send, n)
			}
		})
	}
}

// BenchmarkSize shows whether the cost of commands grows with their data. Each
// line leaves the data at its size.
func BenchmarkSize(b *testing.B) {
	const pending, list = "XADD s # f v; XREADGROUP GROUP g ann STREAMS s >", "LPUSH l #"
	for _, c := range []struct{ name, fill, line string }{
		{"XADD+XREADGROUP+XACK+XDEL", pending, pending + "; XACK s g OLDEST; XDEL s OLDEST"},
		{"XAUTOCLAIM", pending, "XAUTOCLAIM s g bob 1 0 COUNT 10"},
		{"XPENDING", pending, "XPENDING s g"},
		{"LPUSH+RPOP", list, "LPUSH l #; RPOP l"},
		{"RPUSH+BLPOP", list, "RPUSH l #; BLPOP l 0"},
		{"LMOVE", list, "LMOVE l l RIGHT LEFT"},
		{"LLEN", list, "LLEN l"},
		{"LRANGE", list, "LRANGE l -10 -1"},
		{"SCAN", "SET k# v", "SCAN 500"},
		{"SCARD", "SADD e #", "SCARD e"},
		{"ZADD+ZPOPMIN", "ZADD z # #", "ZADD z # #; ZPOPMIN z"},
	} {
		atSizes(b, c.name, c.fill, func(_ *sandbox.Sandbox, send func(string, int), n int) { send(c.line, n) })
	}
	atSizes(b, "FirstKeys", "SET k# v", func(s *sandbox.Sandbox, _ func(string, int), _ int) { s.FirstKeys(50) })
}
