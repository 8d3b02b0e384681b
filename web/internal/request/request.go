// Package request reads what the headers of an HTTP request say: what sent it, what for, and from which origin.
//
// A browser says what a request is for in its Sec-Fetch headers, but only to https and to localhost.
// At a plain-http address, which is how a class reaches a laptop, the older headers have to tell.
package request

import (
	"net/http"
	"net/url"
	"strings"
)

// MaxSize is the most bytes of a form, an answer or a message on a socket.
const MaxSize = 256 << 10

// FromBrowser reports whether a browser sent a request, perhaps at another site's bidding, and not a
// program such as curl. No page can change the User-Agent of a request to another origin.
func FromBrowser(r *http.Request) bool {
	agent := r.UserAgent()
	if strings.HasPrefix(agent, "Mozilla/") && !strings.Contains(agent, "PowerShell/") {
		return true
	}
	// Some programs send a Referer after a redirect, but a browser always sends Accept too.
	fromPage := r.Referer() != "" && r.Header.Get("Accept") != ""
	return fromPage || r.Header.Get("Sec-Fetch-Dest") != "" || accepts(r, "image/")
}

func accepts(r *http.Request, mediaType string) bool {
	return strings.Contains(r.Header.Get("Accept"), mediaType)
}

// FromScript reports whether a page's script sent a request, and so wants JSON.
func FromScript(r *http.Request) bool {
	if dest := r.Header.Get("Sec-Fetch-Dest"); dest != "" {
		return dest == "empty"
	}
	if accepts(r, "text/html") {
		return false
	}
	return accepts(r, "application/json") || FromBrowser(r) && r.Header.Get("Accept") == "*/*"
}

// IsPrefetch reports whether a browser is loading a page that nobody has asked for yet.
func IsPrefetch(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Sec-Purpose")+r.Header.Get("Purpose")+r.Header.Get("X-Moz"), "prefetch")
}

// ForOwnPage reports whether a request is for a page of its own, and not for a part of another.
// Over plain http a frame looks like a page. That is safe for cookies, since a
// browser takes no SameSite cookie from a frame in another site.
func ForOwnPage(r *http.Request) bool {
	if r.Method != http.MethodGet || IsPrefetch(r) {
		return false
	}
	if dest := r.Header.Get("Sec-Fetch-Dest"); dest != "" {
		return dest == "document"
	}
	return accepts(r, "text/html") || !FromBrowser(r)
}

// Sender returns the origin of the page from which a request came, or "" if the browser does not say.
func Sender(r *http.Request) string {
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin
	}
	page, err := url.Parse(r.Referer())
	if err != nil || page.Host == "" {
		return ""
	}
	return page.Scheme + "://" + page.Host
}
