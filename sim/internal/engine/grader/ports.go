package grader

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/gateway"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

const maxName = 64 << 10 // bytes of a body that are read

// conn is one of a process's connections to Redis.
type conn struct {
	*process
	gateway.Sink
	n      int
	closed bool
}

func (g *Grader) admit(password string, sink gateway.Sink) (gateway.Client, error) {
	switch owner, _ := g.byToken.Load(password); owner := owner.(type) {
	case *process:
		return owner.admit(sink)
	case *verifier:
		return owner.admit(sink)
	}
	return nil, gateway.ErrWrongPassword
}

func (p *process) admit(sink gateway.Sink) (gateway.Client, error) {
	d := p.driver
	d.flood.throttle(p, throttleGap)
	d.mu.Lock()
	defer d.mu.Unlock()
	if p.gone() {
		return nil, gateway.ErrWrongPassword
	}
	if p.syncClock(); d.world.Sandbox.Server.Down() {
		// It can get no further with its start until Redis is back, and for that the clock must move.
		p.noteStart()
		p.heardAt = time.Now()
		d.do(journal.Entry{Kind: journal.Refused, Actor: p.actor.Name}, nil)
		return nil, gateway.ErrDown
	}
	c := &conn{process: p, Sink: sink, n: p.conns}
	p.conns, p.connected = p.conns+1, true
	d.evidence.connected = d.evidence.connected || p != d.producer
	d.do(journal.Entry{Kind: journal.Connect, Actor: p.actor.Name, Conn: c.n}, c)
	return c, nil
}

func (c *conn) Do(args []string) {
	c.driver.flood.throttle(c.process, throttleGap)
	c.driver.verifier.before(c.process, args)
	c.request(!isGreeting(args), func() world.Interruption {
		if c.closed {
			return world.Uninterrupted
		}
		_, interruption := c.driver.do(journal.Entry{Kind: journal.Command, Actor: c.actor.Name, Conn: c.n, Args: args}, nil)
		return interruption
	})
}

// isGreeting reports whether a client library may send a command of its own accord.
func isGreeting(args []string) bool {
	spec := command.Find(args)
	return spec != nil && spec.Is(command.Handshake) || slices.Contains([]string{"CLIENT", "COMMAND", "CONFIG", "INFO"}, command.Upper(args[0]))
}

func (c *conn) Close() {
	c.driver.mu.Lock()
	defer c.driver.mu.Unlock()
	c.closed = true
	if !c.gone() {
		c.driver.do(journal.Entry{Kind: journal.Disconnect, Actor: c.actor.Name, Conn: c.n}, nil)
	}
}

// request calls try under the driver's lock: now, or when the process's stall is over, or never if it dies first.
// countsAsStart is false for a request that a client library makes of its own accord.
func (p *process) request(countsAsStart bool, try func() world.Interruption) {
	d := p.driver
	d.mu.Lock()
	defer d.mu.Unlock()
	if p.gone() {
		return
	}
	p.syncClock()
	if countsAsStart {
		p.noteStart()
	}
	var attempt func()
	attempt = func() {
		if p.gone() {
			return
		}
		p.heardAt, p.heardSince = time.Now(), p.heardSince+1
		interruption := world.ByStall
		if !p.stalled() {
			interruption = try()
		}
		switch interruption {
		case world.ByStall:
			p.held = append(p.held, attempt)
		case world.BySignal:
			p.deploy.held = attempt
		}
	}
	attempt()
	d.thaw()
	if d.wall != nil {
		d.rouse() // the request may be a BLOCK that is due before the rest ends
	}
}

// noteStart is for a process that has begun to ask for something.
func (p *process) noteStart() {
	if !p.started {
		p.started = true
		p.freeSlot()
		p.activeAt = time.Now()
		p.driver.progress.mark()
	}
}

// syncClock is for before anything is done at a process's bidding.
func (p *process) syncClock() {
	if wall := p.driver.wall; wall != nil {
		wall.sync(time.Now())
	}
}

// thaw lets through the requests whose stall is over.
func (d *Driver) thaw() {
	for _, p := range d.live {
		for len(p.held) > 0 && !p.stalled() {
			attempt := p.held[0]
			p.held, p.activeAt = p.held[1:], time.Now()
			d.progress.mark()
			attempt()
		}
	}
}

func (g *Grader) serveWork(w http.ResponseWriter, request *http.Request) {
	token, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
	owner, _ := g.byToken.Load(token)
	p, _ := owner.(*process)
	if p == nil || p.actor.Job == nil {
		http.Error(w, reason.NotAWorkURL.Error(), http.StatusNotFound)
		return
	}
	body, err := io.ReadAll(io.LimitReader(request.Body, maxName))
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if g.Verify != nil {
		fmt.Fprintln(w, reason.WorkIsVerified)
		return
	}
	p.driver.flood.throttle(p, longGap)
	answered := make(chan answer, 1)
	p.request(true, func() world.Interruption {
		if p.deploy != nil && request.Context().Err() != nil {
			return world.Uninterrupted // its handler has called the work off
		}
		a, interruption := p.work(request.Method, string(body), request.Header.Get("Idempotency-Key"))
		if interruption != world.ByStall && interruption != world.BySignal {
			answered <- a
		}
		return interruption
	})
	var a answer
	select {
	case a = <-answered:
	case <-p.life.Done():
	case <-request.Context().Done():
	}
	if a.status == 0 {
		panic(http.ErrAbortHandler) // closes the connection with no reply
	}
	w.WriteHeader(a.status)
	fmt.Fprintln(w, a.text)
}

// answer is a reply from WORK_URL. The zero answer is a lost connection.
type answer struct {
	status int
	text   string
}

func (p *process) work(method, name, key string) (answer, world.Interruption) {
	d := p.driver
	if !d.world.Ledger.Messages.Known(name) {
		name = strings.TrimSpace(name)
	}
	switch {
	case method != http.MethodPost:
		d.evidence.misuse = reason.WrongWorkMethod.With("method", resp.Abridge(method, 20))
		return answer{http.StatusMethodNotAllowed, reason.WorkNeedsPost.Error()}, world.Uninterrupted
	case !d.world.Ledger.Messages.Known(name):
		d.evidence.misuse = reason.WrongWorkBody.With("body", strconv.Quote(resp.Abridge(name, 80)))
		return answer{http.StatusBadRequest, reason.WorkNeedsName.Error()}, world.Uninterrupted
	}
	switch outcome, interruption := d.do(journal.Entry{Kind: journal.Work, Actor: p.actor.Name, Args: []string{name, key}}, nil); {
	case interruption != world.Uninterrupted:
		return answer{}, interruption
	case outcome == fate.Failed:
		return answer{http.StatusInternalServerError, string(outcome)}, interruption
	default:
		return answer{http.StatusOK, string(outcome)}, interruption
	}
}
