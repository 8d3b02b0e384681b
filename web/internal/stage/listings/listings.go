// Package listings has the programs of the core scenarios as they would be written with go-redis.
package listings

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

//go:embed workers/*_listing.go
var files embed.FS

// Listing is a Go function that sends the same commands as a program.
type Listing struct {
	Source string
	lines  map[int]int
}

// Line returns the line of Source, from 1, that stands for a line at which the
// program makes a request. For any other line it returns 0.
func (l Listing) Line(programLine int) int { return l.lines[programLine] }

// For returns the listing of the program that has exactly this text, if there is one.
func For(program string) (Listing, bool) {
	listing, ok := all()[fingerprint(program)]
	return listing, ok
}

func fingerprint(program string) string {
	sum := sha256.Sum256([]byte(strings.TrimRight(program, "\n")))
	return hex.EncodeToString(sum[:6])
}

var (
	// A listing runs from its directive to the next, or to the end of its file.
	directive = regexp.MustCompile(`(?m)^//acklab:listing (\w+)\n`)
	marker    = regexp.MustCompile(`\s*// line (\d+)$`)
)

var all = sync.OnceValue(func() map[string]Listing {
	listings := map[string]Listing{}
	names, _ := fs.Glob(files, "workers/*") // the pattern is valid
	for _, name := range names {
		data, _ := files.ReadFile(name) // it has just been found
		text := strings.ReplaceAll(string(data), "\r\n", "\n")
		sources := directive.Split(text, -1)[1:]
		for i, match := range directive.FindAllStringSubmatch(text, -1) {
			listings[match[1]] = parse(sources[i])
		}
	}
	return listings
})

func parse(source string) Listing {
	listing := Listing{lines: map[int]int{}}
	lines := strings.Split(strings.TrimSpace(source), "\n")
	for i, line := range lines {
		if match := marker.FindStringSubmatch(line); match != nil {
			n, _ := strconv.Atoi(match[1]) // it is digits
			lines[i], listing.lines[n] = strings.TrimSuffix(line, match[0]), i+1
		}
	}
	listing.Source = strings.Join(lines, "\n") + "\n"
	return listing
}
