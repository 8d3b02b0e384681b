package golang_test

import (
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/program/golang"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// The explorer skips the rounds of a program that repeats itself, so one that only seems to would get a false verdict.
func TestOnlyAProgramThatGoesRoundRepeatsItsFingerprint(t *testing.T) {
	const nap = "time.Sleep(time.Second)"
	for text, repeats := range map[string]bool{
		"for {\n" + nap + "\n}":                                                                                                                   true,
		"for {\nstart := time.Now()\n_ = start\n" + nap + "\n}":                                                                                   true,
		"for range time.Tick(time.Second) {\n}":                                                                                                   true,
		"for n := 0; ; n = (n + 1) % 3 {\n" + nap + "\n}":                                                                                         true,
		"for {\nreply := rdb.Get(ctx, \"k\")\n_ = reply\n" + nap + "\n}":                                                                          true,
		"for {\nc, end := context.WithTimeout(ctx, time.Second)\n<-c.Done()\nend()\n}":                                                            true,
		"for range 100 {\n" + nap + "\n}":                                                                                                         false,
		"for range make([]int, 100) {\n" + nap + "\n}":                                                                                            false,
		"for n := 0; ; n++ {\n" + nap + "\n}":                                                                                                     false,
		"if n := 0; true {\nfor {\nn++\n" + nap + "\n}\n}":                                                                                        false,
		"for pause := time.Second; ; pause += time.Second {\ntime.Sleep(pause)\n}":                                                                false,
		"seen := map[int]bool{}\nfor {\nseen[len(seen)] = true\n" + nap + "\n}":                                                                   false,
		"w := &struct{ n *int }{new(int)}\nfor {\n*w.n++\n" + nap + "\n}":                                                                         false,
		"for {\ncount++\n" + nap + "\n}\n---\nvar count int":                                                                                      false,
		"for rand.IntN(1000) > 0 {\n" + nap + "\n}":                                                                                               false,
		"late := time.After(time.Hour)\nfor len(late) == 0 {\n" + nap + "\n}":                                                                     false,
		"c, end := context.WithTimeout(ctx, time.Hour)\ndefer end()\nfor c.Err() == nil {\n" + nap + "\n}":                                        false,
		"next := counter()\nfor {\nnext()\n" + nap + "\n}\n---\nfunc counter() func() {\nn := 0\nreturn func() { n++ }\n}":                        false,
		"one, two := counter(), counter()\nfor {\none()\n_ = two\n" + nap + "\n}\n---\nfunc counter() func() {\nn := 0\nreturn func() { n++ }\n}": false,
	} {
		code, err := golang.Compile(whole(text))
		if err != nil {
			t.Fatalf("%s\n%v", text, err)
		}
		now, seen := int64(1_700_000_000_000), map[uint64]bool{}
		process := code.Start(program.Env{Now: func() int64 { return now }})
		const waits = 20
		for left := waits; left > 0; {
			request, ok := process.Resume(resp.Nil)
			if !ok {
				t.Fatalf("%s\nended: %v", text, process.Err())
			}
			if request.Kind == program.Sleep {
				seen[process.Fingerprint()] = true
				now, left = now+request.Millis, left-1
			}
		}
		if process.Stop(); repeats && len(seen) > 4 || !repeats && len(seen) < waits {
			t.Errorf("%s\nhad %d fingerprints in %d waits", text, len(seen), waits)
		}
	}
}
