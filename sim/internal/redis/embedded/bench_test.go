package embedded

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func must(b *testing.B, s *Store, args ...string) resp.Value {
	reply, err := s.Do(1000, args)
	if err != nil || reply.IsError() {
		b.Fatalf("%s: %v %v", resp.Join(args), reply, err)
	}
	return reply
}

// BenchmarkOpen is the fixed cost of a run.
func BenchmarkOpen(b *testing.B) {
	for name, args := range map[string][]string{"stream": {"XADD", "s", "*", "f", "v"}, "string": {"SET", "k", "v"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := New()
				must(b, s, args...)
				s.Close()
			}
		})
	}
}

// BenchmarkPending shows whether the cost of a command grows with the pending list.
func BenchmarkPending(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		run := func(name string, op func(b *testing.B, s *Store, i int)) {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				s := open(b)
				must(b, s, "XGROUP", "CREATE", "s", "g", "0", "MKSTREAM")
				for range size {
					must(b, s, "XADD", "s", "*", "f", "v")
				}
				must(b, s, "XREADGROUP", "GROUP", "g", "ann", "STREAMS", "s", ">")
				for i := 0; b.Loop(); i++ {
					op(b, s, i)
				}
			})
		}
		// One round of all three keeps the stream and the pending list at their size.
		limit := strconv.Itoa(size)
		run("XADD+XREADGROUP+XACK", func(b *testing.B, s *Store, i int) {
			must(b, s, "XADD", "s", "MAXLEN", "~", limit, "*", "f", "v")
			must(b, s, "XREADGROUP", "GROUP", "g", "ann", "COUNT", "1", "STREAMS", "s", ">")
			must(b, s, "XACK", "s", "g", "1000-"+strconv.Itoa(i))
		})
		for _, c := range []struct{ name, line string }{
			{"XAUTOCLAIM none idle", "XAUTOCLAIM s g bob 1 0 COUNT 10"},
			{"XAUTOCLAIM ten", "XAUTOCLAIM s g bob 0 1000-500 COUNT 10"},
			{"XREADGROUP CLAIM ten", "XREADGROUP GROUP g bob COUNT 10 CLAIM 0 STREAMS s >"},
			{"XPENDING summary", "XPENDING s g"},
			{"XPENDING ten", "XPENDING s g 1000-500 + 10"},
			{"XINFO GROUPS", "XINFO GROUPS s"},
			{"XINFO STREAM", "XINFO STREAM s"},
		} {
			args := strings.Fields(c.line)
			run(c.name, func(b *testing.B, s *Store, _ int) { must(b, s, args...) })
		}
	}
}
