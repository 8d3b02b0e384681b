package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'self'"

// publicOrigin returns a public URL as a browser writes its origin, or "" for "".
func publicOrigin(address string) (string, error) {
	if address == "" {
		return "", nil
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return "", errors.New("the public URL must be like https://lab.example.edu, with a scheme and no path, since acklab needs a host name or a port to itself")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort), nil
}

// origin is where the links that leave a page must lead. No header of a proxy is believed.
func (s *server) origin(r *http.Request) string {
	if s.PublicURL != "" {
		return s.PublicURL
	}
	return "http://" + r.Host
}

func hostname(origin string) string {
	_, host, _ := strings.Cut(origin, "://")
	return (&url.URL{Host: host}).Hostname()
}

// guard refuses a request for a name that is not ours, which is how another site would reach
// a server on loopback by changing its own DNS record, and a change that another site asks for.
func (s *server) guard(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	if s.PublicURL != "" {
		_ = protection.AddTrustedOrigin(s.PublicURL) // publicOrigin has made it one
	}
	next = protection.Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		if host := hostname("http://" + r.Host); !s.answersTo(host) {
			http.Error(w, fmt.Sprintf("acklab does not answer to the name %q. Use localhost, an IP address, or the name given to --addr or --public-url.", host), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || host != "" && (strings.EqualFold(host, "localhost") || strings.EqualFold(host, s.Host) || strings.EqualFold(host, hostname(s.PublicURL)))
}

// ownPage reports whether a socket is being opened by one of our pages, or by no page at all.
func (s *server) ownPage(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || s.isOwnOrigin(r, origin)
}

// isOwnOrigin reports whether an origin is that of our pages, as a request's sender reaches them.
func (s *server) isOwnOrigin(r *http.Request, origin string) bool {
	switch origin = strings.ToLower(origin); {
	case origin == "":
		return false
	case origin == s.PublicURL:
		return true
	case s.PublicURL != "" && hostname(origin) == hostname(s.PublicURL):
		return false // it has our name, but another scheme or port
	}
	_, host, _ := strings.Cut(origin, "://")
	return strings.EqualFold(host, r.Host)
}
