package survey

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/remote"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// keysPerPage is the COUNT of each SCAN.
const keysPerPage = 500

// Server is one server, with what it said of itself when it was last refreshed.
type Server struct {
	remote.Node
	// Payloads lets the values of entries leave the server.
	Payloads bool
	// Settings has the fields of INFO, and the settings that could lose a stream. It lacks those that the server withholds.
	Settings map[string]string

	ahead     time.Duration // of the server's clock, against ours
	noScripts atomic.Bool   // it has refused the script, and is not asked again
}

// Refresh reads the server's settings and counters.
func (s *Server) Refresh(ctx context.Context) error {
	commands := [][]string{{"INFO"}}
	for _, name := range []string{"appendonly", "appendfsync", "save", "maxmemory", "maxmemory-policy"} {
		commands = append(commands, []string{"CONFIG", "GET", name})
	}
	replies, err := s.Send(ctx, commands...)
	if err != nil {
		return err
	}
	s.Settings = map[string]string{}
	for line := range strings.Lines(replies[0].Str) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), ":"); ok && !replies[0].IsError() {
			s.Settings[name] = value
		}
	}
	// INFO has these under other names, and many hosts allow it and not CONFIG.
	if aof, ok := s.Settings["aof_enabled"]; ok {
		s.Settings["appendonly"], s.Settings["maxmemory-policy"] = map[string]string{"0": "no", "1": "yes"}[aof], s.Settings["maxmemory_policy"]
	}
	for _, reply := range replies[1:] {
		if len(reply.Elems) == 2 {
			s.Settings[reply.At(0).Str] = reply.At(1).Str
		}
	}
	if micros := s.Number("server_time_usec"); micros != Unknown {
		s.ahead = time.Until(time.UnixMicro(micros))
	}
	return nil
}

// Number returns one of the Settings, or Unknown.
func (s *Server) Number(name string) int64 {
	n, err := strconv.ParseInt(s.Settings[name], 10, 64)
	if err != nil {
		return Unknown
	}
	return n
}

// NoGroupErrors is how often the server has answered NOGROUP to anyone, as far as it says.
func (s *Server) NoGroupErrors() int64 {
	n, _ := strconv.ParseInt(strings.TrimPrefix(s.Settings["errorstat_NOGROUP"], "count="), 10, 64)
	return n
}

// Keys returns the keys of the streams that match a pattern, in order. It calls scanned after each page.
func (s *Server) Keys(ctx context.Context, patterns []string, scanned func(keys int)) ([]string, error) {
	var keys []string
	for _, pattern := range patterns {
		if !strings.ContainsAny(pattern, `*?[\`) {
			// A plain name needs no walk through the keyspace.
			replies, err := s.Send(ctx, []string{"TYPE", pattern})
			if err != nil {
				return nil, err
			}
			// Reading the key will tell of an error, unless that only says that another node has it.
			if kind := replies[0]; kind.Str == "stream" || kind.IsError() && !strings.HasPrefix(kind.Str, "MOVED") {
				keys = append(keys, pattern)
			}
			continue
		}
		for cursor := ""; cursor != "0"; scanned(keysPerPage) {
			page, err := s.ask(ctx, "SCAN", cmp.Or(cursor, "0"), "MATCH", pattern, "COUNT", strconv.Itoa(keysPerPage), "TYPE", "stream")
			if err != nil {
				return nil, err
			}
			cursor, keys = page.At(0).Str, append(keys, page.At(1).Texts()...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

// Refusal is an error reply.
type Refusal struct{ Addr, Reply string }

func (r *Refusal) Error() string { return fmt.Sprintf("the Redis at %s answered %s", r.Addr, r.Reply) }

func (r *Refusal) has(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.HasPrefix(r.Reply, text) })
}

// OfOneKey reports whether other keys may still be read: this one is forbidden, or keeps changing, or has moved.
func (r *Refusal) OfOneKey() bool { return r.has("NOPERM", "NOGROUP", "MOVED", "ASK", "TRYAGAIN") }

// IsGone reports whether the stream or the group that was asked about is no longer there.
func (r *Refusal) IsGone() bool {
	return r.has("ERR no such key", "WRONGTYPE", "NOGROUP", "MOVED", "ASK")
}

// askAll sends commands in one round trip. The first error reply is a *Refusal.
func (s *Server) askAll(ctx context.Context, commands ...[]string) ([]resp.Value, error) {
	replies, err := s.Send(ctx, commands...)
	if i := slices.IndexFunc(replies, resp.Value.IsError); i >= 0 {
		return nil, &Refusal{s.Addr, replies[i].Str}
	}
	return replies, err
}

func (s *Server) ask(ctx context.Context, command ...string) (resp.Value, error) {
	replies, err := s.askAll(ctx, command)
	if err != nil {
		return resp.Nil, err
	}
	return replies[0], nil
}
