package fate

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/spell"
	"github.com/acklab/acklab/sim/words/reason"
)

// auditedKept is the most keys, groups and fields of which an Audit takes note.
const auditedKept = 200

// Audit finds the names in a scenario that miss what its runs really use, so that its checks would
// pass whatever happened. One Audit may follow several ledgers, one after another.
type Audit struct {
	keys, groups, fields []string // that were added to; read in; given to an entry of a queue
	names                map[string]bool
	namedByField         bool
	clash                error
}

func note(seen *[]string, word string) {
	if len(*seen) < auditedKept && !slices.Contains(*seen, word) {
		*seen = append(*seen, word)
	}
}

// observe is for a command that Redis has run for an actor, and its move.
func (a *Audit) observe(h *Holder, args []string, move Move) {
	messages := &h.ledger.Messages
	switch name := command.Upper(args[0]); {
	case name == "XREADGROUP" && messages.follows(move.Key):
		note(&a.groups, args[command.ParseRead(args).Group])
	case name == "XADD" && move.Verb == Added && messages.follows(move.Key):
		a.observeEntry(h, move.Key, move.Names[0], addedFields(args[2:]))
	case move.Verb == Read && strings.Contains(name, "MOVE"), strings.HasSuffix(name, "RPOPLPUSH"):
		note(&a.keys, args[2])
	}
	if move.Verb == Added || move.Verb == Published {
		note(&a.keys, move.Key)
		if a.names == nil {
			a.names = map[string]bool{}
		}
		for _, name := range move.Names {
			a.names[name] = true
		}
	}
	if move.Verb == Read || move.Verb == Claimed {
		h.lastRead = move.Names
	}
}

func (a *Audit) observeEntry(h *Holder, stream, name string, fields []string) {
	l := h.ledger
	if l.sc.NameField != "" {
		_, found := byNameField(l.sc.NameField, fields)
		a.namedByField = a.namedByField || found
		for i := 0; i < len(fields); i += 2 {
			note(&a.fields, fields[i])
		}
		return
	}
	// An actor that adds again what it has read is retrying that message, and may well change its fields.
	retries := slices.Contains(h.lastRead, name) || slices.ContainsFunc(h.carried, func(c carried) bool { return c.name == name && c.from != "" })
	first, seen := l.firstFields[name]
	if !seen {
		l.firstFields[name] = fields
	}
	for i := 2; i+1 < min(len(first), len(fields)) && !retries && a.clash == nil; i += 2 {
		if first[i] == fields[i] && first[i+1] != fields[i+1] {
			a.clash = reason.SameName.With("stream", stream, "name", strconv.Quote(resp.Shorten(name)), "first", fields[0], "other", fields[i])
		}
	}
}

// Err names the first such mistake, and the scenario's file. judged says whether any fate was checked.
func (a *Audit) Err(sc *scenario.Scenario, judged bool) error {
	if err := a.mistake(sc, judged); err != nil {
		return reason.InFile.With("file", sc.File, "why", err)
	}
	return nil
}

func (a *Audit) mistake(sc *scenario.Scenario, judged bool) error {
	if a.clash != nil {
		return a.clash
	}
	if sc.NameField != "" && a.fields != nil && !a.namedByField {
		return reason.NoSuchField.With("field", strconv.Quote(sc.NameField), "hint", spell.Hint(sc.NameField, a.fields))
	}
	followsAny := slices.ContainsFunc(sc.Queues, func(queue string) bool { return slices.Contains(a.keys, queue) })
	for _, queue := range sc.Queues {
		if err := missed(queue, a.keys, reason.NothingAdded); err != nil {
			return err
		}
	}
	if judged && !followsAny && sc.Queues != nil {
		return a.followsNothing(sc.Queues[0])
	}
	errs := []error{missed(sc.DLQ, a.keys, reason.NothingAdded)}
	for _, job := range sc.Jobs {
		errs = append(errs, a.jobErr(job))
	}
	return cmp.Or(errs...)
}

func (a *Audit) followsNothing(queue string) error {
	if a.keys == nil {
		return reason.NothingAddedAtAll.With("name", strconv.Quote(queue))
	}
	return reason.NothingAdded.With("name", strconv.Quote(queue), "hint", spell.Hint(queue, a.keys))
}

func (a *Audit) jobErr(job *scenario.Job) error {
	var errs []error
	for _, list := range job.Processing {
		errs = append(errs, missed(list, a.keys, reason.NothingAdded))
	}
	for _, group := range job.Groups {
		errs = append(errs, missed(group, a.groups, reason.NobodyReadsGroup))
	}
	names := slices.Sorted(maps.Keys(a.names))
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(job.Fails)), slices.Sorted(maps.Keys(job.Crashes))) {
		errs = append(errs, missed(name, names, reason.NoSuchMessage))
	}
	return cmp.Or(errs...)
}

// missed returns an error if a name was never used, and is a mistyped form of one that was: in
// another case, in stray quotes or spaces, or one of several that should have been a list.
func missed(name string, used []string, why reason.Reason) error {
	if name == "" || slices.Contains(used, name) {
		return nil
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(",;\"'`‘’“”„«» \u00a0", r) })
	for _, part := range parts {
		i := slices.IndexFunc(used, func(u string) bool { return strings.EqualFold(u, part) })
		switch {
		case i < 0:
		case len(parts) > 1:
			return why.With("name", strconv.Quote(name), "hint", reason.WriteAList.Say("names", strings.Join(parts, ", ")))
		default:
			return why.With("name", strconv.Quote(name), "hint", spell.Hint(used[i], used[i:i+1]))
		}
	}
	return nil
}
