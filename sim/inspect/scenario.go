package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/survey"
	"github.com/acklab/acklab/sim/words"
	"github.com/acklab/acklab/sim/words/reason"
	"github.com/acklab/acklab/sim/yamlfile"
)

const (
	// consumersCopied is how many are copied for a group, beside those that own a copied entry.
	consumersCopied = 30
	// longestIdle is the most that a scenario can wait for.
	longestIdle = 366 * 24 * time.Hour
	// payloadBytes is the most of a stream's payloads that is copied. Written out, a byte may take four.
	payloadBytes = 150_000
	// longestName is the longest that a sandbox takes for a consumer.
	longestName = 512
)

// Scenario returns a scenario file that rebuilds the worst of the streams, and ends at the time of
// the inspection. It needs [Options.Copy]. The file has been checked, and passes.
func (r *Report) Scenario(ctx context.Context) ([]byte, error) {
	if len(r.copies) == 0 {
		return nil, reason.NoStreamToCopy
	}
	if slices.ContainsFunc(r.copies, func(c streamCopy) bool { return !c.HasIDs }) {
		return nil, reason.NoIDsToCopy
	}
	text := r.script(r.copies)
	for n := len(r.copies) - 1; len(text) > yamlfile.MaxSize && n > 0; n-- {
		text = r.script(r.copies[:n])
	}
	sc, err := sim.Parse("copy.yaml", text)
	if err != nil {
		return nil, err
	}
	failures, err := sim.Check(ctx, sc, nil)
	if failures != nil {
		err = errors.New(failures[0].String())
	}
	return text, err
}

// script is a scenario's steps. Each happens some time before its end, which is the moment of the look.
type script struct {
	end     time.Time
	setup   []string // at the start
	timed   []timedStep
	finish  []string // at the end
	needs   string
	reduced bool
}

type timedStep struct {
	ago  time.Duration
	step string
}

// do writes a step whose arguments may be names.
func do(command ...string) string {
	for i, arg := range command {
		command[i] = fit(arg)
	}
	return doAsItIs(command)
}

func doAsItIs(command []string) string {
	return scenario.WriteStep(map[string]string{"do": resp.Join(command)})
}

// fit cuts a name that is too long, and keeps it apart from others that start alike.
func fit(name string) string {
	if len(name) <= longestName {
		return name
	}
	return fmt.Sprintf("%s…%08x", name[:longestName-16], crc32.ChecksumIEEE([]byte(name)))
}

func (r *Report) script(copies []streamCopy) []byte {
	s := &script{end: copies[0].At, needs: "7.0", reduced: int64(len(copies)) < r.Streams}
	var kinds []string
	var repairs strings.Builder
	for _, c := range copies {
		s.end = slices.MaxFunc([]time.Time{s.end, c.At}, time.Time.Compare)
	}
	for _, c := range copies {
		s.addStream(c)
		for _, f := range c.findings {
			if !slices.Contains(kinds, string(f.Kind)) {
				kinds = append(kinds, string(f.Kind))
			}
			writeRepair(&repairs, tell(f))
		}
	}
	slices.SortStableFunc(s.timed, func(a, b timedStep) int { return cmp.Compare(b.ago, a.ago) })
	s.timed = append(s.timed, timedStep{0, strings.Join(s.finish, "")})

	var file strings.Builder
	ago := s.timed[0].ago
	fmt.Fprintf(&file, "needs: %q\n%s", s.needs, scenario.WriteHead(words.RebuiltTitle, s.end.Add(-ago).UnixMilli(), nil))
	fmt.Fprintf(&file, "  - say: %q\n%s", words.RebuildStarts, strings.Join(s.setup, ""))
	for _, t := range s.timed {
		if t.ago < ago {
			file.WriteString(scenario.WriteStep(map[string]string{"wait": scenario.Duration((ago - t.ago).Milliseconds())}))
		}
		ago = t.ago
		file.WriteString(t.step)
	}
	fmt.Fprintf(&file, "  - id: paged\n    say: %q\n%s", words.Rebuilt(kinds, s.reduced), repairs.String())
	return []byte(file.String())
}

// writeRepair writes a finding as a comment. Its texts have no line breaks, whatever the names in them.
func writeRepair(to *strings.Builder, f Finding) {
	fmt.Fprintf(to, "\n# %s: %s. %s\n", f.Kind, f.Subject, f.Story)
	for _, step := range f.Repair {
		fmt.Fprintf(to, "#   %s\n", strings.Join(append([]string{step.Text}, step.Commands...), "\n#     "))
	}
}

func (s *script) addStream(c streamCopy) {
	// Only an entry that exists can be made pending. So those that are gone are added, and removed at the end.
	entries, gone := c.entries, []survey.ID{}
	for _, g := range c.groups {
		for _, p := range g.Sampled() {
			if entries = with(entries, p.ID); !p.Deleted {
				c.entries = with(c.entries, p.ID) // it may have been finished and deleted since the look
			} else if !slices.Contains(gone, p.ID) {
				gone = append(gone, p.ID)
			}
		}
	}
	for i, e := range entries {
		s.setup = append(s.setup, doAsItIs(append([]string{"XADD", fit(c.Key), e.ID.String()}, s.fields(e, i, payloadBytes/len(entries))...)))
	}
	if len(entries) == 0 && c.groups == nil {
		s.setup = append(s.setup, do("XGROUP", "CREATE", c.Key, "none", "0", "MKSTREAM"), do("XGROUP", "DESTROY", c.Key, "none"))
	}
	for _, g := range c.groups {
		s.setup = append(s.setup, do("XGROUP", "CREATE", c.Key, g.Name, g.LastDelivered.String(), "MKSTREAM"))
		s.addConsumers(c, g)
	}
	s.removeAndCount(c, entries, gone)
	s.reduced = s.reduced || int64(len(c.entries)) < c.Length || len(c.groups) < len(c.Groups)
}

// with returns entries, or a copy that has one with that ID in its place if they have none.
func with(entries []survey.Entry, id survey.ID) []survey.Entry {
	if i := upTo(entries, id); i == 0 || entries[i-1].ID != id {
		return slices.Concat(entries[:i], []survey.Entry{{ID: id}}, entries[i:])
	}
	return entries
}

// fields returns as many of an entry's fields as fit in that many bytes. With none, the entry is named by its place.
func (s *script) fields(e survey.Entry, place, bytes int) (fields []string) {
	size := 0
	for pair := range slices.Chunk(e.Fields, 2) {
		if size += len(pair[0]) + len(pair[1]) + len(`"" "" `); size > bytes {
			s.reduced = true
			break
		}
		fields = append(fields, pair...)
	}
	if fields == nil {
		return []string{"name", fmt.Sprint("entry-", place+1)}
	}
	return fields
}

// removeAndCount removes the entries that are gone, and sets the counters as if those that were left out had never been.
func (s *script) removeAndCount(c streamCopy, entries []survey.Entry, gone []survey.ID) {
	kept, last := int64(len(c.entries)), c.Last
	if len(entries) > 0 {
		last = slices.MaxFunc([]survey.ID{last, entries[len(entries)-1].ID}, survey.ID.Compare)
	}
	trimmed := false
	for _, id := range gone {
		if kept == 0 || id.Less(c.entries[0].ID) {
			trimmed = true
		} else {
			s.finish = append(s.finish, do("XDEL", c.Key, id.String()))
		}
	}
	if trimmed {
		s.finish = append(s.finish, do("XTRIM", c.Key, "MAXLEN", strconv.FormatInt(kept, 10)))
	}
	setID := []string{"XSETID", c.Key, last.String()}
	if c.Removed() != survey.Unknown {
		setID = append(setID, "ENTRIESADDED", strconv.FormatInt(kept+c.Removed(), 10), "MAXDELETEDID", c.MaxDeleted.String())
	}
	s.finish = append(s.finish, do(setID...))
	for _, g := range c.groups {
		if g.EntriesRead != survey.Unknown && !g.LagIsMore {
			leftOut := max(0, c.Length-g.Lag-int64(upTo(c.entries, g.LastDelivered)))
			s.finish = append(s.finish, do("XGROUP", "SETID", c.Key, g.Name, g.LastDelivered.String(), "ENTRIESREAD", strconv.FormatInt(max(0, g.EntriesRead-leftOut), 10)))
		}
	}
}

// addConsumers has each consumer claim its entries at the time when it was last heard from.
func (s *script) addConsumers(c streamCopy, g *survey.Group) {
	pending, idle := g.Sampled(), map[string]time.Duration{}
	var names []string
	heard := func(name string, ago time.Duration) {
		if _, ok := idle[name]; !ok {
			names, idle[name] = append(names, name), longestIdle
		}
		idle[name] = min(idle[name], max(0, ago))
	}
	var named []survey.Consumer
	for _, f := range c.findings {
		if f.Group == g {
			named = append(named, f.Consumers...)
		}
	}
	for _, consumer := range slices.Concat(named, g.Consumers) {
		if len(names) < consumersCopied || slices.ContainsFunc(pending, func(p survey.Pending) bool { return p.Owner == consumer.Name }) {
			heard(consumer.Name, consumer.Idle)
		}
	}
	for _, p := range pending {
		if p.Idle >= 0 {
			heard(p.Owner, p.Idle)
		}
	}
	for _, name := range names {
		s.timed = append(s.timed, timedStep{idle[name], do("XGROUP", "CREATECONSUMER", c.Key, g.Name, name)})
	}
	for _, p := range pending {
		id, deliveries := p.ID.String(), strconv.FormatInt(p.Deliveries, 10)
		if p.Idle < 0 {
			s.needs, s.setup = "8.8", append(s.setup, do("XNACK", c.Key, g.Name, "FAIL", "IDS", "1", id, "RETRYCOUNT", deliveries, "FORCE"))
			continue
		}
		before := strconv.FormatInt((p.Idle - idle[p.Owner]).Milliseconds(), 10)
		s.timed = append(s.timed, timedStep{idle[p.Owner], do("XCLAIM", c.Key, g.Name, p.Owner, "0", id, "IDLE", before, "RETRYCOUNT", deliveries, "FORCE", "JUSTID")})
	}
	s.reduced = s.reduced || int64(len(pending)) < g.Pending.Count || int64(len(names)) < g.ConsumerCount
}
