package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/words/reason"
	"github.com/acklab/acklab/sim/yamlfile"
)

// noSteps stands for the steps of a file that is read only for its head.
const noSteps = "  - say: Nothing yet.\n"

// Save returns a scenario file that does what has been done to a blank sandbox, and expects
// the replies that embedded Redis gives. The file has been checked, and passes.
func (s *Playground) Save(ctx context.Context) ([]byte, error) {
	var actions []stage.Action
	var epoch int64
	err := s.recovered(func() (err error) {
		if !s.blank {
			return reason.NotBlank
		}
		epoch = s.run.Player.Scenario.Epoch
		if actions, err = s.journal.actions(s.run); err != nil {
			return reason.CannotSave.With("why", err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	text, err := writeScript(ctx, s.server, epoch, actions)
	if err != nil {
		return nil, err
	}
	if len(text) > yamlfile.MaxSize {
		return nil, reason.TooLargeToSave.With("kib", yamlfile.MaxSize>>10)
	}
	sc, err := sim.Parse("playground.yaml", []byte(text))
	var failures []sim.Failure
	if err == nil {
		failures, err = sim.Check(ctx, sc, nil)
	}
	if failures != nil {
		err = errors.New(failures[0].String())
	}
	if errors.Is(err, sim.ErrBusy) {
		return nil, err
	}
	if err != nil {
		return nil, reason.SavedFileFails.With("why", err)
	}
	return []byte(text), nil
}

// writeScript plays actions, and writes each with the reply that it gets, however much later.
func writeScript(ctx context.Context, server string, epoch int64, actions []stage.Action) (string, error) {
	var clients []string
	for _, a := range actions {
		if name := cmp.Or(a.Step["as"], a.Step["drop"], a.Step["stall"], scenario.You); name != scenario.You && !slices.Contains(clients, name) {
			clients = append(clients, name)
		}
	}
	head := strings.TrimSuffix(scenario.WriteHead("Saved from the playground", epoch, clients), "steps:\n") + server + "steps:\n"
	sc, err := scenario.Parse("playground.yaml", []byte(head+noSteps))
	if err != nil {
		return "", err
	}
	p, err := play.New(ctx, sc, play.Config{})
	if err != nil {
		return "", err
	}
	lines, commands := make([]string, len(actions)), 0
	for i, a := range actions {
		step, err := p.Admit(a.Step)
		if lines[i] = scenario.WriteStep(a.Step); err != nil {
			lines[i] = fmt.Sprintf("  # A step is left out here: %s.\n", strings.Join(strings.Fields(err.Error()), " "))
		} else if step.Kind != scenario.Do {
			p.Take(&step)
		} else {
			commands++
			p.World.Actors.Get(step.Actor).Send(step.Args, false, func(reply resp.Value, arrived bool) {
				if arrived {
					lines[i] += scenario.WriteExpectation(reply)
				}
			})
		}
	}
	if err := p.Finish(); err != nil {
		return "", err
	}
	if commands == 0 {
		return "", reason.NothingToSave
	}
	return head + strings.Join(lines, ""), nil
}
