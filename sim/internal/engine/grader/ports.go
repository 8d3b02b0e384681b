package grader

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/gateway"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const maxName = 64 << 10 // bytes of a body that are read

// conn is one of a process's connections to Redis.
type conn struct {
	*process
	n      int
	closed bool
}

func (g *Grader) admit(password string, sink gateway.Sink) (gateway.Client, error) {
	p := g.find(password)
	if p == nil {
		return nil, gateway.ErrWrongPassword
	}
	r := p.run
	r.throttle(p, throttleGap)
	r.mu.Lock()
	defer r.mu.Unlock()
	if p.gone() {
		return nil, gateway.ErrWrongPassword
	}
	c := &conn{process: p, n: p.conns}
	p.conns, p.connected, r.seen.connected = p.conns+1, true, true
	r.do(journal.Entry{Kind: journal.Connect, Actor: p.actor.Name, Conn: c.n}, sink)
	return c, nil
}

func (c *conn) Do(args []string) {
	c.run.throttle(c.process, throttleGap)
	c.request(!isGreeting(args), func() world.Sabotage {
		if c.closed {
			return world.Spare
		}
		_, sabotage := c.run.do(journal.Entry{Kind: journal.Command, Actor: c.actor.Name, Conn: c.n, Args: args}, nil)
		return sabotage
	})
}

// isGreeting reports whether a client library may send a command of its own accord.
func isGreeting(args []string) bool {
	spec := command.Find(args)
	return spec != nil && spec.Is(command.Handshake) || slices.Contains([]string{"CLIENT", "COMMAND", "CONFIG", "INFO"}, command.Upper(args[0]))
}

func (c *conn) Close() {
	c.run.mu.Lock()
	defer c.run.mu.Unlock()
	if c.closed = true; !c.gone() {
		c.run.do(journal.Entry{Kind: journal.Disconnect, Actor: c.actor.Name, Conn: c.n}, nil)
	}
}

// request calls try under the run's lock: now, or when the process's stall is over, or never if it dies first.
func (p *process) request(inEarnest bool, try func() world.Sabotage) {
	r := p.run
	r.mu.Lock()
	defer r.mu.Unlock()
	if inEarnest && !p.started {
		p.started = true
		p.leaveLine()
		p.activeAt = time.Now()
		r.sign()
	}
	var attempt func()
	attempt = func() {
		if p.gone() {
			return
		}
		if p.heardAt, p.heardSince = time.Now(), p.heardSince+1; p.stalled() || try() == world.Hold {
			p.held = append(p.held, attempt)
		}
	}
	attempt()
	r.thaw()
}

func (p *process) stalled() bool {
	state, _ := p.run.world.State(p.actor)
	return state == world.Stalled
}

// thaw lets through the requests whose stall is over.
func (r *Run) thaw() {
	for _, p := range r.live {
		for len(p.held) > 0 && !p.stalled() {
			attempt := p.held[0]
			p.held, p.activeAt = p.held[1:], time.Now()
			r.sign()
			attempt()
		}
	}
}

func (g *Grader) serveWork(w http.ResponseWriter, request *http.Request) {
	token, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
	p := g.find(token)
	if p == nil {
		http.Error(w, "this is not the WORK_URL of a worker that is running", http.StatusNotFound)
		return
	}
	body, err := io.ReadAll(io.LimitReader(request.Body, maxName))
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	p.run.throttle(p, workGap)
	answered := make(chan answer, 1)
	p.request(true, func() world.Sabotage {
		a, sabotage := p.work(request.Method, string(body), request.Header.Get("Idempotency-Key"))
		if sabotage != world.Hold {
			answered <- a
		}
		return sabotage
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

func (p *process) work(method, name, key string) (answer, world.Sabotage) {
	r := p.run
	if !r.world.Ledger.Known(name) {
		name = strings.TrimSpace(name)
	}
	switch {
	case method != http.MethodPost:
		r.seen.misuse = fmt.Sprintf("it sent a %s to WORK_URL, which takes a POST", resp.Abridge(method, 20))
		return answer{http.StatusMethodNotAllowed, "POST the name of the message"}, world.Spare
	case !r.world.Ledger.Known(name):
		r.seen.misuse = fmt.Sprintf("it posted %q to WORK_URL, where the body must be just the name of a message", resp.Abridge(name, 80))
		return answer{http.StatusBadRequest, "the body must be just the name of a message"}, world.Spare
	}
	switch outcome, sabotage := r.do(journal.Entry{Kind: journal.Work, Actor: p.actor.Name, Args: []string{name, key}}, nil); {
	case sabotage != world.Spare:
		return answer{}, sabotage
	case outcome == fate.Failed:
		return answer{http.StatusInternalServerError, string(outcome)}, sabotage
	default:
		return answer{http.StatusOK, string(outcome)}, sabotage
	}
}
