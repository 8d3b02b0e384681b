package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// taskFor returns a task as the options have it.
func (s *Scenario) taskFor(ctx context.Context, opts GradeOptions) (*Scenario, error) {
	if job := trial.HostedJob(s.Spec); len(opts.Verify) > 0 && len(job.Fails)+len(job.Crashes) > 0 {
		return nil, fmt.Errorf("%s makes some work fail, which only WORK_URL can do, so it cannot be graded with --verify", s.Name)
	}
	if len(opts.Produce) > 0 && opts.Stream+opts.Group+opts.Field != "" {
		return nil, errors.New("with --produce the keys are the program's own, so leave out --stream, --group and --field")
	}
	task, err := s.renamed(opts)
	if err != nil || len(opts.Produce) == 0 {
		return task, err
	}
	return task.withOwnProducer(ctx)
}

// withOwnProducer returns a task that has the names of its messages, and neither its set-up nor its queues.
func (s *Scenario) withOwnProducer(ctx context.Context) (*Scenario, error) {
	hosted := trial.HostedJob(s.Spec)
	cast, traffic := s.Spec.Cast()
	if i := slices.IndexFunc(slices.Concat(cast, traffic), func(a *scenario.Actor) bool { return a.Job != hosted }); i >= 0 {
		return nil, fmt.Errorf("%s has another actor, %s, which knows nothing of the program's own keys, so it cannot be graded with --produce", s.Name, slices.Concat(cast, traffic)[i].Name)
	}
	names, err := play.Messages(ctx, s.Spec, hosted)
	switch i := slices.IndexFunc(names, func(name string) bool { return name == "" || strings.ContainsFunc(name, unicode.IsSpace) }); {
	case err != nil:
		return nil, err
	case names == nil:
		return nil, fmt.Errorf("the set-up of %s adds no message, so there is no name to give to --produce", s.Name)
	case i >= 0:
		return nil, fmt.Errorf("MESSAGES has spaces between its names, so --produce cannot be given the message %q", names[i])
	}
	job := &scenario.Job{Name: hosted.Name, Takes: hosted.Takes, Fails: hosted.Fails, Crashes: hosted.Crashes}
	spec := *s.Spec
	spec.Produced, spec.Queues, spec.NameField, spec.NamesTimes = names, nil, "", false
	spec.Jobs, spec.Actors, spec.Programs, spec.Steps = []*scenario.Job{job}, nil, nil, nil
	spec.Explore = &scenario.Explore{}
	for _, a := range s.Spec.Actors {
		if a.Job == hosted && (slices.Contains(cast, a) || len(cast) == 0 && spec.Actors == nil) {
			spec.Actors = append(spec.Actors, &scenario.Actor{Name: a.Name, Job: job})
		}
	}
	spec.Explore.Actors = spec.Actors
	task := *s
	task.Spec, task.Programs = &spec, nil
	return &task, nil
}
