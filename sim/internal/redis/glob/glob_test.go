package glob_test

import (
	"context"
	crand "crypto/rand"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/glob"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, s string
		want       bool
	}{
		{"", "", true},
		{"", "a", false},
		{"*", "", false},
		{"*", "orders", true},
		{"o*s**", "orders", true},
		{"*.eu", "a.eu.b.eu", true},
		{"*.eu", "a.eu.b", false},
		{"h?llo", "hallo", true},
		{"h?llo", "hllo", false},
		{"?", "é", false},
		{"[a-c]", "b", true},
		{"[a-c]", "d", false},
		{"[z-a]", "m", true},
		{"[^a-c]", "b", false},
		{"[^a-c]", "d", true},
		{"[]", "]", false},
		{"[^]", "x", true},
		{`[\]]`, "]", true},
		{"[ab", "b", true},
		{"[", "[", false},
		{"[a-]", "^", true},
		{"[a-]", "-", false},
		{`\*`, "*", true},
		{`\*`, "a", false},
		{`a\`, `a\`, true},
		// A matcher that tries every split of the string would never finish this.
		{strings.Repeat("a*", 100) + "b", strings.Repeat("a", 1000), false},
	} {
		if got := glob.Match(c.pattern, c.s); got != c.want {
			t.Errorf("Match(%q, %q) = %v, want %v", c.pattern, c.s, got, c.want)
		}
	}
}

// TestSameAsRedis has SSCAN match random patterns against random members.
func TestSameAsRedis(t *testing.T) {
	client, ctx := redistest.Redis88(t).Client(t), context.Background()
	key := "acklab-test:" + crand.Text()
	defer client.Del(ctx, key)

	random := rand.New(rand.NewPCG(1, 0))
	word := func(longest int) string {
		const alphabet = `aab*?[[]]^-\`
		b := make([]byte, 1+random.IntN(longest))
		for i := range b {
			b[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(b)
	}
	members := []string{""}
	for range 100 {
		members = append(members, word(3))
	}
	slices.Sort(members)
	members = slices.Compact(members)
	if err := client.SAdd(ctx, key, members).Err(); err != nil {
		t.Fatal(err)
	}
	for range 2000 {
		pattern := word(7)
		if pattern == "*" {
			continue
		}
		want, _, err := client.SScan(ctx, key, 0, pattern, 1000).Result()
		if err != nil {
			t.Fatal(err)
		}
		slices.Sort(want)
		got := slices.DeleteFunc(slices.Clone(members), func(s string) bool { return !glob.Match(pattern, s) })
		if !slices.Equal(got, want) {
			t.Fatalf("%q matches %q, and in Redis %q", pattern, got, want)
		}
	}
}
