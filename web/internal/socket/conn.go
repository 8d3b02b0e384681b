package socket

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/web/internal/request"
)

// Conn is a page's WebSocket. One goroutine may write to it.
type Conn struct {
	ws       *websocket.Conn
	incoming *bufio.Reader // which ws reads from
	ctx      context.Context
	messages chan []byte
}

// Context is the request's, and ends with the connection.
func (c *Conn) Context() context.Context { return c.ctx }

// Messages brings what the page sends, no faster than its visitor's share allows.
func (c *Conn) Messages() <-chan []byte { return c.messages }

func (c *Conn) read(pace func(context.Context) error) {
	c.ws.SetReadLimit(request.MaxSize)
	extendDeadline := func(string) error { return c.ws.SetReadDeadline(time.Now().Add(timeout)) }
	c.ws.SetPongHandler(extendDeadline)
	var message []byte
	var err error
	receive := NewTask(func() {
		if _, message, err = c.ws.ReadMessage(); err == nil {
			err = pace(c.ctx)
		}
	})
	for extendDeadline("") == nil {
		if _, err = c.incoming.Peek(1); err == nil {
			receive.Do()
		}
		if err != nil {
			return
		}
		select {
		case c.messages <- message:
		case <-c.ctx.Done():
			return
		}
	}
}

// Ping asks the browser for a sign of life. A connection that has had none for a minute ends.
func (c *Conn) Ping() error {
	return c.ws.WriteControl(websocket.PingMessage, nil, time.Now().Add(timeout))
}

// Write sends a value as JSON.
func (c *Conn) Write(value any) error {
	_ = c.ws.SetWriteDeadline(time.Now().Add(timeout)) // it only keeps the time
	w, err := c.ws.NextWriter(websocket.TextMessage)
	if err != nil {
		return err
	}
	return errors.Join(encode(w, value), w.Close())
}

// WritePrepared sends what [Prepare] has returned.
func (c *Conn) WritePrepared(message *websocket.PreparedMessage) error {
	_ = c.ws.SetWriteDeadline(time.Now().Add(timeout)) // it only keeps the time
	return c.ws.WritePreparedMessage(message)
}

// Prepare encodes a value once, for any number of connections.
func Prepare(value any) (*websocket.PreparedMessage, error) {
	var text bytes.Buffer
	if err := encode(&text, value); err != nil {
		return nil, err
	}
	return websocket.NewPreparedMessage(websocket.TextMessage, text.Bytes())
}

func encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // most of a message is HTML
	return encoder.Encode(value)
}
