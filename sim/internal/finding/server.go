package finding

import (
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/survey"
)

// OfServer judges a server's settings, by what they could do to the streams that were read on it.
func OfServer(server *survey.Server, streams []*survey.Stream) (v Verdict) {
	if len(streams) == 0 {
		return v
	}
	note := func(gap Gap, applies bool) {
		if applies {
			v.Notes = append(v.Notes, Note{Gap: gap, Server: server})
		}
	}
	find := func(kind Kind, streams int) {
		if streams > 0 {
			v.Findings = append(v.Findings, Finding{Kind: kind, Server: server, Count: int64(streams)})
		}
	}
	policy, hasSettings := server.Settings["maxmemory-policy"]
	_, hasConfig := server.Settings["appendfsync"]
	note(OldServer, !server.AtLeast(7, 0))
	note(Replica, server.Replica)
	note(ReplicaCutOff, server.Settings["master_link_status"] == "down")
	note(NoSettings, !hasSettings)
	note(NoConfig, hasSettings && !hasConfig)

	evictable := 0
	for _, s := range streams {
		if strings.HasPrefix(policy, "allkeys-") || strings.HasPrefix(policy, "volatile-") && s.Expires {
			evictable++
		}
	}
	if server.Number("maxmemory") <= 0 {
		note(NoMemoryLimit, evictable > 0)
	} else {
		find(Eviction, evictable)
	}
	if server.Settings["appendonly"] == "no" || server.Settings["appendfsync"] == "no" {
		find(Durability, len(streams))
	}
	return v
}

// OfMissingGroup judges the NOGROUP errors that a server gave during a watch. Redis does not say
// for which key they were, so they are put down to a stream only if no other lacks a group.
func OfMissingGroup(streams []*survey.Stream, errors int64, watched time.Duration) (v Verdict) {
	bare := slices.DeleteFunc(slices.Clone(streams), func(s *survey.Stream) bool { return s.Groups != nil || s.Length == 0 })
	if errors > 0 && len(bare) == 1 {
		v.Findings = []Finding{{Kind: NoReader, Server: bare[0].Server, Stream: bare[0], Count: errors, Span: watched}}
	}
	return v
}
