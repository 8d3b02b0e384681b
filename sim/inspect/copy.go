package inspect

import (
	"context"
	"errors"
	"slices"

	"github.com/acklab/acklab/sim/internal/finding"
	"github.com/acklab/acklab/sim/internal/survey"
)

// How much is copied for a board or a scenario.
const (
	streamsCopied = 12
	groupsCopied  = 8
)

// streamCopy is a stream with some of its groups and entries.
type streamCopy struct {
	*survey.Stream
	groups   []*survey.Group
	entries  []survey.Entry
	findings []finding.Finding
}

// copyWorst copies the worst stream of each kind of finding, then others that have one, and then the rest.
func copyWorst(ctx context.Context, streams []*survey.Stream, findings []finding.Finding) ([]streamCopy, error) {
	var chosen []*survey.Stream
	choose := func(s *survey.Stream) {
		if s != nil && len(chosen) < streamsCopied && !slices.Contains(chosen, s) {
			chosen = append(chosen, s)
		}
	}
	for i, f := range findings {
		if i == 0 || findings[i-1].Kind != f.Kind {
			choose(f.Stream)
		}
	}
	for _, f := range findings {
		choose(f.Stream)
	}
	for _, s := range streams {
		choose(s)
	}
	var copies []streamCopy
	for _, s := range chosen {
		c := streamCopy{Stream: s, findings: slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Stream != s })}
		c.chooseGroups()
		var err error
		c.entries, err = s.Entries(ctx, c.groups)
		// A key that has changed since it was read is left out, and the report stands.
		if _, refused := errors.AsType[*survey.Refusal](err); err != nil && !refused {
			return nil, err
		} else if err == nil {
			copies = append(copies, c)
		}
	}
	return copies, nil
}

// chooseGroups takes those with findings first.
func (c *streamCopy) chooseGroups() {
	var troubled []*survey.Group
	for _, f := range c.findings {
		troubled = append(troubled, f.Group)
	}
	for _, g := range slices.Concat(troubled, c.Groups) {
		if g != nil && len(c.groups) < groupsCopied && !slices.Contains(c.groups, g) {
			c.groups = append(c.groups, g)
		}
	}
}

// upTo is how many of some entries, which are in order, are at or below an ID.
func upTo(entries []survey.Entry, id survey.ID) int {
	if i := slices.IndexFunc(entries, func(e survey.Entry) bool { return id.Less(e.ID) }); i >= 0 {
		return i
	}
	return len(entries)
}
