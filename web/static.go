package web

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/acklab/acklab/static"
)

// serveStatic gives each file a tag, so that a browser keeps it until it changes.
func serveStatic(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("file")
	data, err := static.Files.ReadFile(name)
	if err != nil {
		http.NotFound(w, r)
		return nil //nolint:nilerr // it has been answered, with no page
	}
	w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(data)))
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, static.Files, name)
	return nil
}
