package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/acklab/acklab/web/internal/request"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'self'"

// guard refuses a request for a name that is not ours, which is how another site would reach
// a server on loopback by changing its own DNS record, and a change that another site asks for.
func guard(next http.Handler, ownHost string, origin request.Origin) http.Handler {
	protection := http.NewCrossOriginProtection()
	if origin.Public != "" {
		_ = protection.AddTrustedOrigin(origin.Public) // ParseOrigin has made it one
	}
	next = protection.Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		if host := request.Hostname("http://" + r.Host); !answersTo(host, "localhost", ownHost, request.Hostname(origin.Public)) {
			http.Error(w, fmt.Sprintf("acklab does not answer to the name %q. Use localhost, an IP address, or the name given to --addr or --public-url.", host), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// answersTo reports whether a host is an IP address, or has one of some names.
func answersTo(host string, names ...string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	return host != "" && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(host, name) })
}
