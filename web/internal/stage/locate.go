package stage

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/stage/sandboxes"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// locate says where the sender of a request finds a sandbox. It gives a Redis URL only if that can work for them.
func (h *Live) locate(r *http.Request, e *sandboxes.Entry) *stageui.Live {
	at := &stageui.Live{Path: sandboxPath(e)}
	host, port, _ := net.SplitHostPort(h.RESP.String())
	flag := "`--resp-addr :" + port + "`"
	switch ip := net.ParseIP(host); {
	case ip.IsUnspecified():
		host = request.Hostname(h.Origin.For(r))
	case ip.IsLoopback() && !onThisComputer(r, h.Origin):
		at.RedisNote = "Redis clients can connect only on the server’s own computer. To let yours in, ask for acklab to be started with " + flag + "."
		return at
	case ip.IsLoopback() && !isLoopbackHost(request.Hostname(h.Origin.For(r))):
		at.RedisNote = "This works only on this computer. To let students’ clients in, start acklab with " + flag + "."
	}
	at.RedisURL = (&url.URL{Scheme: "redis", User: url.UserPassword("default", e.Password), Host: net.JoinHostPort(host, port)}).String()
	return at
}

// proxyHeaders are believed only as a sign that the visitor is somewhere else.
var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP"}

// onThisComputer reports whether a request's sender has the server's own loopback. A proxy
// or a forwarded port connects from this computer too, so the address that was asked for must agree.
func onThisComputer(r *http.Request, origin request.Origin) bool {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	own, _ := netip.ParseAddrPort(fmt.Sprint(r.Context().Value(http.LocalAddrContextKey)))
	host := request.Hostname("http://" + r.Host)
	hostIP, err := netip.ParseAddr(host)
	hostIsName := err != nil
	switch {
	case !peer.Addr().IsLoopback() && peer.Addr() != own.Addr():
		return false
	case isLoopbackHost(request.Hostname(origin.Public)):
		return true
	case slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" }):
		return false
	case origin.Public == "":
		return hostIsName || hostIP.IsLoopback() || hostIP == own.Addr()
	case request.Sender(r) != "":
		return isLoopbackHost(request.Hostname(request.Sender(r))) && isLoopbackHost(host)
	}
	// A proxy may ask for acklab by its IP address, 127.0.0.1 included.
	return strings.EqualFold(host, "localhost")
}

func isLoopbackHost(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
