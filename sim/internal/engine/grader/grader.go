// Package grader plays trials whose workers are real processes. It starts
// them, carries their requests to a world, and decides when its clock may move.
//
// The wall clock decides only the order of what is done to the world, and how
// far the world's clock moves. Both are kept in a journal, which plays the run again.
package grader

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"runtime"
	"sync"

	"github.com/acklab/acklab/sim/internal/proc"
	"github.com/acklab/acklab/sim/internal/redis/gateway"
)

// Config is the program to grade.
type Config struct {
	Command  []string
	Produce  []string // adds the scenario's Produced messages, or is nil
	Verify   []string // prints what has been performed, or is nil
	Env      []string
	Dir      string
	Patience Patience
}

// Grader is what the runs of one program share.
type Grader struct {
	Config
	keeper      *proc.Keeper
	redis, work *net.TCPAddr
	scratch     string
	// starting has a place for each process that may be starting. A start takes
	// more of the processor than all the rest of a run.
	starting chan struct{}
	// opening lets few runs queue for their first start, so that those under way get their replacements soon.
	opening chan struct{}
	byToken sync.Map // of *process or *verifier
	stop    func()
}

// Open listens for Redis clients and for work, on loopback.
func Open(config Config) (*Grader, error) {
	const loopback = "127.0.0.1:0"
	redis, err := net.Listen("tcp", loopback)
	if err != nil {
		return nil, err
	}
	work, err := net.Listen("tcp", loopback)
	if err != nil {
		return nil, errors.Join(err, redis.Close())
	}
	scratch, err := os.MkdirTemp("", "acklab-grade-")
	if err != nil {
		return nil, errors.Join(err, redis.Close(), work.Close())
	}
	g := &Grader{
		Config: config, keeper: proc.NewKeeper(), redis: redis.Addr().(*net.TCPAddr), work: work.Addr().(*net.TCPAddr), scratch: scratch,
		starting: make(chan struct{}, runtime.GOMAXPROCS(0)+1), opening: make(chan struct{}, 1),
	}
	ctx, cancel := context.WithCancel(context.Background())
	server := &http.Server{Handler: http.HandlerFunc(g.serveWork)}
	var serving sync.WaitGroup
	// If a port fails, the runs report that their processes cannot reach it.
	serving.Go(func() { _ = gateway.Serve(ctx, redis, g.admit) })
	serving.Go(func() { _ = server.Serve(work) })
	g.stop = func() {
		cancel()
		server.Close()
		serving.Wait()
	}
	return g, nil
}

// Close is for when every Play has returned.
func (g *Grader) Close() {
	g.keeper.Close()
	g.stop()
	_ = os.RemoveAll(g.scratch) // what cannot be removed is in the system's folder for such things
}
