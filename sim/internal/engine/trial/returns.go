package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// maxReturns is how often a message may be worked on again after it was performed. Its idempotency key
// keeps that harmless, but a message that comes back for ever is never finished: it is stuck.
const maxReturns = 500

// returns counts the attempts that an idempotency key has made harmless.
type returns struct {
	counts  map[owed]int
	endless *owed // the first to reach maxReturns, or nil
}

// owed is a message for one job.
type owed struct {
	job     *scenario.Job
	message string
}

func (r *returns) note(job *scenario.Job, message string) {
	if r.counts == nil {
		r.counts = map[owed]int{}
	}
	key := owed{job, message}
	if r.counts[key]++; r.counts[key] == maxReturns && r.endless == nil {
		r.endless = &key
	}
}

// blame returns just the verdict of a message that comes back for ever, if there is one. The rest may be in the middle of their way.
func (r *returns) blame(verdicts []fate.Verdict) []fate.Verdict {
	i := slices.IndexFunc(verdicts, func(v fate.Verdict) bool { return r.endless != nil && *r.endless == owed{v.Job, v.Name} })
	if i < 0 || verdicts[i].Performed != 1 {
		return verdicts
	}
	blamed := verdicts[i]
	blamed.Fate = fate.Stuck
	return []fate.Verdict{blamed}
}
