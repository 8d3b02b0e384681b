package grader

import (
	"time"

	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// reactionTime is how long a process must have been quiet after SIGTERM before what it was waiting for goes on.
const reactionTime = 40 * time.Millisecond

// deploy is a process's time from SIGTERM to its end. The work or the reply that it was waiting for is held
// while its handler runs, as if that were slow. Otherwise the signal would nearly always find it with nothing in hand.
type deploy struct {
	at, busyAt time.Time
	signalled  bool
	holdsReply bool // the next, on whichever connection
	held       func()
}

// Terminate implements world.Host.
func (d *Driver) Terminate(a *world.Actor) {
	p, firings := d.live.named(a.Name), d.trial.Firings()
	p.deploy = &deploy{at: time.Now()}
	// At every second time of a command the reply comes first, so that the handler knows of the message.
	if at := firings[len(firings)-1].Point; at.Name == world.WorkName || at.N%2 == 1 {
		p.deploy.holdsReply = at.Name != world.WorkName
		p.signal()
	}
}

func (p *process) signal() {
	p.deploy.at, p.deploy.signalled = time.Now(), true
	p.child.Terminate(p.driver.redis.Port)
}

// awaitsSignal reports whether a deploy has yet to signal the process, or to let go of what it holds.
func (p *process) awaitsSignal() bool {
	return p.deploy != nil && (!p.deploy.signalled || p.deploy.held != nil)
}

func (p *process) goOnWithDeploy(now time.Time) {
	if !p.awaitsSignal() {
		return
	}
	pc, since := &p.driver.pacer, now.Sub(p.deploy.at)
	if !p.deploy.signalled {
		if since >= pc.settle() {
			p.signal()
		}
		return
	}
	// The quiet is counted from when it was last busy, since the end of a process that has just exited takes a moment to be noticed.
	if p.child.Busy() {
		p.deploy.busyAt = now
	}
	hasReacted := min(since, now.Sub(p.heardAt), now.Sub(p.deploy.busyAt)) >= pc.scaled(reactionTime)
	if hasReacted || since >= pc.scaled(holdTime) {
		held := p.deploy.held
		p.deploy.held, p.activeAt = nil, now
		held()
	}
}

// Reply implements world.Peer.
func (c *conn) Reply(reply resp.Value) {
	if deploy := c.deploy; deploy != nil && deploy.holdsReply {
		deploy.holdsReply, deploy.held = false, func() { c.Sink.Reply(reply) }
		return
	}
	c.Sink.Reply(reply)
}
