package fate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// The messages of a user's own producer are in keys and envelopes that the ledger does not understand.
// It knows how often each was performed. Beyond that, it only looks for their names.

// sighting is where the name of such a message has been seen.
type sighting struct {
	sent   bool    // in a command of the producer's
	holder *Holder // in a reply to this worker, until it dies
	given  bool    // in a reply to any worker
}

// Named returns the produced messages whose names are somewhere in a value.
func (m *Messages) Named(v resp.Value) (names []string) {
	if m.sc.Produced == nil {
		return nil
	}
	all := texts(v)
	for _, name := range m.sc.Produced {
		if slices.ContainsFunc(all, func(text string) bool { return hasName(text, name) }) {
			names = append(names, name)
		}
	}
	return names
}

// producedIn returns the produced message that is in an envelope.
func (m *Messages) producedIn(envelope ...string) (name string, ok bool) {
	if m.sc.Produced == nil {
		return "", false
	}
	if names := m.Named(resp.Bulks(envelope...)); len(names) == 1 {
		return names[0], true
	}
	return "", false
}

// hasName looks in text that may be binary, where any byte can stand beside a name. But order-1 is not in order-12.
func hasName(text, name string) bool {
	for {
		_, after, found := strings.Cut(text, name)
		if !found || after == "" || after[0] < '0' || after[0] > '9' {
			return found
		}
		text = after
	}
}

// sight is for a command that Redis has run for the actor.
func (h *Holder) sight(args []string, reply resp.Value) {
	l := h.ledger
	if h.job == nil {
		for _, name := range l.Messages.Named(resp.Bulks(args...)) {
			l.sightings[name].sent = true
		}
		return
	}
	for _, name := range l.Messages.Named(reply) {
		l.sightings[name].holder, l.sightings[name].given = h, true
	}
}

// producedVerdicts is Verdicts for such messages. One that is not done is lost only if its name was in Redis, and in the end is not.
func (l *Ledger) producedVerdicts(j *job, redis Redis) (all []Verdict) {
	var lettered []string
	if l.sc.DLQ != "" {
		lettered = l.Messages.Named(unfinishedIn(l.sc.DLQ, redis))
	}
	for _, name := range l.sc.Produced {
		seen := l.sightings[name]
		v := Verdict{Job: j.Job, Name: name, Performed: j.performed[name], Fate: Stuck}
		switch {
		case v.Performed > 1:
			v.Fate = Duplicated
		case v.Performed == 1:
			v.Fate = Done
		case slices.Contains(lettered, name):
			v.Fate, v.Place, v.In = Dead, DeadLetter, l.sc.DLQ
		case l.final:
			if v.In = l.keyNaming(name, redis); v.In != "" {
				v.Place = InOtherKey
			} else if seen.sent {
				v.Fate = Lost
			}
		case !seen.given:
			v.Fate = Waiting
		default:
			v.InFlight = seen.holder != nil
		}
		all = append(all, v)
	}
	return all
}

// keyTypes puts first those whose keys are likeliest to say what state a message is in.
var keyTypes = []string{"list", "zset", "set", "hash", "stream", "string"}

// keyNaming returns a key that has a message's name in it, or "".
func (l *Ledger) keyNaming(name string, redis Redis) string {
	keys := slices.DeleteFunc(redis.Keys(), func(key string) bool {
		return !hasName(key, name) && !slices.Contains(l.Messages.Named(unfinishedIn(key, redis)), name)
	})
	if len(keys) == 0 {
		return ""
	}
	rank := func(key string) int { return slices.Index(keyTypes, redis.Peek("TYPE", key).Str) }
	return slices.MinFunc(keys, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

// unfinishedIn reads all of a key, but for the entries of a stream that every group has finished.
func unfinishedIn(key string, redis Redis) resp.Value {
	switch redis.Peek("TYPE", key).Str {
	case "list":
		return redis.Peek("LRANGE", key, "0", "-1")
	case "zset":
		return redis.Peek("ZRANGE", key, "0", "-1")
	case "set":
		return redis.Peek("SMEMBERS", key)
	case "hash":
		return redis.Peek("HGETALL", key)
	case "stream":
		return resp.Array(new(snapshots).read(key, nil, redis).unfinished()...)
	}
	return redis.Peek("GET", key)
}
