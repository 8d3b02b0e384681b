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

// dialect follows the replies on a connection to know how to write the next:
// the protocol version, and the commands whose replies EXEC will bring.
type dialect struct {
	resp3  bool
	multi  bool
	doomed bool // EXEC will fail, and the sandbox no longer keeps or limits what is queued
	queued []request

	// Confirmations count shard channels apart from channels and patterns.
	channels, shards int64
}

// harmless are the errors that do not spoil a transaction.
var harmless = []string{"ERR MULTI calls can not be nested", "ERR WATCH inside MULTI is not allowed"}

// reply appends the sandbox's answer to a request.
func (d *dialect) reply(b []byte, r request, v resp.Value) []byte {
	switch {
	case r.instead != nil:
		d.doomed = true
		return resp2(b, *r.instead)
	case r.name == "EXEC":
		return d.exec(b, v)
	case v.IsError():
		d.doomed = d.doomed || d.multi && !slices.Contains(harmless, v.Str)
	case d.multi && v.Kind == resp.KindStatus && v.Str == "QUEUED":
		if !d.doomed {
			d.queued = append(d.queued, r)
		}
	case r.name == "MULTI":
		d.multi = true
	case r.name == "DISCARD":
		d.multi, d.doomed, d.queued = false, false, nil
	case r.name == "HELLO":
		d.resp3 = v.Field("proto").Int == 3
	case strings.HasSuffix(r.name, "SUBSCRIBE"):
		d.confirm(v)
	}
	return d.encode(b, r.resp3, v)
}

func (d *dialect) exec(b []byte, v resp.Value) []byte {
	queued := d.queued
	d.multi, d.doomed, d.queued = false, false, nil
	if v.Kind != resp.KindArray || len(v.Elems) != len(queued) {
		return d.encode(b, plain, v)
	}
	b = appendHeader(b, '*', len(queued))
	for i, r := range queued {
		b = d.reply(b, r, v.Elems[i])
	}
	return b
}

func (d *dialect) push(b []byte, v resp.Value) []byte {
	d.confirm(v)
	return d.encode(b, push, v)
}

// confirm notes the count of subscriptions that a confirmation ends with.
func (d *dialect) confirm(v resp.Value) {
	switch kind, count := v.At(0).Str, v.At(2); {
	case count.Kind != resp.KindInt:
	case kind == "ssubscribe" || kind == "sunsubscribe":
		d.shards = count.Int
	default:
		d.channels = count.Int
	}
}

// onlyListens reports whether the connection may send nothing but Pub/Sub commands.
func (d *dialect) onlyListens() bool { return !d.resp3 && d.channels+d.shards > 0 }

func (d *dialect) encode(b []byte, resp3 encoder, v resp.Value) []byte {
	if d.resp3 {
		return resp3(b, v)
	}
	return resp2(b, v)
}
