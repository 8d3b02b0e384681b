package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

const (
	maxRequest = 256 << 10
	patience   = 60 * time.Second // for a browser that does not answer, or does not read
	// pingEvery also keeps a proxy from closing a quiet socket.
	pingEvery = 20 * time.Second
)

// writeBuffers are lent to a socket only while it writes.
var writeBuffers sync.Pool

func isSocket(pattern string) bool { return strings.HasSuffix(pattern, "/socket") }

// line is a page's WebSocket. One goroutine may write to it.
type line struct {
	conn     *websocket.Conn
	ctx      context.Context // ends with the connection
	requests chan request
}

// request is what a page sent, or why that cannot be read.
type request struct {
	player.Request
	err error
}

// answer upgrades a request, and has serve use the socket until it ends or the server stops.
func (s *server) answer(w http.ResponseWriter, r *http.Request, serve func(*line)) {
	// Counted before the upgrade, while Shutdown still waits for this request.
	s.sockets.Add(1)
	defer s.sockets.Done()
	upgrader := websocket.Upgrader{CheckOrigin: s.ownPage, ReadBufferSize: 512, WriteBufferSize: 32 << 10, WriteBufferPool: &writeBuffers}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	open := s.metrics.sockets.WithLabelValues(r.Pattern)
	open.Inc()
	defer open.Dec()
	ctx, cancel := context.WithCancel(r.Context())
	defer context.AfterFunc(s.ctx, cancel)()
	closed := make(chan struct{})
	context.AfterFunc(ctx, func() {
		_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, ""), time.Now().Add(time.Second)) // it may have gone
		conn.Close()
		close(closed)
	})
	l := &line{conn: conn, ctx: ctx, requests: make(chan request)}
	go func() {
		defer cancel()
		l.read(visitorOf(r).pass.Pace)
	}()
	defer func() {
		cancel()
		<-closed
	}()
	serve(l)
}

func (l *line) read(pace func(context.Context) error) {
	l.conn.SetReadLimit(maxRequest)
	alive := func(string) error { return l.conn.SetReadDeadline(time.Now().Add(patience)) }
	l.conn.SetPongHandler(alive)
	for alive("") == nil {
		_, message, err := l.conn.ReadMessage()
		if err != nil || pace(l.ctx) != nil {
			return
		}
		var req request
		if err := json.Unmarshal(message, &req.Request); err != nil {
			req.err = problem.Invalid("the request cannot be read: %v", err)
		}
		if req.Op == "" {
			req.Op = "unknown"
		}
		select {
		case l.requests <- req:
		case <-l.ctx.Done():
			return
		}
	}
}

func (l *line) ping() error {
	return l.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(patience))
}

func (l *line) write(u view.Update) error {
	_ = l.conn.SetWriteDeadline(time.Now().Add(patience)) // it only keeps the time
	w, err := l.conn.NextWriter(websocket.TextMessage)
	if err != nil {
		return err
	}
	return errors.Join(u.Write(w), w.Close())
}

func (l *line) writePrepared(message *websocket.PreparedMessage) error {
	_ = l.conn.SetWriteDeadline(time.Now().Add(patience)) // it only keeps the time
	return l.conn.WritePreparedMessage(message)
}
