package stream

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
)

// Producers answers idempotent XADDs for a stream whose entries are kept elsewhere.
type Producers struct{ dedup dedup }

// NewProducers returns those of a new stream.
func NewProducers() *Producers { return &Producers{newDedup()} }

// Clone returns those of a copy of the stream.
func (p *Producers) Clone() *Producers { return &Producers{p.dedup.clone()} }

// Idempotent is an XADD that has IDMP or IDMPAUTO.
type Idempotent struct {
	Plain []string // the command without that option

	producer, message string
}

// ParseIdempotent reports false for an XADD that is not idempotent, or has a mistake.
func ParseIdempotent(args []string) (Idempotent, bool) {
	var whole addArgs
	if whole.parse(args[2:]) != nil || whole.producer == "" {
		return Idempotent{}, false
	}
	var options addArgs
	for at := 2; ; {
		n, _ := options.option(args[at:]) // they have been read once without an error
		if name := command.Option(args[at]); name == "IDMP" || name == "IDMPAUTO" {
			return Idempotent{slices.Concat(args[:at], args[at+n:]), whole.producer, whole.message}, true
		}
		at += n
	}
}

// Recall returns the ID of the entry that add repeats, if it is a duplicate.
func (p *Producers) Recall(now int64, add Idempotent) (entryID string, duplicate bool) {
	at, duplicate := p.dedup.recall(now, add.producer, add.message)
	return at.reply().Str, duplicate
}

// Remember notes the entry that add has become.
func (p *Producers) Remember(add Idempotent, entryID string) {
	if at, err := parseID(entryID); err == nil {
		p.dedup.remember(add.producer, add.message, at)
	}
}

// Configure follows an XCFGSET that has succeeded.
func (p *Producers) Configure(args []string) {
	_ = p.dedup.configure(args[2:]) // Redis has accepted it
}

// Counters returns the fields of XINFO STREAM that count producers and their messages.
func (p *Producers) Counters(now int64) map[string]int64 {
	producers, messages := p.dedup.tracked(now)
	return map[string]int64{
		"pids-tracked": int64(producers), "iids-tracked": int64(messages),
		"iids-added": p.dedup.added, "iids-duplicates": p.dedup.duplicates,
	}
}
