package live

import (
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/words/reason"
)

// maxActionBytes is the largest journal that is turned into actions, which take several times its memory.
const maxActionBytes = 8 << 20

// Actions returns what has been done to the sandbox, as the actions of a run that comes to
// the same state. A client's commands become those of a sender with its name, and those that
// a busy server refused are left out. If no actions can do that, the error says why.
func (s *Playground) Actions() (actions []stage.Action, err error) {
	err = s.recovered(func() (err error) {
		actions, err = s.journal.actions(s.run)
		return err
	})
	return actions, err
}

func (j *record) actions(r *stage.Unscripted) ([]stage.Action, error) {
	switch {
	case j.discarded != nil || j.bytes > maxActionBytes:
		return nil, reason.TooMuchDone
	case j.unrepeatable:
		return nil, reason.Unrepeatable
	}
	actions := slices.Clone(r.Taken)
	senders := map[string]bool{}
	add := func(step map[string]string) { actions = append(actions, stage.Action{At: play.AtTheEnd, Step: step}) }
	send := func(actor string, args []string) {
		senders[actor] = true
		add(map[string]string{"as": actor, "do": resp.Join(args)})
	}
	for _, e := range j.entries {
		actor, args := e.Sends()
		switch {
		case e.effect == noEffect:
		case e.effect == cachedScript:
			send(actor, []string{"SCRIPT", "LOAD", args[1]})
		case e.Kind == journal.Wait:
			add(map[string]string{"wait": strconv.FormatInt(e.Millis, 10) + "ms"})
		case e.Kind == journal.Step:
			if e.Step.Kind == scenario.Do || e.Step.Kind == scenario.Drop {
				senders[e.Step.Actor] = true
			}
			if e.Step.Kind != scenario.Kill || senders[e.Step.Actor] || r.Player.Scenario.Actor(e.Step.Actor) != nil {
				add(e.Step.Fields(1))
			}
		case e.Kind == journal.Command:
			if spec := command.Find(args); spec != nil && !spec.Is(command.Handshake) {
				send(actor, args)
			}
		case e.Kind == journal.Disconnect && senders[e.Actor]:
			add(map[string]string{"kill": e.Actor})
		}
	}
	return actions, nil
}
