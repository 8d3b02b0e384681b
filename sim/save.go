package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/resp"
	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Save returns a scenario file that does what has been done to a blank sandbox, and expects
// the replies that embedded Redis gives. The file has been checked, and passes.
func (s *Sandbox) Save(ctx context.Context) ([]byte, error) {
	var actions []Action
	err := s.recovered(func() (err error) {
		if s.run.scenario != blank {
			return errors.New("only a playground that began blank can be saved as a scenario")
		}
		if actions, err = s.actions(); err != nil {
			return fmt.Errorf("this playground cannot be saved: %w", err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	text, err := writeScript(ctx, actions)
	if err != nil {
		return nil, err
	}
	if len(text) > yamlfile.MaxSize {
		return nil, fmt.Errorf("what has been done in this playground takes more than a scenario's %d KiB", yamlfile.MaxSize>>10)
	}
	sc, err := Parse("playground.yaml", []byte(text))
	var failures []Failure
	if err == nil {
		failures, err = Check(ctx, sc, nil)
	}
	if failures != nil {
		err = errors.New(failures[0].String())
	}
	if errors.Is(err, ErrBusy) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("this playground does not play the same way again, so it cannot be saved: %w", err)
	}
	return []byte(text), nil
}

// writeScript plays actions, and writes each with the reply that it gets, however much later.
func writeScript(ctx context.Context, actions []Action) (string, error) {
	var clients []string
	for _, a := range actions {
		if name := cmp.Or(a.Step["as"], a.Step["drop"], a.Step["stall"], scenario.You); name != scenario.You && !slices.Contains(clients, name) {
			clients = append(clients, name)
		}
	}
	head := scenario.WriteHead("Saved from the playground", clients)
	sc, err := Parse("playground.yaml", []byte(head+"  - say: Nothing yet.\n"))
	if err != nil {
		return "", err
	}
	r, err := newRun(ctx, sc, Options{})
	if err != nil {
		return "", err
	}
	lines, commands := make([]string, len(actions)), 0
	for i, a := range actions {
		step, err := r.admit(a.Step)
		if lines[i] = scenario.WriteStep(a.Step); err != nil {
			lines[i] = fmt.Sprintf("  # A step is left out here: %s.\n", strings.Join(strings.Fields(err.Error()), " "))
		} else if step.Kind != scenario.Do {
			r.take(&step)
		} else {
			commands++
			r.world.Send(r.world.Actor(step.Actor), step.Args, false, func(reply resp.Value, arrived bool) {
				if arrived {
					lines[i] += scenario.WriteExpectation(reply)
				}
			})
		}
	}
	if err := r.finish(); err != nil {
		return "", err
	}
	if commands == 0 {
		return "", errors.New("no command has been sent in this playground, so there is nothing to save")
	}
	return head + strings.Join(lines, ""), nil
}
