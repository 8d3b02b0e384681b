package stream

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
)

// dedup remembers what each producer lately added with IDMP or IDMPAUTO.
type dedup struct {
	seconds    int64 // how long a message is remembered
	maxSize    int64 // how many are, for each producer
	producers  map[string]*producer
	added      int64
	duplicates int64
}

type producer struct {
	entries map[string]id // by the message's idempotent ID
	order   []string      // oldest first
}

// The defaults of stream-idmp-duration and stream-idmp-maxsize.
const dedupSeconds, dedupMaxSize = 100, 100

func newDedup() dedup { return dedup{seconds: dedupSeconds, maxSize: dedupMaxSize} }

func (d *dedup) clone() dedup {
	c := *d
	c.producers = make(map[string]*producer, len(d.producers))
	for name, p := range d.producers {
		c.producers[name] = &producer{maps.Clone(p.entries), slices.Clone(p.order)}
	}
	return c
}

// recall returns the entry that a message became, and counts it as a duplicate.
func (d *dedup) recall(now int64, name, message string) (id, bool) {
	name, message = shortened(name), shortened(message)
	d.expire(now, name)
	p := d.producers[name]
	if p == nil {
		return id{}, false
	}
	at, ok := p.entries[message]
	if ok {
		d.duplicates++
	}
	return at, ok
}

func (d *dedup) remember(name, message string, at id) {
	name, message = shortened(name), shortened(message)
	if d.producers == nil {
		d.producers = map[string]*producer{}
	}
	p := d.producers[name]
	if p == nil {
		p = &producer{entries: map[string]id{}}
		d.producers[name] = p
	}
	p.entries[message] = at
	p.order = append(p.order, message)
	d.added++
	if int64(len(p.order)) > d.maxSize {
		p.forgetOldest()
	}
}

// shortened bounds the memory that an ID takes, which no command shows again.
func shortened(name string) string {
	if len(name) <= sha256.Size {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return string(sum[:])
}

// expire judges a message's age by its entry's ID.
func (d *dedup) expire(now int64, name string) {
	p, cutoff := d.producers[name], now-d.seconds*1000
	if p == nil || cutoff < 0 {
		return
	}
	for len(p.order) > 0 && p.entries[p.order[0]].ms <= uint64(cutoff) {
		p.forgetOldest()
	}
	if len(p.order) == 0 {
		delete(d.producers, name)
	}
}

func (p *producer) forgetOldest() {
	delete(p.entries, p.order[0])
	p.order = p.order[1:]
}

func (d *dedup) tracked(now int64) (producers, messages int) {
	for name, p := range d.producers {
		d.expire(now, name)
		messages += len(p.order)
	}
	return len(d.producers), messages
}

// contentID is IDMPAUTO's idempotent ID, which ignores the order of the fields.
func contentID(fields []string) string {
	var pairs []string
	for pair := range slices.Chunk(fields, 2) {
		pairs = append(pairs, fmt.Sprintf("%q", pair))
	}
	slices.Sort(pairs)
	sum := sha256.Sum256([]byte(strings.Join(pairs, "")))
	return string(sum[:])
}

func (d *dedup) configure(options []string) error {
	next := *d
	settings := map[string]*struct {
		value *int64
		most  int64
		unit  string
		given bool
	}{
		"IDMP-DURATION": {value: &next.seconds, most: 86400, unit: "seconds"},
		"IDMP-MAXSIZE":  {value: &next.maxSize, most: 10000, unit: "entries"},
	}
	for option := range slices.Chunk(options, 2) {
		name := command.Option(option[0])
		setting := settings[name]
		if setting == nil || len(option) < 2 {
			return errSyntax
		}
		if setting.given {
			return refusef("ERR %s specified multiple times", name)
		}
		n, err := integerOr(option[1], errNotInteger)
		if err != nil {
			return err
		}
		if n < 1 || n > setting.most {
			return refusef("ERR %s must be between 1 and %d %s", name, setting.most, setting.unit)
		}
		*setting.value, setting.given = n, true
	}
	if next.seconds != d.seconds || next.maxSize != d.maxSize {
		next.producers = nil
	}
	*d = next
	return nil
}
