package web

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/acklab/acklab/web/internal/lab"
	"github.com/acklab/acklab/web/internal/view"
)

// reach says where the sender of a request finds a sandbox. It gives a Redis URL only if that can work for them.
func (s *server) reach(r *http.Request, e *lab.Entry) *view.Live {
	live := &view.Live{Path: pagePath(e)}
	host, port, _ := net.SplitHostPort(s.respAddr.String())
	flag := "`--resp-addr :" + port + "`"
	switch ip := net.ParseIP(host); {
	case ip.IsUnspecified():
		host = hostname(s.origin(r))
	case ip.IsLoopback() && !s.onThisComputer(r):
		live.RedisNote = "Redis clients can connect only on the server’s own computer. To let yours in, ask for acklab to be started with " + flag + "."
		return live
	case ip.IsLoopback() && !isLoopbackHost(hostname(s.origin(r))):
		live.RedisNote = "This works only on this computer. To let students’ clients in, start acklab with " + flag + "."
	}
	live.RedisURL = (&url.URL{Scheme: "redis", User: url.UserPassword("default", e.Password), Host: net.JoinHostPort(host, port)}).String()
	return live
}

// reachJSON is reach, for a program.
func (s *server) reachJSON(r *http.Request, e *lab.Entry) map[string]string {
	live := s.reach(r, e)
	answer := map[string]string{"id": e.ID, "page_url": s.origin(r) + live.Path}
	if live.RedisURL != "" {
		answer["redis_url"] = live.RedisURL
	}
	if live.RedisNote != "" {
		answer["redis_note"] = live.RedisNote
	}
	return answer
}

// proxyHeaders are believed only as a sign that the visitor is somewhere else.
var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP"}

// onThisComputer reports whether a request's sender has the server's own loopback. A proxy
// or a forwarded port connects from this computer too, so the address that was asked for must agree.
func (s *server) onThisComputer(r *http.Request) bool {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	own, _ := netip.ParseAddrPort(fmt.Sprint(r.Context().Value(http.LocalAddrContextKey)))
	host := hostname("http://" + r.Host)
	hostIP, err := netip.ParseAddr(host)
	hostIsName := err != nil
	switch {
	case !peer.Addr().IsLoopback() && peer.Addr() != own.Addr():
		return false
	case isLoopbackHost(hostname(s.PublicURL)):
		return true
	case slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" }):
		return false
	case s.PublicURL == "":
		return hostIsName || hostIP.IsLoopback() || hostIP == own.Addr()
	case sender(r) != "":
		return isLoopbackHost(hostname(sender(r))) && isLoopbackHost(host)
	}
	// A proxy may ask for acklab by its IP address, 127.0.0.1 included.
	return strings.EqualFold(host, "localhost")
}

func isLoopbackHost(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
