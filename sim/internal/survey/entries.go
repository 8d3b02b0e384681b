package survey

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// idsScript keeps values on the server. No command that only reads gives a stream's IDs without them.
//
//go:embed ids.lua
var idsScript string

// A page of entries is sized by those that were seen last: at first, the two at the ends of the stream.
const (
	firstPage   = 50
	largestPage = 200
	pageBytes   = 128 << 10
)

// What is kept of an entry's payload.
const (
	textsKept = 64
	bytesKept = 700
)

// entryReader reads the entries of one stream, in pages that keep each command short.
type entryReader struct {
	server *Server
	key    string
	page   int64 // how many entries to ask for at once
}

// span is a range to read: XRANGE or XREVRANGE, with its arguments.
type span struct {
	command, from, to string
	count             int64
}

func (r *entryReader) script(args ...string) []string {
	eval := "EVAL_RO"
	if !r.server.AtLeast(7, 0) {
		eval = "EVAL"
	}
	return append([]string{eval, idsScript, "1", r.key}, args...)
}

// info returns the reply to XINFO STREAM. That is nil if the server will not run the script.
func (r *entryReader) info(ctx context.Context) (info resp.Value, err error) {
	switch {
	case r.server.Payloads:
		info, err = r.server.ask(ctx, "XINFO", "STREAM", r.key)
	case r.server.noScripts.Load():
		return resp.Nil, nil
	default:
		info, err = r.server.ask(ctx, r.script()...)
		if refusal, ok := errors.AsType[*Refusal](err); ok && forbidsScripts(refusal) {
			r.server.noScripts.Store(true)
			return resp.Nil, nil
		}
	}
	r.page = firstPage / 2
	r.adapt([]resp.Value{info.Field("first-entry"), info.Field("last-entry")})
	return info, err
}

func forbidsScripts(r *Refusal) bool {
	return r.has("ERR unknown command") || r.has("NOPERM") && strings.Contains(r.Reply, "run the 'eval")
}

// adapt sizes the next page by the largest entry of the last.
func (r *entryReader) adapt(entries []resp.Value) {
	largest := int64(1)
	for _, e := range entries {
		largest = max(largest, e.At(1).Int, e.At(1).Size())
	}
	r.page = max(1, min(2*r.page, largestPage, pageBytes/largest))
}

// read returns the entries in each span. Together they must ask for no more than a page.
func (r *entryReader) read(ctx context.Context, spans ...span) (ranges []resp.Value, err error) {
	var commands [][]string
	var args []string
	for _, s := range spans {
		count := strconv.FormatInt(s.count, 10)
		commands = append(commands, []string{s.command, r.key, s.from, s.to, "COUNT", count})
		args = append(args, s.command, s.from, s.to, count)
	}
	if r.server.Payloads {
		ranges, err = r.server.askAll(ctx, commands...)
	} else {
		var reply resp.Value
		reply, err = r.server.ask(ctx, r.script(args...)...)
		ranges = reply.Elems
	}
	var entries []resp.Value
	for _, found := range ranges {
		entries = append(entries, found.Elems...)
	}
	r.adapt(entries)
	return ranges, err
}

// walk visits the entries of a span of any length, and counts them.
func (r *entryReader) walk(ctx context.Context, s span, visit func(resp.Value)) (count int64, err error) {
	for count < s.count {
		asked := min(r.page, s.count-count)
		ranges, err := r.read(ctx, span{s.command, s.from, s.to, asked})
		if err != nil || len(ranges) == 0 {
			return count, err
		}
		entries := ranges[0].Elems
		for _, e := range entries {
			visit(e)
		}
		if count += int64(len(entries)); int64(len(entries)) < asked {
			break
		}
		last := entries[asked-1].At(0).Str
		if last == s.to {
			break // and nothing can follow the highest ID
		}
		s.from = "(" + last
	}
	return count, nil
}

// count counts the entries above after and up to last, as far as most. It also returns the first.
func (r *entryReader) count(ctx context.Context, after, last ID, most int64) (n int64, first ID, err error) {
	if !after.Less(last) {
		return 0, ID{}, nil
	}
	n, err = r.walk(ctx, span{"XRANGE", "(" + after.String(), last.String(), most}, func(e resp.Value) {
		if first.IsZero() {
			first = parseID(e.At(0).Str)
		}
	})
	return n, first, err
}

// lookUp visits those of the entries that exist.
func (r *entryReader) lookUp(ctx context.Context, ids []ID, visit func(resp.Value)) error {
	for len(ids) > 0 {
		spans := make([]span, min(int(r.page), len(ids)))
		for i := range spans {
			id := ids[i].String()
			spans[i] = span{"XRANGE", id, id, 1}
		}
		ranges, err := r.read(ctx, spans...)
		if err != nil {
			return err
		}
		for _, found := range ranges {
			for _, e := range found.Elems {
				visit(e)
			}
		}
		ids = ids[len(spans):]
	}
	return nil
}

// Entries reads what is needed to draw or rebuild a stream, in order: all of a short one. Of a long one it reads
// both ends, what each of the groups would be given next, and the pending entries in their samples.
func (s *Stream) Entries(ctx context.Context, groups []*Group) ([]Entry, error) {
	const whole, stretch = 200, 20
	if !s.HasIDs || s.Length == 0 {
		return nil, nil
	}
	var entries []Entry
	keep := func(e resp.Value) {
		entry, fields := Entry{ID: parseID(e.At(0).Str)}, e.At(1).Texts()
		for _, text := range fields[:min(len(fields), textsKept)] {
			entry.Fields = append(entry.Fields, strings.Clone(resp.Abridge(text, bytesKept)))
		}
		entries = append(entries, entry)
	}
	spans, pending := []span{{"XRANGE", "-", s.Last.String(), whole}}, []ID{}
	if s.Length > whole {
		spans = []span{{"XRANGE", "-", s.Last.String(), stretch}, {"XREVRANGE", s.Last.String(), "-", stretch}}
		for _, g := range groups {
			spans = append(spans, span{"XRANGE", g.LastDelivered.String(), s.Last.String(), stretch})
			for _, p := range g.Sampled() {
				pending = append(pending, p.ID)
			}
		}
	}
	r := &entryReader{s.Server, s.Key, 1}
	for _, span := range spans {
		if _, err := r.walk(ctx, span, keep); err != nil {
			return nil, err
		}
	}
	if err := r.lookUp(ctx, pending, keep); err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b Entry) int { return a.ID.Compare(b.ID) })
	return slices.CompactFunc(entries, func(a, b Entry) bool { return a.ID == b.ID }), nil
}
