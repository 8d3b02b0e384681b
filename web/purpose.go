package web

import "net/http"

// fromScript reports whether a page's script sent a request, and so wants JSON.
func fromScript(r *http.Request) bool { return r.Header.Get("Sec-Fetch-Dest") == "empty" }

// forOwnPage reports whether a request is for a page of its own, and not for a part of another.
func forOwnPage(r *http.Request) bool {
	dest := r.Header.Get("Sec-Fetch-Dest")
	return r.Method == http.MethodGet && (dest == "" || dest == "document")
}
