package sandbox

import (
	"container/heap"
	"math"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// expiryHeap holds the keys that expire, soonest first.
type expiryHeap []*key

func (h expiryHeap) Len() int { return len(h) }

func (h expiryHeap) Less(i, j int) bool {
	return h[i].expires < h[j].expires || h[i].expires == h[j].expires && h[i].name < h[j].name
}

func (h expiryHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].place, h[j].place = i, j
}

func (h *expiryHeap) Push(x any) {
	k := x.(*key)
	k.place = len(*h)
	*h = append(*h, k)
}

func (h *expiryHeap) Pop() any {
	last := len(*h) - 1
	k := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return k
}

func (h expiryHeap) next() int64 {
	if len(h) == 0 {
		return never
	}
	return h[0].expires
}

// setExpiry sets when a key expires; 0 is never.
func (s *Sandbox) setExpiry(k *key, when int64) {
	if k.expires != 0 {
		heap.Remove(&s.expiring, k.place)
	}
	if k.expires = when; when != 0 {
		heap.Push(&s.expiring, k)
	}
}

// expireKeys deletes the keys whose time has come. Redis can still serve a key
// during its last millisecond, but here no time passes between commands, and a
// key with ten seconds to live must be gone after a wait of ten seconds.
func (s *Sandbox) expireKeys() {
	for len(s.expiring) > 0 && s.expiring.next() <= s.now {
		name := s.expiring[0].name
		s.call("DEL", name)
		s.forget(name)
		s.expired++
		s.touch(name, everything)
	}
}

// expireAt gives a key a time to expire, and deletes it if that is not in the future.
func (s *Sandbox) expireAt(k *key, when int64) {
	if when <= s.now {
		s.write("DEL", k.name)
		return
	}
	s.setExpiry(k, when)
	s.touch(k.name, spoilsWatch)
}

// absolute turns an amount into Unix milliseconds, unless that overflows.
func (s *Sandbox) absolute(amount int64, seconds, relative bool) (int64, bool) {
	if seconds {
		if amount > math.MaxInt64/1000 || amount < math.MinInt64/1000 {
			return 0, false
		}
		amount *= 1000
	}
	if !relative {
		return amount, true
	}
	return amount + s.now, amount <= math.MaxInt64-s.now
}

func invalidExpiry(spec *command.Spec) resp.Value {
	return resp.Errorf("ERR invalid expire time in '%s' command", spec.FullName())
}

func (s *Sandbox) expire(spec *command.Spec, args []string) resp.Value {
	var nx, xx, gt, lt bool
	for _, arg := range args[3:] {
		switch command.Option(arg) {
		case "NX":
			nx = true
		case "XX":
			xx = true
		case "GT":
			gt = true
		case "LT":
			lt = true
		default:
			return resp.Error("ERR Unsupported option " + command.Quotable(strings.TrimRight(arg, "\r\n")))
		}
	}
	if nx && (xx || gt || lt) {
		return resp.Error("ERR NX and XX, GT or LT options at the same time are not compatible")
	}
	if gt && lt {
		return resp.Error("ERR GT and LT options at the same time are not compatible")
	}
	amount, ok := command.Int(args[2])
	if !ok {
		return errInteger
	}
	when, ok := s.absolute(amount, spec.Name[0] != 'P', !strings.HasSuffix(spec.Name, "AT"))
	if !ok {
		return invalidExpiry(spec)
	}
	k := s.keys[args[1]]
	if k == nil {
		return resp.Int(0)
	}
	expires := k.expires != 0
	if nx && expires || xx && !expires || gt && (!expires || when <= k.expires) || lt && expires && when >= k.expires {
		return resp.Int(0)
	}
	s.expireAt(k, when)
	return resp.Int(1)
}

func (s *Sandbox) ttl(args []string) resp.Value {
	k := s.keys[args[1]]
	if k == nil {
		return resp.Int(-2)
	}
	if k.expires == 0 {
		return resp.Int(-1)
	}
	ms := k.expires
	if strings.HasSuffix(args[0], "TTL") {
		ms -= s.now
	}
	if args[0][0] == 'P' {
		return resp.Int(ms)
	}
	return resp.Int(ms/1000 + ms%1000/500)
}

func (s *Sandbox) persist(name string) resp.Value {
	k := s.keys[name]
	if k == nil || k.expires == 0 {
		return resp.Int(0)
	}
	s.setExpiry(k, 0)
	s.touch(name, spoilsWatch)
	return resp.Int(1)
}
