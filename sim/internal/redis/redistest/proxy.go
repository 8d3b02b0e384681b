package redistest

import (
	"io"
	"net"
	"sync"
	"testing"
)

// Proxy stands between a test and a server, so that the server can go away for
// that test alone.
type Proxy struct {
	URL  string // the server's URL, with the proxy's address
	Addr string

	target string
	work   sync.WaitGroup

	mu    sync.Mutex
	cut   bool
	conns []net.Conn
}

// Proxy starts a loopback proxy to s that stops when the test ends.
func (s Server) Proxy(t testing.TB) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	u := s.parse(t)
	p := &Proxy{Addr: listener.Addr().String(), target: u.Host}
	if u.Port() == "" {
		p.target += ":6379"
	}
	u.Host = p.Addr
	p.URL = u.String()
	p.work.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.forward(client)
		}
	})
	t.Cleanup(func() {
		listener.Close()
		p.Cut()
		p.work.Wait()
	})
	return p
}

// Cut closes every connection, and each new one until Restore. The port stays
// bound, so that no other test can take it meanwhile.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = true
	for _, c := range p.conns {
		c.Close()
	}
	p.conns = nil
}

// Restore lets new connections through again.
func (p *Proxy) Restore() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = false
}

func (p *Proxy) forward(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cut {
		client.Close()
		return
	}
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		client.Close()
		return
	}
	p.conns = append(p.conns, client, server)
	p.work.Go(func() { pipe(server, client) })
	p.work.Go(func() { pipe(client, server) })
}

func pipe(to, from net.Conn) {
	_, _ = io.Copy(to, from)
	to.Close()
	from.Close()
}
