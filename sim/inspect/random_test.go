package inspect_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/redistest"
)

// history is random commands for one stream and its group, with what they truly lead to.
type history struct {
	commands         []string
	entries, pending []int
	last, delivered  int
	lostUnread       int
}

func (h *history) send(format string, args ...any) {
	h.commands = append(h.commands, fmt.Sprintf(format, args...))
}

func (h *history) remove(gone func(id int) bool) {
	h.entries = slices.DeleteFunc(h.entries, func(id int) bool {
		if gone(id) && id > h.delivered {
			h.lostUnread++
		}
		return gone(id)
	})
}

// randomHistory removes only what has been read, if it is careful.
func randomHistory(random *rand.Rand, careful bool) *history {
	h := &history{}
	add := func() {
		h.last++
		h.entries = append(h.entries, h.last)
		h.send("XADD K %d f v", h.last)
	}
	for range random.IntN(4) {
		add()
	}
	start := "0"
	if random.IntN(2) == 0 {
		start, h.delivered = "$", h.last
	}
	h.send("XGROUP CREATE K g %s MKSTREAM", start)
	for range 25 {
		target := 1 + random.IntN(h.last+1)
		switch move := random.IntN(8); {
		case move < 3:
			add()
		case move < 5:
			h.send("XREADGROUP GROUP g a COUNT 1 STREAMS K >")
			if i := slices.IndexFunc(h.entries, func(id int) bool { return id > h.delivered }); i >= 0 {
				h.delivered, h.pending = h.entries[i], append(h.pending, h.entries[i])
			}
		case move == 5:
			h.send("XACK K g %d", target)
			h.pending = slices.DeleteFunc(h.pending, func(id int) bool { return id == target })
		case careful && target > h.delivered:
		case move == 6:
			h.send("XDEL K %d", target)
			h.remove(func(id int) bool { return id == target })
		default:
			h.send("XTRIM K MINID %d", target+1)
			h.remove(func(id int) bool { return id <= target })
		}
	}
	return h
}

// Redis's counters go wrong in ways that differ by version, and no finding may rest on that.
func TestNoLossIsFoundThatDidNotHappen(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, each redistest.Server) {
		t.Parallel()
		s, random := shared(t, each), rand.New(rand.NewPCG(17, 0))
		histories := make([]*history, 200)
		for i := range histories {
			histories[i] = randomHistory(random, i%2 == 0)
			s.do(fmt.Sprint(i), strings.Join(histories[i].commands, "; "))
		}
		found := map[string]int64{}
		for _, f := range s.inspect(s.options()).Findings {
			if f.Key != nil {
				found[f.Kind+strings.TrimPrefix(*f.Key, s.prefix)] = *cmp.Or(f.Count, new(int64(1)))
			}
		}
		losses := 0
		for i, h := range histories {
			deleted := len(slices.DeleteFunc(h.pending, func(id int) bool { return slices.Contains(h.entries, id) }))
			unread := int(found[fmt.Sprint("unread-trimmed", i)])
			if losses += unread; int(found[fmt.Sprint("pending-deleted", i)]) != deleted || unread > h.lostUnread {
				t.Errorf("%d pending and %d unread entries are gone, but it found %d and %d: %s",
					deleted, h.lostUnread, found[fmt.Sprint("pending-deleted", i)], unread, strings.Join(h.commands, "; "))
			}
		}
		if losses == 0 && !s.isOld() {
			t.Error("it found no unread entry gone")
		}
	})
}
