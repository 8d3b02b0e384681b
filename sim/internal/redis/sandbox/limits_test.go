package sandbox_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

var largest = strings.Repeat("x", sandbox.MaxArgument)

func connect(t *testing.T) (*sandbox.Sandbox, *sandbox.Conn) {
	s := sandbox.New(embedded.New(), sandbox.DefaultEpoch, nil)
	t.Cleanup(func() { s.Close() })
	return s, s.Connect("a")
}

func do(c *sandbox.Conn, args ...string) resp.Value {
	reply, _ := c.Do(args)
	return reply
}

func namesLimit(reply resp.Value, limit string) bool {
	return reply.IsError() && strings.Contains(reply.Str, "acklab limit") && strings.Contains(reply.Str, limit)
}

func repeat(line, word string, n int) []string {
	return append(strings.Fields(line), slices.Repeat([]string{word}, n)...)
}

func TestOneCommandCannotAskForTooMuch(t *testing.T) {
	_, c := connect(t)
	do(c, "SET", "k", largest)
	do(c, "HSET", "h", "f", largest)
	do(c, "SADD", "e", largest)
	do(c, "XADD", "s", "1", "f", largest)
	longName := largest[:sandbox.MaxName+1]
	for _, test := range []struct {
		args  []string
		limit string
	}{
		{[]string{"SET", "k", largest + "x"}, "1 MiB"},
		{repeat("DEL", "j", sandbox.MaxArguments), "262144 arguments"},
		{[]string{"SETRANGE", "j", "500000000", "x"}, "64 MiB"},
		{[]string{"SETRANGE", "j", "9223372036854775807", "x"}, "64 MiB"},
		{[]string{"SRANDMEMBER", "e", "-9000000000000"}, "262144 members"},
		{[]string{"SRANDMEMBER", "e", "-1000"}, "256 MiB"},
		{repeat("MGET", "k", 1000), "256 MiB"},
		{repeat("HMGET h", "f", 1000), "256 MiB"},
		{repeat("XCLAIM s g a 0", "1", 1000), "256 MiB"},
		{[]string{"KEYS", longName}, "512 bytes"},
		{[]string{"XAUTOCLAIM", "s", "g", longName, "0", "0"}, "512 bytes"},
		{repeat("SUBSCRIBE", "news", sandbox.MaxNames+1), "10000 channels"},
		{repeat("WATCH", "k", sandbox.MaxNames+1), "10000 keys"},
	} {
		if reply := do(c, test.args...); !namesLimit(reply, test.limit) {
			t.Errorf("%.40s: %.200s", strings.Join(test.args[:2], " "), reply)
		}
	}
	if reply := do(c, "DBSIZE"); reply.Int != 4 {
		t.Errorf("afterwards DBSIZE is %s", reply)
	}
}

func TestAFullSandboxWorksAgainOnceThereIsRoom(t *testing.T) {
	for name, grow := range map[string]func(key string) []string{
		"XADD":        func(string) []string { return []string{"XADD", "1", "*", "f", largest} },
		"APPEND":      func(key string) []string { return []string{"APPEND", key[:1], largest} },
		"COPY":        func(key string) []string { return []string{"COPY", "e", key} },
		"SUNIONSTORE": func(key string) []string { return []string{"SUNIONSTORE", key, "e"} },
	} {
		t.Run(name, func(t *testing.T) {
			_, c := connect(t)
			do(c, "SADD", "e", largest)
			n, reply := 0, resp.Nil
			for ; n < 100 && !reply.IsError(); n++ {
				reply = do(c, grow(strconv.Itoa(n))...)
			}
			if n != sandbox.MaxBytes/sandbox.MaxArgument-1 || !namesLimit(reply, "64 MiB") {
				t.Fatalf("after %d: %.200s", n, reply)
			}
			do(c, "DEL", "1")
			if reply := do(c, grow("1")...); reply.IsError() {
				t.Errorf("after DEL: %s", reply)
			}
		})
	}
}

func TestWhatWasTrimmedDoesNotCount(t *testing.T) {
	_, c := connect(t)
	for i := range 200 {
		if reply := do(c, "XADD", "s", "MAXLEN", "2", "*", "f", largest); reply.IsError() {
			t.Fatalf("entry %d: %s", i, reply)
		}
	}
}

func TestHundredThousandEntriesFitButNotEndlessPendingLists(t *testing.T) {
	_, c := connect(t)
	for i := range 100_000 {
		if reply := do(c, "XADD", "orders", "*", "order", "order-"+strconv.Itoa(i), "customer", "someone"); reply.IsError() {
			t.Fatalf("entry %d: %s", i, reply)
		}
	}
	groups, reply := 0, resp.Nil
	for consumer := largest[:sandbox.MaxName]; groups < 10 && !reply.IsError(); groups++ {
		do(c, "XGROUP", "CREATE", "orders", strconv.Itoa(groups), "0")
		reply = do(c, "XREADGROUP", "GROUP", strconv.Itoa(groups), consumer, "STREAMS", "orders", ">")
	}
	if groups < 2 || groups == 10 {
		t.Errorf("%d groups read everything", groups-1)
	}
}

func TestATransactionIsLimited(t *testing.T) {
	_, c := connect(t)
	do(c, "XADD", "s", "*", "f", largest)
	do(c, "MULTI")
	for range 300 {
		do(c, "XRANGE", "s", "-", "+")
	}
	if replies := do(c, "EXEC"); replies.At(0).IsError() || !namesLimit(replies.At(299), "256 MiB") {
		t.Errorf("the last reply of EXEC is %.100s", replies.At(299))
	}
	do(c, "MULTI")
	if reply := do(c, repeat("RPUSH l", largest, 65)...); !namesLimit(reply, "64 MiB") || !do(c, "EXEC").IsError() {
		t.Errorf("queueing too much: %s", reply)
	}
}

func TestASubscriberThatNeverReadsIsCutOff(t *testing.T) {
	s, publisher := connect(t)
	slow, quick := s.Connect("slow"), s.Connect("quick")
	do(slow, "SUBSCRIBE", "news")
	do(quick, "SUBSCRIBE", "news")
	var heard resp.Value
	for range 40 {
		heard = do(publisher, "PUBLISH", "news", largest)
		quick.Receive()
	}
	if reply := do(slow, "PING"); heard.Int != 1 || !namesLimit(reply, "32 MiB") || do(quick, "PING").IsError() {
		t.Errorf("%s heard the last message, and the slow one is told %s", heard, reply)
	}
}

// FuzzCommands sends lines to a sandbox that has a key of each type. Nothing may
// panic, in the sandbox or behind it, and the sandbox must go on working.
func FuzzCommands(f *testing.F) {
	const most, least = "9223372036854775807", "-9223372036854775808"
	operands := []string{"", "s g", "l 0 " + most, "k " + least, "z " + most + " " + least, "h f 1e999999999",
		"e " + most, "2 z e", "s g a 0 0 COUNT " + most, "l m LEFT LEFT " + most, "1 l LEFT COUNT " + most}
	for _, name := range command.Names() {
		f.Add(name + " " + strings.Join(operands, "\n"+name+" "))
	}
	f.Fuzz(func(t *testing.T, lines string) {
		b := newBench(t)
		b.play(`
			a XGROUP CREATE s g 0 MKSTREAM
			a XADD s 1 f v
			a XREADGROUP GROUP g a STREAMS s >
			a RPUSH l a b
			a SET k 1
			a HSET h f 1
			a SADD e a b
			a ZADD z 1 a 2 b`)
		c := b.Connect("fuzz")
		for line := range strings.Lines(lines) {
			args, _ := resp.Split(line)
			reply, parked := c.Do(args)
			if strings.Contains(reply.String(), "embedded Redis failed") {
				t.Errorf("%s: %s", line, reply)
			}
			if parked {
				c = b.Connect("fuzz")
			}
			b.Advance(b.Now() + 1000)
		}
		b.Woken()
		b.play("a PING => PONG")
		if b.Err() != nil {
			t.Error(b.Err())
		}
	})
}
