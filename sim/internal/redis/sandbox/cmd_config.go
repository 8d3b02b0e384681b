package sandbox

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/glob"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// ownSettings are those of Redis's settings that have a true value for a sandbox on any backend.
var ownSettings = map[string]string{
	"cluster-enabled":        "no",
	"databases":              "1",
	"maxmemory":              strconv.Itoa(MaxBytes),
	"notify-keyspace-events": "",
	"proto-max-bulk-len":     strconv.Itoa(MaxArgument),
	"replicaof":              "",
	"timeout":                "0",
}

// configGet ignores case. Like Redis, it spells a setting as it was asked for, unless that was by a pattern.
func configGet(s *Sandbox, _ *Conn, r request) resp.Value {
	settings := maps.Clone(ownSettings)
	maps.Copy(settings, s.store.settings())
	maps.Copy(settings, s.Server.settings.Config())
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if spelling, ok := askedFor(name, r.args[2:]); ok {
			pairs = append(pairs, spelling, settings[name])
		}
	}
	return resp.Bulks(pairs...)
}

func askedFor(name string, words []string) (spelling string, ok bool) {
	upper := command.Upper(name)
	for _, word := range words {
		if !strings.ContainsAny(word, "*?[") {
			if command.Upper(word) == upper {
				return word, true
			}
		} else if glob.Match(command.Option(word), upper) {
			return name, true
		}
	}
	return "", false
}
