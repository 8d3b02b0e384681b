package web

import (
	"net"
	"net/http"
	"net/url"

	"github.com/acklab/acklab/web/internal/lab"
	"github.com/acklab/acklab/web/internal/view"
)

// redisURL is where the sender of a request can reach a sandbox.
func (s *server) redisURL(r *http.Request, e *lab.Entry) string {
	host, port, _ := net.SplitHostPort(s.respAddr.String())
	if net.ParseIP(host).IsUnspecified() {
		host = hostname(s.origin(r))
	}
	return (&url.URL{Scheme: "redis", User: url.UserPassword("default", e.Password), Host: net.JoinHostPort(host, port)}).String()
}

// reach says where the sender of a request finds a sandbox.
func (s *server) reach(r *http.Request, e *lab.Entry) *view.Live {
	return &view.Live{Path: pagePath(e), RedisURL: s.redisURL(r, e)}
}

// reachJSON is reach, for a program.
func (s *server) reachJSON(r *http.Request, e *lab.Entry) map[string]string {
	return map[string]string{"id": e.ID, "page_url": s.origin(r) + pagePath(e), "redis_url": s.redisURL(r, e)}
}
