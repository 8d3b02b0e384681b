package sandbox_test

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// wire is a bare connection, since a client library hides pushes and kinds of reply.
type wire struct {
	t    *testing.T
	conn net.Conn
	in   *bufio.Reader
	out  []byte // sent at the next flush or read
	id   string
}

func dialWire(t *testing.T, options *redis.Options) *wire {
	conn, err := options.Dialer(t.Context(), options.Network, options.Addr)
	if err != nil {
		t.Fatal(err)
	}
	w := &wire{t: t, conn: conn, in: bufio.NewReader(conn)}
	w.greet(options)
	w.id = w.do("CLIENT", "ID").Text()
	return w
}

func (w *wire) greet(options *redis.Options) {
	if options.Password != "" {
		w.do("AUTH", cmp.Or(options.Username, "default"), options.Password)
	}
	w.do("SELECT", strconv.Itoa(options.DB))
}

func (w *wire) do(args ...string) resp.Value {
	w.send(args...)
	return w.read()
}

func (w *wire) send(args ...string) {
	w.out = fmt.Appendf(w.out, "*%d\r\n", len(args))
	for _, arg := range args {
		w.out = fmt.Appendf(w.out, "$%d\r\n%s\r\n", len(arg), arg)
	}
}

func (w *wire) flush() {
	if len(w.out) == 0 {
		return
	}
	if _, err := w.conn.Write(w.out); err != nil {
		w.t.Fatal(err)
	}
	w.out = w.out[:0]
}

func (w *wire) read() resp.Value {
	v, err := w.tryRead()
	if err != nil {
		w.t.Fatal(err)
	}
	return v
}

func (w *wire) tryRead() (resp.Value, error) {
	w.flush()
	if err := w.conn.SetReadDeadline(time.Now().Add(5 * time.Second)); err != nil {
		return resp.Nil, err
	}
	line, err := w.in.ReadString('\n')
	if err != nil {
		return resp.Nil, err
	}
	text := line[1 : len(line)-2]
	switch n, _ := strconv.ParseInt(text, 10, 64); {
	case line[0] == '+':
		return resp.Status(text), nil
	case line[0] == '-':
		return resp.Error(text), nil
	case line[0] == ':':
		return resp.Int(n), nil
	case line[0] == '$' && n < 0:
		return resp.Nil, nil
	case line[0] == '$':
		bulk := make([]byte, n+2)
		_, err := io.ReadFull(w.in, bulk)
		return resp.Bulk(string(bulk[:n])), err
	case n < 0:
		return resp.NilArray, nil
	default:
		elems := make([]resp.Value, n)
		for i := 0; i < len(elems) && err == nil; i++ {
			elems[i], err = w.tryRead()
		}
		return resp.Array(elems...), err
	}
}
