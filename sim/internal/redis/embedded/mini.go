package embedded

import (
	"bufio"
	"bytes"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// mini is miniredis without its port. It calls the command handlers directly, on the caller's goroutine.
type mini struct {
	redis *miniredis.Miniredis
	peer  *server.Peer // nil until the first command: a run that uses only streams needs no server
	out   bytes.Buffer
	sizes setSizes
}

func newMini() *mini {
	m := &mini{redis: miniredis.NewMiniRedis(), sizes: setSizes{}}
	// Nothing that reaches miniredis depends on the time, but it would read the wall clock.
	m.redis.SetTime(time.Unix(0, 0))
	return m
}

func (m *mini) do(args ...string) resp.Value {
	if m.peer == nil {
		// Dial is the only way to start miniredis without a listener.
		conn, err := m.redis.Dial()
		if err != nil {
			panic(err)
		}
		conn.Close()
		m.peer = server.NewPeer(bufio.NewWriterSize(&m.out, 512))
	}
	if len(args) > 1 && len(m.sizes) > 0 && !m.redis.Exists(args[1]) {
		delete(m.sizes, args[1])
	}
	m.out.Reset()
	m.redis.Server().Dispatch(m.peer, args)
	m.peer.Flush()
	reply, _, _ := resp.Decode(m.out.String()) // anything else is nil
	m.sizes.follow(args, reply)
	if m.out.Cap() > keptBuffer {
		m.out = bytes.Buffer{}
	}
	return reply
}

// keptBuffer is the largest buffer that is kept for the next reply.
const keptBuffer = 16 << 10

// unlock frees the lock that miniredis keeps if a handler panics, and drops any half-written reply.
func (m *mini) unlock() {
	m.redis.TryLock()
	m.redis.Unlock()
	if m.peer != nil {
		m.peer = server.NewPeer(bufio.NewWriterSize(&m.out, 512))
	}
}
