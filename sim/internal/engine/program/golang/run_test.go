package golang_test

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var packages = map[string]string{
	"fmt": "fmt", "time": "time", "errors": "errors", "log": "log", "slices": "slices", "maps": "maps",
	"json": "encoding/json", "strings": "strings", "rand": "math/rand/v2", "cmp": "cmp", "iter": "iter",
}

// whole puts the body of run on the lines from 2 on, with the imports that it needs. What follows a line of --- comes after run.
func whole(text string) string {
	imports := []string{`"context"`, `"github.com/redis/go-redis/v9"`}
	for name, path := range packages {
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(text) {
			imports = append(imports, strconv.Quote(path))
		}
	}
	body, rest, _ := strings.Cut(strings.TrimPrefix(text, "\n"), "---\n")
	return "package main; import (" + strings.Join(imports, "; ") + "); func run(ctx context.Context, rdb *redis.Client, me string) error {\n" + body + "\nreturn nil }\n" + rest
}

func scenarioOf(t testing.TB, text, steps string) *scenario.Scenario {
	t.Helper()
	sc, err := scenario.Parse("s.yaml", fmt.Appendf(nil, `
title: T
queue: orders
jobs: {email: {takes: 1s, fails: [bad]}}
programs: {p: %q}
actors: {a: {program: p, job: email, vars: {n: 3, list: [x, y]}}, b: {program: p, job: email}}
steps: [%s]`, whole(text), steps))
	if err == nil {
		err = sc.CompileAll()
	}
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

// trace plays steps, and returns the events of those kinds. The run's error, if any, comes last.
func trace(t testing.TB, sc *scenario.Scenario, kinds ...world.Kind) string {
	t.Helper()
	var lines []string
	p, err := play.New(context.Background(), sc, play.Config{Observer: play.Listener(func(e world.Event) {
		for _, kind := range kinds {
			switch {
			case e.Kind != kind:
			case kind == world.Print:
				lines = append(lines, e.Text)
			case kind == world.Crash:
				lines = append(lines, fmt.Sprintf("crash at %d: %v", e.Line, e.Cause))
			default:
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d %s %s", e.Line, e.Kind, resp.Join(e.Args))))
			}
		}
	})})
	if err != nil {
		t.Fatal(err)
	}
	p.TakeAll(sc.Steps)
	if err := p.Finish(); err != nil && !strings.Contains(strings.Join(lines, "\n"), "crash at") {
		lines = append(lines, err.Error())
	}
	return strings.Join(lines, " | ")
}

const plainRun = "{start: a}, {wait: 1m}"

func TestWhatProgramsPrint(t *testing.T) {
	for name, c := range map[string]struct{ text, steps, want string }{
		"types, methods and generics": {text: `
q := &queue[shape]{}
q.push(square{3})
fmt.Println(q.items[0].area(), q.items, largest(2, 7, 4))
---
type shape interface{ area() int }
type square struct{ side int }
func (s square) area() int { return s.side * s.side }
func (s square) String() string { return "a square" }
type queue[T any] struct{ items []T }
func (q *queue[T]) push(item T) { q.items = append(q.items, item) }
func largest[T cmp.Ordered](all ...T) T { return slices.Max(all) }`, want: "9 [a square] 7"},
		"defer, panic and recover": {text: `
defer fmt.Println("last")
fmt.Println(safely(func() { var m map[string]int; m["a"] = 1 }))
fmt.Println(safely(func() { panic("own") }))
---
func safely(f func()) (err error) {
	defer func() { err = fmt.Errorf("caught %v", recover()) }()
	f()
	return nil
}`, want: "caught assignment to entry in nil map | caught own | last"},
		"loops have a variable for each turn": {text: `
var all []func() int
outer:
for i := 0; ; i++ {
	switch {
	case i == 1:
		continue outer
	case i == 3:
		break outer
	}
	all = append(all, func() int { return i })
}
println(all[0](), all[1]())`, want: "0 2"},
		"maps come in order": {text: `
m := map[string]int{"q": 1, "b": 2, "z": 3, "a": 4, "k": 5, "c": 6, "x": 7, "d": 8, "e": 9}
for key := range m {
	delete(m, "k")
	if key == "x" {
		break
	}
	fmt.Print(key)
}
fmt.Println(slices.Collect(maps.Values(m)), first(map[int]bool{10: true, 9: true, 11: true}), maps.Equal(m, maps.Clone(m)))
---
func first[M ~map[K]bool, K comparable](m M) (zero K) {
	for key := range m {
		return key
	}
	return zero
}`, want: "a | b | c | d | e | q | [4 2 6 8 9 1 7 3] 9 true"},
		"json and errors": {text: `
var order struct{ Name string ` + "`json:\"name\"`" + ` }
err := json.Unmarshal([]byte("{\"name\": \"o-1\"}"), &order)
text, _ := json.Marshal(order)
_, isOwn := errors.AsType[*own](fmt.Errorf("in: %w", &own{}))
fmt.Println(err, string(text), isOwn)
---
type own struct{}
func (*own) Error() string { return "own" }`, want: `<nil> {"name":"o-1"} true`},
		"a type with the client embedded": {text: `
w := worker{rdb}
var commands redis.Cmdable = w
fmt.Println(w.Incr(ctx, "n").Val(), commands.Incr(ctx, "n").Val(), w.Twice(ctx))
---
type worker struct{ *redis.Client }
func (w worker) Twice(ctx context.Context) int64 { return w.IncrBy(ctx, "n", 2).Val() }`, want: "1 2 4"},
		"iterators": {text: `
for n := range upTo(5) {
	defer fmt.Println("deferred", n)
	if n == 1 {
		break
	}
}
---
func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}`, want: "deferred 1 | deferred 0"},
		"vars and me": {text: `fmt.Println(me, vars["n"].(string), vars["list"])`, want: "a 3 [x y]"},
		"the clock": {text: `
start := time.Now()
time.Sleep(1500 * time.Millisecond)
<-time.After(time.Second)
err := work("order-1", "")
fmt.Println(start.UnixMilli(), start.Format(time.RFC3339), time.Since(start), err, work("bad", ""), errors.Is(work("bad", ""), errRefused))`,
			want: "1700000000000 2023-11-14T22:13:20Z 3.5s <nil> the job failed for bad true"},
		"tickers, timers and contexts": {text: `
start, ticker, stopped := time.Now(), time.NewTicker(2*time.Second), time.NewTimer(time.Second)
defer ticker.Stop()
short, cancel := context.WithTimeout(ctx, 5*time.Second)
defer cancel()
child, stop := context.WithCancel(short)
defer stop()
for stopped.Stop(); ; {
	select {
	case <-stopped.C:
		fmt.Println("never")
	case at := <-ticker.C:
		fmt.Println("tick", at.Sub(start))
	case <-child.Done():
		fmt.Println(time.Since(start), child.Err(), rdb.Ping(child).Err(), ctx.Err())
		return nil
	}
}`, want: "tick 2s | tick 4s | 5s context deadline exceeded context deadline exceeded <nil>"},
		"a channel of its own": {text: `
c := make(chan int, 2)
for i := range 3 {
	select {
	case c <- i:
	default:
		fmt.Println("full")
	}
}
close(c)
for n := range c {
	fmt.Println(n)
}`, want: "full | 0 | 1"},
		"redis.Nil and an unset Block": {text: `
_, err := rdb.XRead(ctx, &redis.XReadArgs{Streams: []string{"s", "0"}, Block: time.Second}).Result()
fmt.Println(err == redis.Nil, rdb.Get(ctx, "k").Err())
streams, _ := rdb.XRead(ctx, &redis.XReadArgs{Streams: []string{"s", "0"}}).Result()
fmt.Println(time.Now().Unix()%100, streams[0].Messages[0].Values)`,
			steps: "{start: a}, {wait: 30s}, {do: XADD s * f v}, {wait: 1s}", want: "true redis: nil | 30 map[f:v]"},
		"transactions and scripts": {text: `
for _, meddle := range []bool{false, true} {
	fmt.Println(rdb.Watch(ctx, func(tx *redis.Tx) error {
		if meddle {
			rdb.Incr(ctx, "n")
		}
		_, err := tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error { return pipe.Incr(ctx, "n").Err() })
		return err
	}, "n"))
}
fmt.Println(script.Run(ctx, rdb, []string{"n"}, 5).Int())
fmt.Println(redis.HasErrorPrefix(rdb.LPush(ctx, "n", strings.Repeat("x", 5000)).Err(), "WRONGTYPE"))
---
var script = redis.NewScript("return redis.call('INCRBY', KEYS[1], ARGV[1])")`, want: "<nil> | redis: transaction failed | 7 <nil> | true"},
		"a subscriber": {text: `
sub := rdb.Subscribe(ctx, "news")
defer sub.Close()
message, _ := sub.ReceiveMessage(ctx)
_, err := sub.ReceiveTimeout(ctx, time.Second)
fmt.Println(message.Payload, err)
select {
case <-sub.Channel():
case <-time.After(time.Second):
	fmt.Println("quiet")
}
for message := range sub.Channel() {
	fmt.Println(message.Payload)
}`, steps: "{start: a}, {wait: 1s}, {do: PUBLISH news one}, {wait: 5s}, {do: PUBLISH news two}, {do: PUBLISH news three}, {wait: 1s}",
			want: "one i/o timeout | quiet | two | three"},
		"go-redis sends again after a lost reply": {text: `
fmt.Println(rdb.Incr(ctx, "n").Result())`, steps: "{start: a}, {drop: a, what: reply}, {wait: 1s}", want: "2 <nil>"},
		"the database": {text: `
tx := db.Begin()
tx.Accept("o-1")
tx.Put("outbox", "o-1", "v")
fmt.Println(tx.Commit())
fmt.Println(accept("o-1"))
fmt.Println(db.Put("outbox", "a", ""), db.Delete("outbox", "none"))
fmt.Println(db.Rows("outbox"))
fmt.Println(db.Get("outbox", "b"))`, want: "true <nil> | false <nil> | <nil> <nil> | [{o-1 v} {a }] <nil> |  false <nil>"},
		"each life has its own package variables": {text: `
for range 2 {
	*count++
	total++
	fmt.Println(me, total)
	time.Sleep(time.Second)
}
---
var total = 10
var count = &total`, steps: "{start: a}, {start: b}, {wait: 5s}, {start: a}, {wait: 0s}", want: "a 12 | b 12 | a 14 | b 14 | a 12"},
		"a kill runs nothing that is deferred": {text: `
fmt.Println(rdb.Exists(ctx, "cleaned").Val())
sub := rdb.Subscribe(ctx, "news")
defer sub.Close()
defer rdb.Set(ctx, "cleaned", 1, 0)
defer func() { recover(); fmt.Println("deferred") }()
sub.ReceiveMessage(ctx)
fmt.Println("went on")`, steps: "{start: a}, {wait: 1s}, {kill: a}, {start: a}, {wait: 1s}", want: "0 | 0"},
		"a returned error":                      {text: "\nrdb.Ping(ctx)\nreturn rdb.Get(ctx, \"k\").Err()", want: "crash at 3: redis: nil"},
		"log.Fatal":                             {text: "\ndefer fmt.Println(1)\nfmt.Println(0)\nlog.Fatalf(\"no %d\", 7)", want: "0 | crash at 3: no 7"},
		"a fault":                               {text: "\ndefer func() { _ = me }()\nprintln(none()[0])\n---\nfunc none() []int {\nreturn nil }", want: "crash at 3: panic: runtime error: index out of range [0] with length 0"},
		"an empty loop":                         {text: "\nfor {\n}", want: "crash at 2: the program was stopped after 1000000 statements without a command, work or time.Sleep; look for a loop that never ends"},
		"a loop of goto":                        {text: "\nagain:\ngoto again", want: "crash at 3: the program was stopped after 1000000 statements without a command, work or time.Sleep; look for a loop that never ends"},
		"endless recursion":                     {text: "\ndefer func() { recover() }()\nreturn run(ctx, rdb, me)", want: "crash at 3: the program was stopped 1000 calls deep; look for a function that calls itself without end"},
		"a read that go-redis would give up on": {text: "\nrdb.Do(ctx, \"BLPOP\", \"k\", 4.5)\nrdb.Do(ctx, \"XREAD\", \"BLOCK\", 0, \"STREAMS\", \"s\", 0)", want: "crash at 3: XREAD is sent with Do, so go-redis would give up on it after 5s; call its own method of rdb, or block for less"},
		"a deadlock":                            {text: "\nmake(chan int) <- 1", want: "crash at 2: deadlock: the program waits on a channel, and has no other goroutine that could use it"},
		"waiting to be stopped":                 {text: "\nfmt.Println(1)\n<-ctx.Done()\nfmt.Println(2)", want: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.steps == "" {
				c.steps = plainRun
			}
			if got := trace(t, scenarioOf(t, c.text, c.steps), world.Print, world.Crash); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestEachRequestHasItsLineAndItsFieldsInOrder(t *testing.T) {
	sc := scenarioOf(t, `
defer rdb.Del(ctx, "last")
fields := map[string]any{"e": 1, "d": 1, "c": 1, "b": 1, "a": 1}
if me == "" {
} else if rdb.HSet(ctx, key(), fields).Err() == nil {
	for rdb.Incr(ctx, "n").Val() < 2 {
		_ = me
	}
}
rdb.TxPipelined(ctx, func(pipe redis.Pipeliner) error {
	pipe.XAdd(ctx, &redis.XAddArgs{
		Stream: "s", Values: fields})
	return nil
})
---
func key() string {
	return "h"
}`, plainRun)
	want := "5 command hset h a 1 b 1 c 1 d 1 e 1 | 6 command incr n | 6 command incr n | 10 command multi | 10 command xadd s * a 1 b 1 c 1 d 1 e 1 | 10 command exec | 2 command del last"
	for range 5 {
		if got := trace(t, sc, world.Command); got != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	}
	if code, _ := sc.Programs[0].Texts[0].Code(); fmt.Sprint(code.RequestLines, code.Works) != "[2 5 6 10] false" {
		t.Errorf("the lines with requests are %v, and it works: %v", code.RequestLines, code.Works)
	}
}

func TestChanceIsRepeatableButNewInEachLife(t *testing.T) {
	sc := scenarioOf(t, `fmt.Println(rand.N(time.Hour), rand.IntN(1<<40))`, "{start: a}, {wait: 1s}, {start: a}, {wait: 1s}")
	first := trace(t, sc, world.Print)
	if one, other, _ := strings.Cut(first, " | "); one == other || other == "" || trace(t, sc, world.Print) != first {
		t.Errorf("two lives drew %s", first)
	}
}
