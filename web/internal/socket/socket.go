// Package socket has the WebSocket that keeps a page up to date. It knows nothing of what the messages mean.
package socket

import (
	"context"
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
	upgrader := websocket.Upgrader{CheckOrigin: s.checkOrigin, ReadBufferSize: 512, WriteBufferSize: 32 << 10, WriteBufferPool: &writeBuffers}
	ws, err := upgrader.Upgrade(w, r, nil)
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
	conn := &Conn{ws: ws, ctx: ctx, messages: make(chan []byte)}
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

// checkOrigin reports whether a socket is being opened by one of our pages, or by no page at all.
func (s *Server) checkOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || s.Origin.Matches(r, origin)
}

// Wait returns once every socket has been closed.
func (s *Server) Wait() { s.serving.Wait() }
