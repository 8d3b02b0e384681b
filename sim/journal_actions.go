package sim

import (
	"errors"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/command"
	"github.com/acklab/acklab/sim/internal/resp"
	"github.com/acklab/acklab/sim/internal/scenario"
)

// maxActionBytes is the largest journal that is turned into actions, which take several times its memory.
const maxActionBytes = 8 << 20

// Reproduce returns what has been done to the sandbox, as the actions of a run that comes to
// the same state. A client's commands become those of a sender with its name, and those that
// a busy server refused are left out. If no actions can do that, the error says why.
func (s *Sandbox) Reproduce() (actions []Action, err error) {
	err = s.recovered(func() (err error) {
		actions, err = s.actions()
		return err
	})
	return actions, err
}

// Actions is Reproduce without the reason: it returns nil where that fails.
func (s *Sandbox) Actions() []Action {
	actions, _ := s.Reproduce()
	return actions
}

func (s *Sandbox) actions() ([]Action, error) {
	switch j := &s.journal; {
	case j.gap != "" || j.bytes > maxActionBytes:
		return nil, errors.New("too much has been done in this sandbox for it to be played again")
	case j.unrepeatable:
		return nil, errors.New("a script in this sandbox was stopped part way, or the server was too busy for one of its commands, so it would not play the same way again")
	}
	actions := slices.Clone(s.run.taken)
	senders := map[string]bool{}
	add := func(step map[string]string) { actions = append(actions, Action{At: atTheEnd, Step: step}) }
	send := func(actor string, args []string) {
		senders[actor] = true
		add(map[string]string{"as": actor, "do": resp.Join(args)})
	}
	for _, e := range s.journal.entries {
		actor, args := e.command()
		switch {
		case e.effect == noEffect:
		case e.effect == cachedScript:
			send(actor, []string{"SCRIPT", "LOAD", args[1]})
		case e.kind == waitEntry:
			add(map[string]string{"wait": strconv.FormatInt(e.millis, 10) + "ms"})
		case e.kind == stepEntry:
			if e.step.Kind == scenario.Do || e.step.Kind == scenario.Drop {
				senders[e.step.Actor] = true
			}
			if e.step.Kind != scenario.Kill || senders[e.step.Actor] || s.run.sc.Actor(e.step.Actor) != nil {
				add(e.step.Fields(1))
			}
		case e.kind == commandEntry:
			if spec := command.Find(args); spec != nil && !spec.Is(command.Handshake) {
				send(actor, args)
			}
		case e.kind == disconnectEntry && senders[e.actor]:
			add(map[string]string{"kill": e.actor})
		}
	}
	return actions, nil
}
