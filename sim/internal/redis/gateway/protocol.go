package gateway

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// request is what must be remembered of a command to encode its reply.
type request struct {
	name    string // in upper case
	resp3   encoder
	instead *resp.Value // if not nil, the client gets it in place of the reply
}

// protocol follows the replies on a connection to know how to write the next:
// the protocol version, and the commands whose replies EXEC will bring.
type protocol struct {
	resp3   bool
	multi   bool
	aborted bool // EXEC will fail, and the sandbox no longer keeps or limits what is queued
	queued  []request

	// Confirmations count shard channels apart from channels and patterns.
	channels, shards int64
}

// harmless are the errors that do not spoil a transaction.
var harmless = []string{"ERR MULTI calls can not be nested", "ERR WATCH inside MULTI is not allowed"}

// reply appends the sandbox's answer to a request.
func (p *protocol) reply(b []byte, r request, v resp.Value) []byte {
	switch {
	case r.instead != nil:
		p.aborted = true
		return resp.Append(b, *r.instead)
	case r.name == "EXEC":
		return p.exec(b, v)
	case v.IsError():
		p.aborted = p.aborted || p.multi && !slices.Contains(harmless, v.Str)
	case p.multi && v.Kind == resp.KindStatus && v.Str == "QUEUED":
		if !p.aborted {
			p.queued = append(p.queued, r)
		}
	case r.name == "MULTI":
		p.multi = true
	case r.name == "DISCARD":
		p.multi, p.aborted, p.queued = false, false, nil
	case r.name == "HELLO":
		p.resp3 = v.Field("proto").Int == 3
	case strings.HasSuffix(r.name, "SUBSCRIBE"):
		p.confirm(v)
	}
	return p.encode(b, r.resp3, v)
}

func (p *protocol) exec(b []byte, v resp.Value) []byte {
	queued := p.queued
	p.multi, p.aborted, p.queued = false, false, nil
	if v.Kind != resp.KindArray || len(v.Elems) != len(queued) {
		return p.encode(b, plain, v)
	}
	b = resp.AppendHeader(b, '*', len(queued))
	for i, r := range queued {
		b = p.reply(b, r, v.Elems[i])
	}
	return b
}

func (p *protocol) push(b []byte, v resp.Value) []byte {
	p.confirm(v)
	return p.encode(b, push, v)
}

// confirm notes the count of subscriptions that a confirmation ends with.
func (p *protocol) confirm(v resp.Value) {
	switch kind, count := v.At(0).Str, v.At(2); {
	case count.Kind != resp.KindInt:
	case kind == "ssubscribe" || kind == "sunsubscribe":
		p.shards = count.Int
	default:
		p.channels = count.Int
	}
}

// onlyListens reports whether the connection may send nothing but Pub/Sub commands.
func (p *protocol) onlyListens() bool { return !p.resp3 && p.channels+p.shards > 0 }

func (p *protocol) encode(b []byte, resp3 encoder, v resp.Value) []byte {
	if p.resp3 {
		return resp3(b, v)
	}
	return resp.Append(b, v)
}
