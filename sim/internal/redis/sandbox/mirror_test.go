package sandbox_test

import (
	"strconv"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// mirror is a round in which each of the sandbox's connections has a twin on the server.
type mirror struct {
	*round
	twins  map[*sandbox.Conn]*wire
	queued map[*sandbox.Conn][]string // the names of the commands in its transaction
}

// playMirrored has one more connection watch every key, to see which commands spoil that.
func playMirrored(r *round, th theme) {
	m := &mirror{round: r, twins: map[*sandbox.Conn]*wire{}, queued: map[*sandbox.Conn][]string{}}
	defer func() {
		for c := range m.twins {
			m.disconnect(c)
		}
	}()
	g := timelessGenerator(r.seed, th)
	watcher := m.connect("watcher")
	conns := []*sandbox.Conn{m.connect("0"), m.connect("1"), m.connect("2"), m.connect("3")}
	for g.made < th.round {
		i := g.IntN(len(conns))
		if c := conns[i]; c.Parked() {
			if g.IntN(4) > 0 {
				continue
			}
			m.disconnect(c)
			conns[i] = m.connect(c.Name)
		}
		c, args := conns[i], g.next()
		if diverges(args) || divergesAmong(args, len(c.Subscriptions()), len(m.queued[c]) > 0) {
			continue
		}
		m.send(watcher, strings.Fields("WATCH s t l m z y k j e f h"))
		m.note(c.Name, args)
		m.send(c, args)
		m.send(watcher, []string{"MULTI"})
		m.send(watcher, []string{"EXEC"})
	}
}

// timelessGenerator makes nothing that depends on how much real time passes.
func timelessGenerator(seed uint64, th theme) *generator {
	g := newGenerator(seed, th, nil)
	g.timeless = true
	seconds := 0
	ttl := func() string { seconds += 100_000; return strconv.Itoa(seconds) }
	g.pools["ttl"] = ttl
	g.pools["pttl"] = func() string { return ttl() + "000" }
	g.pools["at"] = func() string { return g.pick("5|9000000000|9000000001") }
	g.pools["at-ms"] = func() string { return g.pick("5|9000000000000|9000000000499|9000000000500") }
	g.pools["wait"] = func() string { return g.pick("0|0|0|1e6|-0.0001|inf|nan|0x1p20|1e400|1e9999|1_0") }
	g.pools["id"] = func() string { return strconv.Itoa(max(g.ms-g.IntN(4), 1)) }
	return g
}

func (m *mirror) connect(name string) *sandbox.Conn {
	c := m.Connect(name)
	m.twins[c] = dialWire(m.t, m.options)
	return c
}

// disconnect has the server drop the twin, so that it is gone before the next command.
func (m *mirror) disconnect(c *sandbox.Conn) {
	c.Close()
	m.control.do("CLIENT", "KILL", "ID", m.twins[c].id)
	m.twins[c].conn.Close()
	delete(m.twins, c)
}

func (m *mirror) send(c *sandbox.Conn, args []string) {
	args = m.confine(args)
	reply, parked := c.Do(args)
	if deadline, ok := m.NextDeadline(); ok && deadline < m.Now()+60_000 {
		// Real time could reach this timeout, so Redis is not asked.
		m.compared--
		m.Advance(deadline)
		m.Woken()
		return
	}
	m.twins[c].send(args...)
	m.twins[c].flush()
	if parked {
		for tries := 0; !m.blocked(c) && tries < 2000; tries++ {
			time.Sleep(time.Millisecond)
		}
	} else {
		m.compare(c, args[0], reply)
	}
	for _, w := range m.Woken() {
		m.compare(w.Conn, "a parked command", w.Reply)
	}
	for other := range m.twins {
		for push, ok := other.Receive(); ok; push, ok = other.Receive() {
			m.compare(other, "a push", push)
		}
		if c.Name != "watcher" && other.Parked() && !m.blocked(other) {
			m.expect("the wait of "+other.Name, "parked", exact(m.twins[other].read()))
		}
	}
}

func (m *mirror) blocked(c *sandbox.Conn) bool {
	_, flags, _ := strings.Cut(m.control.do("CLIENT", "LIST", "ID", m.twins[c].id).Str, " flags=")
	return strings.Contains(strings.Fields(flags)[0], "b")
}

func (m *mirror) compare(c *sandbox.Conn, name string, reply resp.Value) {
	want, err := m.twins[c].tryRead()
	if err != nil {
		want = resp.Error("no reply: " + err.Error())
	}
	m.expect(name+" on "+c.Name, m.masked(c, name, reply), m.masked(c, name, want))
	switch {
	case name == "MULTI" && !reply.IsError():
		m.queued[c] = []string{name}
	case reply.Str == "QUEUED":
		m.queued[c] = append(m.queued[c], name)
	case name == "EXEC" || (name == "DISCARD" || name == "RESET") && !reply.IsError():
		m.queued[c] = nil
	}
	if name == "RESET" && !reply.IsError() {
		m.twins[c].greet(m.options)
	}
}

func (m *mirror) masked(c *sandbox.Conn, name string, v resp.Value) string {
	if name != "EXEC" || v.Kind != resp.KindArray || len(v.Elems) >= len(m.queued[c]) {
		return maskedWithoutClock(name, v)
	}
	parts := make([]string, len(v.Elems))
	for i, e := range v.Elems {
		parts[i] = maskedWithoutClock(m.queued[c][i+1], e)
	}
	return "[" + strings.Join(parts, " ") + "]"
}
