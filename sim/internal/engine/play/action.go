package play

import (
	"math"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

// Action is a step that someone took while they watched a run.
type Action struct {
	// At is the frame after which it was taken. Past the last frame, it means the last.
	At int `json:"at"`
	// Step has the keys and values that it would have in a scenario file.
	Step map[string]string `json:"step"`
}

// AtTheEnd is the At of an action that waits for all before it.
const AtTheEnd = math.MaxInt32

// ActionsOf returns the actions that do what steps do, one after another.
func ActionsOf(steps []scenario.Step) []Action {
	var actions []Action
	for i := range steps {
		if onlyWords(steps[i].Kind) {
			continue
		}
		for n := 1; n <= max(steps[i].Times, 1); n++ {
			actions = append(actions, Action{At: AtTheEnd, Step: steps[i].Fields(n)})
		}
	}
	return actions
}

// takeAction takes a step that the script does not have. The run is then forked, unless the step was a command that only looked.
func takeAction(p *Player, step *scenario.Step) {
	p.improvise()
	if step.Kind != scenario.Do || step.Actor != scenario.You {
		p.Forked = true
	}
	w := p.World
	changes := w.Sandbox.Changes()
	p.Take(step)
	if step.Kind == scenario.Do && (changes != w.Sandbox.Changes() || interferes(w, step.Actor)) {
		p.Forked = true
	}
}

// interferes reports whether a client is in a position to receive what the script sends.
func interferes(w *world.World, client string) bool {
	a := w.Actors.Peek(client)
	return a.Ready() != nil || len(a.Connections.Subscriptions()) > 0
}

// Admit reads an action and checks that it can be taken now.
func (p *Player) Admit(fields map[string]string) (scenario.Step, error) {
	var clients []string
	for _, a := range p.World.Actors.All() {
		if p.Scenario.Actor(a.Name) == nil {
			clients = append(clients, a.Name)
		}
	}
	step, err := p.Scenario.ParseAction(fields, clients)
	if err != nil {
		return step, err
	}
	// A student may always hang up a client of their own.
	ownClient := step.Kind == scenario.Kill && p.Scenario.Actor(step.Actor) == nil
	if p.Exercise != nil && !slices.Contains(p.Exercise.Allow, step.Kind) && !ownClient {
		allowed := make([]string, len(p.Exercise.Allow))
		for i, kind := range p.Exercise.Allow {
			allowed[i] = string(kind)
		}
		return step, reason.NotAllowed.With("step", step.Kind, "allowed", strings.Join(allowed, ", "))
	}
	return step, obstacle(p.World, &step)
}

// obstacle says why a step cannot be taken now, if it cannot.
func obstacle(w *world.World, step *scenario.Step) error {
	a := w.Actors.Peek(step.Actor)
	switch step.Kind {
	case scenario.Do, scenario.Work:
		return a.Ready()
	case scenario.Run:
		if step.Until != scenario.UntilBlocked {
			return w.Clock.CanRun(a)
		}
	case scenario.Redis:
		return w.Redis.CanFail(step.Failure)
	case scenario.Start, scenario.Stall:
		if a.Client != nil {
			return reason.IsOutside.With("actor", a.Name)
		}
	}
	return nil
}
