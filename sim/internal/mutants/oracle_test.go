package mutants

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
)

// The oracle uses the world to run programs, and nothing of the judge: no plans, fates, causes or leaps.
// It sits through every poll, counts the work that was performed, and looks at what is left in Redis.

// orders are the messages of every design.
var orders = []string{"order-1", "order-2"}

const (
	second = 1000
	// After its last fault or performance, a run gets this many times the patience to come right.
	longWait = 25
	// timesOffered bounds the faults at one request of a mutant that goes round for ever. No design makes a request that often.
	timesOffered = 6
)

// oracle judges one scenario by brute force.
type oracle struct {
	sc *scenario.Scenario
	// patience is long enough for any limit in the programs to pass and be noticed. A stall lasts that long, and so does the watch on a run that looks right.
	patience int64

	runs   int
	faults int // in the run that went wrong
}

// fault is an interruption at a moment. Moments count each "before" and "after" of a request from the start of a run.
type fault struct {
	moment int
	how    world.Interruption
}

// judge tries no fault, then every fault, then every pair. It tells of the first run that goes wrong, or returns "".
func (o *oracle) judge(ctx context.Context) (wrong string) {
	plans := [][]fault{nil}
	for i := 0; i < len(plans); i++ {
		r := &run{oracle: o, plan: plans[i], performed: map[string]int{}, made: map[request]history{}}
		o.runs++
		if wrong := r.play(ctx); wrong != "" {
			o.faults = len(r.plan)
			return fmt.Sprintf("%s after the faults %q", wrong, r.fired)
		}
		for _, next := range r.offered {
			plans = append(plans, append(slices.Clone(r.plan), next))
		}
	}
	return ""
}

// run is one play of a plan. It is its world's Watcher and Supervisor.
type run struct {
	*oracle
	world *world.World
	plan  []fault

	actors []*world.Actor // each place is filled again when its actor dies
	hired  int

	moment   int
	fired    []string
	offered  []fault // that could follow the plan's last
	made     map[request]history
	inMulti  []*world.Actor
	lastKill kill // among those offered

	performed map[string]int
	workedAt  int64 // the time of the latest attempt, whatever came of it
	busyUntil int64 // the time of the latest performance, or the end of the latest fault
}

type request struct {
	actor *world.Actor
	line  int
	name  string
}

// kill is all that a death leaves behind. One just after a request is often the same as one just before the next.
type kill struct {
	actor   *world.Actor
	time    int64
	changes uint64
}

// history is what is known of one request since the latest fault.
type history struct {
	times   int
	changes uint64 // the world's count, when it was last made
}

// play returns what is wrong in the end, or "".
func (r *run) play(ctx context.Context) string {
	w := world.New(ctx, r.sc, embedded.New(), r, world.AsWritten)
	defer w.Close()
	r.world = w
	for _, step := range r.sc.Steps {
		w.Actors.Get(scenario.You).Send(step.Args, false, nil)
	}
	w.Supervise(r)
	for _, declared := range r.sc.Actors {
		a := w.Actors.Get(declared.Name)
		r.actors = append(r.actors, a)
		a.Start(nil)
	}
	for w.Err() == nil {
		w.Renew()
		w.Clock.Wait(second)
		r.replaceTheDead()
		quiet := w.Now() - r.busyUntil
		// A run that is slow to come right is looked at less often.
		if quiet < r.patience || quiet > 2*r.patience && w.Now()%r.patience != 0 {
			continue
		}
		if wrong := r.inspect(); wrong == "" || quiet >= longWait*r.patience {
			return wrong
		}
	}
	return w.Err().Error()
}

// replaceTheDead gives a new worker a new name, unless the design has its workers restart.
func (r *run) replaceTheDead() {
	for i, a := range r.actors {
		if state, _ := a.State(); state != world.Killed && state != world.Crashed {
			continue
		}
		if a.Job != nil && !restarts(r.sc) {
			r.actors[i] = r.world.Actors.Replace(a, r.newName())
		}
		r.actors[i].Start(a.Program)
	}
}

func restarts(sc *scenario.Scenario) bool { return sc.Actors[0].Restarts }

func (r *run) newName() string {
	r.hired++
	return fmt.Sprint("hired-", r.hired)
}

// inspect says what is wrong now, or returns "".
func (r *run) inspect() string {
	redis := r.world.Sandbox
	for _, order := range orders {
		if r.sc.Jobs[0].Fails[order] == scenario.Always {
			if !strings.Contains(redis.Peek("XRANGE", r.sc.DLQ, "-", "+").String(), order) {
				return order + " is not in the dead-letter queue"
			}
		} else if r.performed[order] != 1 {
			return fmt.Sprintf("%s was performed %d times", order, r.performed[order])
		}
	}
	if r.world.Now()-r.workedAt < r.patience {
		return "the work never ends"
	}
	for _, key := range redis.Keys() {
		switch redis.Peek("TYPE", key).Str {
		case "list":
			// What is left on the queue itself has been performed, and nobody holds it.
			if key != r.sc.Queues[0] {
				return "a message is left in " + key
			}
		case "stream":
			for _, group := range redis.Peek("XINFO", "GROUPS", key).Elems {
				if group.Field("pending").Int > 0 {
					return "an entry is pending in " + key
				}
			}
		}
	}
	return ""
}

func (r *run) Event(e world.Event) {
	if e.Kind != world.Work {
		return
	}
	if r.workedAt = e.Time; e.Outcome == "performed" {
		// A third time adds nothing, and must not keep the run going.
		if r.performed[e.Name]++; r.performed[e.Name] <= 2 {
			r.busyUntil = max(r.busyUntil, e.Time)
		}
	}
}

func (*run) Pause(bool) {}

func (r *run) Before(a *world.Actor, name string) world.Interruption {
	if !r.isQueued(a, name) && r.isFresh(a, name) {
		r.offer(a, world.ByKill, world.ByStall)
	}
	return r.strike(a, "before", name)
}

func (r *run) After(a *world.Actor, name string) world.Interruption {
	if r.made[request{a, a.Line(), name}].times <= timesOffered {
		r.offer(a, world.ByKill)
	}
	return r.strike(a, "after", name)
}

// isQueued is true from MULTI until just before EXEC. Redis has done nothing yet, so a fault there is the same as one before EXEC.
func (r *run) isQueued(a *world.Actor, name string) bool {
	switch name {
	case "MULTI":
		r.inMulti = append(r.inMulti, a)
	case "EXEC":
		r.inMulti = slices.DeleteFunc(r.inMulti, func(b *world.Actor) bool { return a == b })
	}
	return slices.Contains(r.inMulti, a)
}

// isFresh is false for a poll that is repeated though nothing has changed.
func (r *run) isFresh(a *world.Actor, name string) bool {
	key := request{a, a.Line(), name}
	before := r.made[key]
	if before.times > 0 && before.changes == r.world.Changes() {
		return false
	}
	r.made[key] = history{before.times + 1, r.world.Changes()}
	return before.times < timesOffered
}

// offer notes the faults that a longer plan could have at this moment. A lost connection is a kill, unless the line catches it.
func (r *run) offer(a *world.Actor, ways ...world.Interruption) {
	if len(r.plan) == 2 || len(r.fired) < len(r.plan) {
		return
	}
	if line := strings.Split(a.Program.Texts[0].Source, "\n")[a.Line()-1]; strings.Contains(line, "attempt(") {
		ways = append(ways, world.ByLostConnection)
	}
	for _, how := range ways {
		if death := (kill{a, r.world.Now(), r.world.Changes()}); how == world.ByKill {
			if death == r.lastKill {
				continue
			}
			r.lastKill = death
		}
		r.offered = append(r.offered, fault{r.moment, how})
	}
}

var faultNames = map[world.Interruption]string{world.ByKill: "killed", world.ByStall: "stalled", world.ByLostConnection: "cut off"}

// strike ends a moment, and returns the plan's fault for it, if there is one.
func (r *run) strike(a *world.Actor, when, name string) world.Interruption {
	now := r.moment
	r.moment++
	if len(r.fired) == len(r.plan) || r.plan[len(r.fired)].moment != now {
		return world.Uninterrupted
	}
	how := r.plan[len(r.fired)].how
	r.fired = append(r.fired, fmt.Sprintf("%s %s %s %s at line %d", a.Name, faultNames[how], when, name, a.Line()))
	r.busyUntil = max(r.busyUntil, r.world.Now())
	clear(r.made)
	if how == world.ByStall {
		r.stall(a)
	}
	return how
}

// stall freezes an actor. A lone worker is taken for dead, and another is started beside it.
func (r *run) stall(a *world.Actor) {
	a.Stall(r.patience)
	r.busyUntil = r.world.Now() + r.patience
	if a.Job != nil && len(r.actors) == len(r.sc.Actors) {
		other := r.world.Actors.Copy(a, r.newName())
		r.actors = append(r.actors, other)
		other.Start(a.Program)
	}
}
