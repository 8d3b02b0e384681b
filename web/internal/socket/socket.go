// Package socket has the WebSocket that keeps a page up to date. It knows nothing of what the messages mean.
package socket

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/visitor"
)

const (
	// timeout is for a browser that does not answer, or does not read.
	timeout = 60 * time.Second
	// PingEvery is how often to call [Conn.Ping], which also keeps a proxy from closing a quiet socket.
	PingEvery = 20 * time.Second
)

// writeBuffers are lent to a socket only while it writes.
var writeBuffers sync.Pool

// Server upgrades requests, and keeps count of their sockets.
type Server struct {
	Lifetime context.Context // its end closes every socket
	Origin   request.Origin
	Open     *prometheus.GaugeVec // by route

	serving sync.WaitGroup
}

// Serve upgrades a request, and has use work the socket until that ends or the server stops.
// It answers a request that cannot be upgraded itself.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request, use func(*Conn)) {
	// Counted before the upgrade, while Shutdown still waits for this request.
	s.serving.Add(1)
	defer s.serving.Done()
	// With no ReadBufferSize, the socket goes on with the reader that the HTTP server hands over.
	upgrader := websocket.Upgrader{CheckOrigin: s.checkOrigin, WriteBufferSize: 32 << 10, WriteBufferPool: &writeBuffers}
	handover := &hijacker{ResponseWriter: w}
	ws, err := upgrader.Upgrade(handover, r, nil)
	if err != nil {
		return
	}
	open := s.Open.WithLabelValues(r.Pattern)
	open.Inc()
	defer open.Dec()

	ctx, cancel := context.WithCancel(r.Context())
	defer context.AfterFunc(s.Lifetime, cancel)()
	closed := make(chan struct{})
	context.AfterFunc(ctx, func() {
		goodbye := websocket.FormatCloseMessage(websocket.CloseGoingAway, "")
		_ = ws.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(time.Second)) // the browser may have gone
		ws.Close()
		close(closed)
	})
	conn := &Conn{ws: ws, incoming: handover.reader, ctx: ctx, messages: make(chan []byte)}
	go func() {
		defer cancel()
		conn.read(visitor.Of(ctx).Pass.Pace)
	}()
	defer func() {
		cancel()
		<-closed
	}()
	use(conn)
}

// hijacker keeps the reader of a connection that is taken over through it.
type hijacker struct {
	http.ResponseWriter
	reader *bufio.Reader
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err == nil {
		h.reader = buffers.Reader
	}
	return conn, buffers, err
}

// checkOrigin reports whether a socket is being opened by one of our pages, or by no page at all.
func (s *Server) checkOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || s.Origin.Matches(r, origin)
}

// Wait returns once every socket has been closed.
func (s *Server) Wait() { s.serving.Wait() }
