package sandbox_test

import (
	"slices"
	"strconv"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// batch is commands that Redis runs in one transaction, after TIME. Its clock
// stands still in there, so a sandbox set to that time must give the same IDs,
// idle times and times to live.
type batch struct {
	commands [][]string
	names    []string // of the commands, or of those that they run in Lua
	queued   []resp.Value
	exec     resp.Value
}

func playClocked(r *round, th theme) {
	start := time.Now().UnixMilli()
	g := newGenerator(r.seed, th, func() int64 { return start })
	c := r.Connect("a")
	for g.made < th.round {
		batches := make([]batch, 20)
		for i := range batches {
			batches[i] = r.newBatch(g)
		}
		r.ask(batches)
		for _, b := range batches {
			if !r.followClock(b.exec.At(0)) {
				return
			}
			r.check(c, b)
		}
	}
}

// newBatch mostly has one command. One in ten has several, and one command in ten goes through Lua.
func (r *round) newBatch(g *generator) batch {
	var b batch
	for len(b.commands) == 0 || g.IntN(10) == 0 {
		args := g.next()
		if diverges(args) {
			continue
		}
		args = r.confine(args)
		b.names = append(b.names, args[0])
		if g.IntN(10) == 0 {
			source := g.one("return redis.call(unpack(ARGV))", "return redis.pcall(unpack(ARGV))")
			args = slices.Concat([]string{g.pick("EVAL|EVAL|EVAL|EVAL_RO"), source, "0"}, args)
		}
		b.commands = append(b.commands, args)
	}
	return b
}

func (r *round) ask(batches []batch) {
	w := r.control
	for _, b := range batches {
		w.send("MULTI")
		w.send("TIME")
		for _, args := range b.commands {
			w.send(args...)
		}
		w.send("EXEC")
	}
	for i := range batches {
		b := &batches[i]
		w.read()
		w.read()
		for range b.commands {
			b.queued = append(b.queued, w.read())
		}
		b.exec = w.read()
	}
}

// followClock sets the sandbox to a reply of TIME. It reports false if that is a
// key's last millisecond, in which Redis still has the key and a sandbox does not.
func (r *round) followClock(reading resp.Value) bool {
	seconds, _ := strconv.ParseInt(reading.At(0).Str, 10, 64)
	micros, _ := strconv.ParseInt(reading.At(1).Str, 10, 64)
	now := seconds*1000 + micros/1000
	if now > r.Now() && slices.ContainsFunc(r.Keys(), func(key string) bool { return r.Peek("PEXPIRETIME", key).Int == now }) {
		return false
	}
	r.Advance(now)
	return true
}

// check sends a lone command as it is, unless it could wait.
func (r *round) check(c *sandbox.Conn, b batch) {
	do := func(args ...string) resp.Value {
		reply, _ := c.Do(args)
		return reply
	}
	if args := b.commands[0]; len(b.commands) == 1 && !mayWait(args) {
		want := b.exec.At(1)
		if b.queued[0].IsError() {
			want = b.queued[0]
		}
		r.note("alone", args)
		r.expect(b.names[0], masked(b.names[0], do(args...)), masked(b.names[0], want))
		return
	}
	do("MULTI")
	for i, args := range b.commands {
		r.note("queued", args)
		r.expect("queueing", exact(do(args...)), exact(b.queued[i]))
	}
	exec := do("EXEC")
	if exec.IsError() || b.exec.IsError() {
		r.expect("EXEC", exact(exec), exact(b.exec))
		return
	}
	for i, name := range b.names {
		r.expect(name, masked(name, exec.At(i)), masked(name, b.exec.At(i+1)))
	}
}

func mayWait(args []string) bool {
	spec, _ := command.Lookup(args)
	return spec != nil && spec.Is(command.Blocks) && (spec.Name[0] != 'X' || command.ParseRead(args).Block > 0)
}
