package world

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/words/reason"
)

// Redis makes a world's server fail, and tells the actors and the ledger.
type Redis struct {
	// Latest is the latest failure that stopped the server or evicted a key, or nil.
	Latest *Setback

	world   *World
	coming  *scenario.ServerFault // once the request under way has been answered
	told    sandbox.Status        // as the events have it
	changes uint64                // of that status
	refused map[*Actor]bool       // since it went down
}

// Setback is a failure of the server, with what it undid.
type Setback struct {
	Failure sandbox.Failure
	At      int64
	// From is where the server has its data from afterwards, if it stopped.
	From   Origin
	Key    string // that was evicted
	Undone fate.Gap
}

// Origin is where a server that has stopped gets its data from.
type Origin uint8

// The kinds of Origin.
const (
	FromNothing Origin = iota
	FromSnapshot
	FromAppendOnlyFile
	FromReplica
)

// CanFail says why the server cannot have a failure now, if it cannot.
func (r *Redis) CanFail(f sandbox.Failure) error {
	server := &r.world.Sandbox.Server
	switch {
	case f.NeedsReplica() && server.Settings().Replicas == 0:
		return reason.NoReplica
	case f == sandbox.Evict && server.Down():
		return reason.IsDown.With("time", scenario.Duration(server.Status().DownFor))
	}
	return nil
}

// Fail begins a failure that the server can have. The clock does not move.
func (r *Redis) Fail(f scenario.ServerFault) {
	w, server := r.world, &r.world.Sandbox.Server
	e := Event{Kind: Failure, Text: string(f.Failure), Millis: f.Millis, Key: f.Key, Name: server.Settings().MaxmemoryPolicy}
	switch {
	case f.Failure == sandbox.Evict:
		e.Setback = r.evict(f.Key)
	case f.Failure.Stops():
		e.Setback = r.stop(f)
	default:
		server.Fail(f.Failure, f.Millis)
	}
	if e.Setback != nil {
		r.Latest = e.Setback
	}
	r.told, r.changes = server.Status(), r.changes+1
	w.emit(e)
	if f.Failure.Stops() {
		r.hangUp()
	}
	w.deliver()
}

// evict returns nil if the policy allows no such key.
func (r *Redis) evict(key string) *Setback {
	w := r.world
	keys := fate.KeysToCompare(w.sc, append([]string{key}, w.Activity.Queues...), w.Sandbox)
	before := fate.ReadContents(&w.Ledger.Messages, w.Sandbox, keys, nil)
	evicted, ok := w.Sandbox.Server.Evict(key)
	if !ok {
		return nil
	}
	return &Setback{Failure: sandbox.Evict, At: w.Now(), Key: evicted, Undone: before.Ahead(fate.ReadContents(&w.Ledger.Messages, w.Sandbox, keys, before))}
}

func (r *Redis) stop(f scenario.ServerFault) *Setback {
	w, server := r.world, &r.world.Sandbox.Server
	sources := []fate.Source{w.Sandbox, server.Disk()}
	if replica := server.Replica(); replica != nil {
		sources = append(sources, replica)
	}
	keys := fate.KeysToCompare(w.sc, w.Activity.Queues, sources...)
	before := fate.ReadContents(&w.Ledger.Messages, w.Sandbox, keys, nil)
	for _, c := range w.connections {
		c.noteStop()
	}
	server.Fail(f.Failure, f.Millis)
	w.Ledger.WentBack(w.Sandbox)
	r.refused = map[*Actor]bool{}

	s := &Setback{Failure: f.Failure, At: w.Now(), Undone: before.Ahead(fate.ReadContents(&w.Ledger.Messages, w.Sandbox, keys, nil))}
	switch {
	case f.Failure == sandbox.Failover:
		s.From = FromReplica
	case server.Settings().AppendOnly:
		s.From = FromAppendOnlyFile
	case server.Status().HasSnapshot:
		s.From = FromSnapshot
	}
	return s
}

// cut says what a connection was being used for when the server stopped.
type cut uint8

const (
	uncut   cut = iota
	unused      // a client library finds it closed before it next uses it, and makes a new one
	inUse       // its next request fails
	waiting     // for a reply
)

func (c *connection) noteStop() {
	a := c.actor
	sendsNow := a.state == Running && a.runner.request.Kind == program.Command && a.runner.request.Conn == c.number
	switch {
	case c.cut != uncut:
	case c.conn.Parked():
		c.cut = waiting
	case c.owner == aProgram && (sendsNow || c.conn.HasState()):
		c.cut = inUse
		if c.conn.Subscriptions() != nil { // it hears of it after the messages that it has already
			c.inbox = append(c.inbox, program.ConnectionLost)
		}
	default:
		c.cut = unused
	}
}

// hangUp closes the connections that the server has dropped.
func (r *Redis) hangUp() {
	for _, a := range r.world.Actors.all {
		for _, c := range slices.Clone(a.Connections) {
			switch {
			case r.world.connections[c.conn] == nil: // its actor has crashed of the one before
			case c.cut == waiting:
				c.lose(Disconnect, resp.Nil)
			case c.cut == unused:
				c.close()
			}
		}
	}
}

// errRefused answers a step's command while the server is down.
var errRefused = resp.Error(reason.Refused.Error())

// refuse is for a command that cannot be sent, because the server is down.
func (c *connection) refuse() {
	e := c.event(Refused, resp.Nil, false)
	e.Quiet = c.actor.world.Redis.refusedBefore(c.actor) && !c.typed
	c.actor.world.emit(e)
	if c.owner == aStep {
		c.finish(errRefused, true)
	}
	if c.close(); c.owner == aProgram {
		c.actor.runner.resume(program.ConnectionLost)
	}
}

// Refuse notes that a real process has tried to connect while the server is down.
func (r *Redis) Refuse(a *Actor) {
	r.world.emit(Event{Kind: Refused, Actor: a.Name, Quiet: r.refusedBefore(a)})
}

func (r *Redis) refusedBefore(a *Actor) bool {
	before := r.refused[a]
	r.refused[a] = true
	return before
}

// FailSoon has the server fail once the request under way has been answered, and before any other is made.
func (r *Redis) FailSoon(f scenario.ServerFault) { r.coming = &f }

// failIfDue reports whether there was such a failure.
func (r *Redis) failIfDue() bool {
	f := r.coming
	if f == nil {
		return false
	}
	if r.coming = nil; r.CanFail(f.Failure) == nil {
		r.Fail(*f)
	}
	return true
}

// TroubleLeft is for how many more milliseconds the server is down or full, or has its replica cut off.
func (r *Redis) TroubleLeft() int64 {
	if !r.troubled() {
		return 0
	}
	status := r.world.Sandbox.Server.Status()
	return max(status.DownFor, status.FullFor, status.CutFor)
}

func (r *Redis) troubled() bool { return r.told.DownFor+r.told.FullFor+r.told.CutFor > 0 }

// nextChange is the next time at which some trouble begins or ends by itself, or never.
func (r *Redis) nextChange() int64 {
	if r.troubled() {
		if at, ok := r.world.Sandbox.Server.NextChange(); ok {
			return at - r.world.sc.Epoch
		}
	}
	return never
}

// tellChanges is for when the clock has moved.
func (r *Redis) tellChanges() {
	if !r.troubled() {
		return
	}
	before, now := r.told, r.world.Sandbox.Server.Status()
	r.told = now
	tell := func(happened bool, change Change) {
		if happened {
			r.changes++
			r.world.emit(Event{Kind: ServerChange, Text: string(change)})
		}
	}
	tell(before.DownFor > 0 && now.DownFor == 0, IsBack)
	tell(before.FullFor > 0 && now.FullFor == 0, HasRoom)
	tell(before.CutFor > 0 && now.CutFor == 0, ReplicaIsBack)
	tell(!before.LacksReplicas && now.LacksReplicas && now.DownFor == 0, RefusesWrites)
}

// Change is something that happens to a server in trouble as time passes.
type Change string

// The kinds of Change.
const (
	IsBack        Change = "back"
	HasRoom       Change = "room"
	ReplicaIsBack Change = "replica"
	RefusesWrites Change = "refuses"
)
