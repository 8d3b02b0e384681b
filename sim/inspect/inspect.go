// Package inspect reads the streams of a real Redis and says what is wrong with them, for
// `acklab inspect`. It changes nothing there. It is not promised to other programs.
package inspect

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/acklab/acklab/sim/internal/finding"
	"github.com/acklab/acklab/sim/internal/redis/remote"
	"github.com/acklab/acklab/sim/internal/survey"
	"github.com/acklab/acklab/sim/words"
)

const (
	// readers is how many streams are read at once, to hide the time that round trips take.
	readers = 4
	// settle is how long a finding must last before it is believed.
	settle = 250 * time.Millisecond
)

// Options say what to read, and what is worth a finding.
type Options struct {
	Patterns   []string      // as for SCAN; none means all
	Idle       time.Duration // how long is long, for an entry or a consumer
	Deliveries int64         // how many deliveries are many
	Length     int64         // how many entries make a stream long
	Watch      time.Duration // the time between two looks, or 0 for no watch
	Payloads   bool          // values may leave the server
	Copy       bool          // also read what [Report.Board] and [Report.Scenario] need
	// Progress is told how far it has come, from any goroutine. It may be nil.
	Progress func(status string)
}

// inspection is one call of Run.
type inspection struct {
	Options
	limits   survey.Limits
	subjects []*subject
}

// subject is a stream, as the latest look left it.
type subject struct {
	server  *survey.Server
	key     string
	start   *survey.Stream // as the watch began, or nil
	stream  *survey.Stream // nil if it is gone, or was refused
	verdict finding.Verdict
}

// Run inspects the Redis at a URL, which may be a node of a cluster or a Sentinel.
func Run(ctx context.Context, url string, opts Options) (*Report, error) {
	nodes, connections, err := remote.DialNodes(ctx, url)
	if err != nil {
		return nil, err
	}
	defer connections.Close()
	in := &inspection{Options: opts, limits: survey.Limits{Idle: opts.Idle, Deliveries: opts.Deliveries, Length: opts.Length}}
	if in.Progress == nil {
		in.Progress = func(string) {}
	}
	var servers []*survey.Server
	for _, node := range nodes {
		servers = append(servers, &survey.Server{Node: node, Payloads: opts.Payloads})
	}
	if err := in.findStreams(ctx, servers); err != nil {
		return nil, err
	}
	if err := in.look(ctx); err != nil {
		return nil, err
	}
	var noGroup map[*survey.Server]int64
	if in.Watch > 0 {
		if noGroup, err = in.watch(ctx, servers); err != nil {
			return nil, err
		}
	}
	if err := in.confirm(ctx); err != nil {
		return nil, err
	}
	return in.report(ctx, servers, noGroup)
}

func (in *inspection) findStreams(ctx context.Context, servers []*survey.Server) error {
	patterns, scanned := in.Patterns, int64(0)
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for _, server := range servers {
		if err := server.Refresh(ctx); err != nil {
			return err
		}
		keys, err := server.Keys(ctx, patterns, func(keys int) {
			scanned += int64(keys)
			in.Progress(words.Scanning(scanned))
		})
		if err != nil {
			return err
		}
		for _, key := range keys {
			in.subjects = append(in.subjects, &subject{server: server, key: key})
		}
	}
	return nil
}

// look reads and judges every stream.
func (in *inspection) look(ctx context.Context) error {
	var done, pending atomic.Int64
	paged := func(entries int) {
		in.Progress(words.Reading(done.Load(), int64(len(in.subjects)), pending.Add(int64(entries))))
	}
	return each(ctx, in.subjects, func(ctx context.Context, s *subject) error {
		stream, err := s.server.Read(ctx, s.key, survey.Look{Limits: in.limits, Earlier: s.start, Paged: paged})
		s.stream, s.verdict = nil, finding.Verdict{}
		if refusal, ok := errors.AsType[*survey.Refusal](err); ok && refusal.OfOneKey() {
			s.verdict.Notes, err = []finding.Note{{Gap: finding.Unreadable, Server: s.server, Key: &s.key, Detail: refusal.Reply}}, nil
		} else if err == nil && stream != nil {
			s.stream, s.verdict = stream, finding.OfStream(s.start, stream, in.limits)
		}
		done.Add(1)
		paged(0)
		return err
	})
}

// watch waits, and looks again. It returns how often each server answered NOGROUP meanwhile.
func (in *inspection) watch(ctx context.Context, servers []*survey.Server) (map[*survey.Server]int64, error) {
	noGroup := map[*survey.Server]int64{}
	for _, server := range servers {
		if err := server.Refresh(ctx); err != nil {
			return nil, err
		}
		noGroup[server] = server.NoGroupErrors()
	}
	in.Progress(words.Watching)
	if err := sleep(ctx, in.Watch); err != nil {
		return nil, err
	}
	for _, server := range servers {
		if err := server.Refresh(ctx); err != nil {
			return nil, err
		}
		noGroup[server] = server.NoGroupErrors() - noGroup[server]
	}
	for _, s := range in.subjects {
		s.start = s.stream
	}
	return noGroup, in.look(ctx)
}

// confirm waits a moment, and drops the findings that were only of a moment.
func (in *inspection) confirm(ctx context.Context) error {
	suspects := slices.DeleteFunc(slices.Clone(in.subjects), func(s *subject) bool { return !slices.ContainsFunc(s.verdict.Findings, finding.Finding.MayPass) })
	if len(suspects) == 0 {
		return nil
	}
	if err := sleep(ctx, settle); err != nil {
		return err
	}
	return each(ctx, suspects, func(ctx context.Context, s *subject) error {
		var lasting []finding.Finding
		for _, f := range s.verdict.Findings {
			lasted := true
			if f.MayPass() {
				later, err := s.stream.Recheck(ctx, f.Group)
				if refusal, ok := errors.AsType[*survey.Refusal](err); ok && refusal.IsGone() {
					continue
				} else if err != nil {
					return err
				}
				f, lasted = f.Lasted(later)
			}
			if lasted {
				lasting = append(lasting, f)
			}
		}
		s.verdict.Findings = lasting
		return nil
	})
}

// each calls do for some streams at a time, and stops at the first error.
func each(ctx context.Context, subjects []*subject, do func(context.Context, *subject) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for _, s := range subjects {
		group.Go(func() error { return do(ctx, s) })
	}
	return group.Wait()
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
