package embedded

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestASetIsCountedRightAfterAnyCommand(t *testing.T) {
	s, random := open(t), rand.New(rand.NewPCG(1, 2))
	commands := strings.Split("SADD K M M,SADD K M,SADD K M M M,SREM K M M,SMOVE K K M,DEL K,RENAME K K,COPY K K REPLACE,SUNIONSTORE K K K,SINTERSTORE K K K,SET K M,RPUSH K M,LPOP K", ",")
	for range 5000 {
		args := strings.Fields(commands[random.IntN(len(commands))])
		for i, arg := range args {
			if arg == "K" || arg == "M" {
				args[i] = arg + strconv.Itoa(random.IntN(3))
			}
		}
		_, _ = s.Do(1000, args)
		key := "K" + strconv.Itoa(random.IntN(3))
		size, _ := s.Do(1000, []string{"SCARD", key})
		if members, _ := s.Do(1000, []string{"SMEMBERS", key}); size.IsError() != members.IsError() || int(size.Int) != len(members.Elems) {
			t.Fatalf("after %v, %s has %v and SCARD says %v", args, key, members, size)
		}
	}
}

// BenchmarkCountASet has the small set as the baseline of the large one.
func BenchmarkCountASet(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := open(b)
			for i := range size {
				must(b, s, "SADD", "s", strconv.Itoa(i))
			}
			must(b, s, "SCARD", "s")
			for b.Loop() {
				must(b, s, "SADD", "s", "more")
				must(b, s, "SCARD", "s")
				must(b, s, "SREM", "s", "more")
			}
		})
	}
}
