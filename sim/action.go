package sim

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/scenario"
)

// Action is a step that someone took while they watched a run.
type Action struct {
	// At is the frame after which it was taken. Past the last frame, it means the last.
	At int `json:"at"`
	// Step has the keys and values that it would have in a scenario file.
	Step map[string]string `json:"step"`
}

// atTheEnd is the At of an action that waits for all before it.
const atTheEnd = math.MaxInt32

// actionsOf returns the actions that do what steps do, one after another.
func actionsOf(steps []scenario.Step) []Action {
	var actions []Action
	for i := range steps {
		if slices.Contains(wordsOnly, steps[i].Kind) {
			continue
		}
		for n := 1; n <= max(steps[i].Times, 1); n++ {
			actions = append(actions, Action{At: atTheEnd, Step: steps[i].Fields(n)})
		}
	}
	return actions
}

func (r *Run) act() {
	action := Action{At: r.scene.index, Step: r.todo[0].Step}
	r.todo, r.taken = r.todo[1:], append(r.taken, action)
	step, err := r.admit(action.Step)
	if err != nil {
		r.world.Abort(fmt.Errorf("action %d cannot be replayed: %w", len(r.taken), err))
		return
	}
	r.improvise()
	r.scene.acting++
	if step.Kind != scenario.Do || step.Actor != scenario.You {
		r.scene.forked = true
	}
	changes := r.world.Sandbox.Changes()
	r.take(&step)
	if step.Kind == scenario.Do && (changes != r.world.Sandbox.Changes() || r.interferes(step.Actor)) {
		r.scene.forked = true
	}
	r.scene.acting--
	r.scene.next.acted = true
	r.cut(false)
}

func (r *Run) improvise() { r.improvised, r.world.Tolerant = true, true }

// interferes reports whether a client is in a position to receive what the script sends.
func (r *Run) interferes(client string) bool {
	return r.world.Ready(client) != nil || len(r.world.Actor(client).Subscriptions()) > 0
}

// admit reads an action and checks that it can be taken now.
func (r *Run) admit(fields map[string]string) (scenario.Step, error) {
	var clients []string
	for _, a := range r.world.Actors() {
		if r.sc.Actor(a.Name) == nil {
			clients = append(clients, a.Name)
		}
	}
	step, err := r.sc.ParseAction(fields, clients)
	if err != nil {
		return step, err
	}
	// A student may always hang up a client of their own.
	ownClient := step.Kind == scenario.Kill && r.sc.Actor(step.Actor) == nil
	if r.exercise != nil && !slices.Contains(r.exercise.Allow, step.Kind) && !ownClient {
		allowed := strings.Trim(fmt.Sprint(r.exercise.Allow), "[]")
		return step, fmt.Errorf("this exercise does not allow `%s`; it allows: %s", step.Kind, strings.ReplaceAll(allowed, " ", ", "))
	}
	return step, r.obstacle(&step)
}
