package web_test

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/web"
)

// disguised is a listener on loopback that reports other addresses: its own, and those of its peers.
type disguised struct {
	net.Listener
	own, peer string // "" for the true one
}

type disguisedConn struct {
	net.Conn
	own, peer net.Addr
}

func tcpAddr(address string) net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address))
}

func (c disguisedConn) LocalAddr() net.Addr  { return c.own }
func (c disguisedConn) RemoteAddr() net.Addr { return c.peer }

func (l disguised) Addr() net.Addr {
	if l.own == "" {
		return l.Listener.Addr()
	}
	return tcpAddr(l.own)
}

func (l disguised) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil || l.peer == "" {
		return conn, err
	}
	return disguisedConn{conn, l.Addr(), tcpAddr(l.peer)}, nil
}

func TestARedisURLIsShownOnlyWhereItWorks(t *testing.T) {
	const (
		loopback, everywhere = "127.0.0.1:6390", "0.0.0.0:6390"
		laptop, phone        = "192.0.2.1", "192.0.2.2:5000"
		public               = "https://lab.example.test"
	)
	for name, c := range map[string]struct {
		resp, public, peer, host string
		header                   []string
		advises                  bool   // even though there is a URL
		want                     string // the URL's host, or "" for none
	}{
		"on localhost":                     {resp: loopback, host: "localhost", want: loopback},
		"on 127.0.0.1":                     {resp: loopback, host: "127.0.0.1", want: loopback},
		"from a phone":                     {resp: loopback, peer: phone, host: laptop},
		"from a phone that says localhost": {resp: loopback, peer: phone, host: "localhost"},
		"through a forwarded port":         {resp: loopback, host: laptop},
		"at the laptop, by its address":    {resp: loopback, peer: laptop + ":5000", host: laptop, advises: true, want: loopback},
		"through a proxy":                  {resp: loopback, public: public, host: "lab.example.test"},
		"a proxy that sets Host":           {resp: loopback, public: public, host: "127.0.0.1"},
		"a proxy that says localhost":      {resp: loopback, public: public, host: "localhost", header: []string{"X-Forwarded-For", laptop}},
		"a page from the public address":   {resp: loopback, public: public, host: "localhost", header: []string{"Origin", public}},
		"beside the proxy":                 {resp: loopback, public: public, host: "localhost", advises: true, want: loopback},
		"a phone, with the port open":      {resp: everywhere, peer: phone, host: laptop, want: laptop + ":6390"},
		"a proxy, with the port open":      {resp: everywhere, public: public, host: "127.0.0.1", want: "lab.example.test:6390"},
		"a port on one interface":          {resp: laptop + ":6390", peer: phone, host: laptop, want: laptop + ":6390"},
	} {
		t.Run(name, func(t *testing.T) {
			pages, resp := disguised{Listener: listen(t, "127.0.0.1:0"), peer: c.peer}, disguised{Listener: listen(t, "127.0.0.1:0"), own: c.resp}
			base := "http://" + pages.Addr().String()
			if c.peer != "" {
				pages.own = laptop + ":8080"
			}
			ctx, stop := context.WithCancel(t.Context())
			done := make(chan error)
			config := web.Config{Library: web.Library{Scenarios: scenarios.All()}, PublicURL: c.public}
			go func() { done <- web.Serve(ctx, pages, resp, config) }()
			defer func() { stop(); <-done }()
			header := append([]string{"Host", c.host}, c.header...)

			status, text := fetch(t, "POST", base+"/api/sandboxes", "{}", header...)
			var answer map[string]string
			if err := json.Unmarshal([]byte(text), &answer); err != nil || status != http.StatusCreated {
				t.Fatalf("got %d %s", status, text)
			}
			_, page := fetch(t, "GET", base+"/sandboxes/"+answer["id"], "", header...)
			if u, _ := url.Parse(answer["redis_url"]); u.Host != c.want || !strings.Contains(page, answer["redis_url"]) {
				t.Errorf("want a URL for %q on the page and in %s", c.want, text)
			}
			for where, said := range map[string]string{"the API": text, "the page": page} {
				hasURL, advises := strings.Contains(said, "redis://"), strings.Contains(said, "--resp-addr :6390")
				if hasURL != (c.want != "") || advises != (c.want == "" || c.advises) {
					t.Errorf("%s: it has a URL: %t; it says what to turn on: %t", where, hasURL, advises)
				}
			}
		})
	}
}
