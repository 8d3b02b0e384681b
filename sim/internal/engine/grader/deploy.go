package grader

import (
	"time"

	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// After SIGTERM, what a process was waiting for goes on when it has been quiet for reactionTime. It must also have been seen so
// quietLooks times in a row: on a busy machine that time can pass while its handler's request, or its exit, has yet to be noticed.
const (
	reactionTime = 40 * time.Millisecond
	quietLooks   = 6
)

// deploy is a process's time from SIGTERM to its end. The work or the reply that it was waiting for is held
// while its handler runs, as if that were slow. Otherwise the signal would nearly always find it with nothing in hand.
type deploy struct {
	terminate  func()
	at         time.Time
	quietSince time.Time
	looks      int // since then
	signalled  bool
	holdsReply bool // the next, on whichever connection
	held       func()
}

// Terminate implements world.Host.
func (d *Driver) Terminate(a *world.Actor) {
	p, firings := d.live.named(a.Name), d.trial.Firings()
	p.deploy = &deploy{terminate: p.child.Terminator(d.redis.Port)}
	p.deploy.at = time.Now()
	// At every second time of a command the reply comes first, so that the handler knows of the message.
	if at := firings[len(firings)-1].Point; at.Name == world.WorkName || at.N%2 == 1 {
		p.deploy.holdsReply = at.Name != world.WorkName
		p.signal()
	}
}

func (p *process) signal() {
	p.deploy.terminate()
	now := time.Now()
	p.deploy.at, p.deploy.quietSince, p.deploy.signalled = now, now, true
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
	if p.deploy.looks++; p.child.Busy() || p.heardAt.After(p.deploy.quietSince) {
		p.deploy.quietSince, p.deploy.looks = time.Now(), 0
	}
	hasReacted := p.deploy.looks >= quietLooks && now.Sub(p.deploy.quietSince) >= pc.scaled(reactionTime)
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
