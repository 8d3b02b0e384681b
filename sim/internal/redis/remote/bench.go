package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	benchMessageBytes = 100
	// A turn grows until a round of turns takes benchRound, or the turn has benchTurn messages.
	// The first keeps a slow link close to the time limit, and the second keeps the keys small.
	benchRound = 100 * time.Millisecond
	benchTurn  = 2000
	// benchTimeout bounds one round trip, whatever timeouts the URL asks for.
	benchTimeout = 10 * time.Second
	// benchExpiry removes the keys of a benchmark that was killed, or cut off from its server.
	benchExpiry = time.Minute
)

// BenchOptions bound and shape a benchmark. Each must be above zero.
type BenchOptions struct {
	Count    int           // the most messages to time for each command
	Time     time.Duration // no round begins after this
	Clients  int           // connections that send at once
	Pipeline int           // commands in each round trip
}

// BenchReport is what a benchmark measured.
type BenchReport struct {
	Server       string // its product and version
	MessageBytes int
	Timings      []Timing
}

// Timing is how one command fared.
type Timing struct {
	Command string
	Sent    int
	Elapsed time.Duration   // the sum of its turns
	Trips   []time.Duration // each round trip, from the shortest
}

// Bench times XADD, LPUSH and PUBLISH on the server at a URL, with no sandbox between. It uses
// two keys and a channel under a random prefix, and removes the keys however it ends.
func Bench(ctx context.Context, url string, o BenchOptions) (report *BenchReport, err error) {
	if min(o.Count, o.Clients, o.Pipeline) < 1 || o.Time <= 0 {
		return nil, fmt.Errorf("a benchmark's options must be above zero: %+v", o)
	}
	options, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	options.PoolSize, options.MaxActiveConns, options.MaxIdleConns = o.Clients, 0, 0
	// Dial would also sweep away the keys of expired stores.
	b := &bench{client: newClient(options), BenchOptions: o, prefix: namespace + "bench:" + rand.Text() + ":"}
	defer b.client.close()
	var server version
	err = runToEnd(ctx, func(ctx context.Context) (err error) {
		server, err = identify(ctx, b.client)
		return err
	})
	if err != nil {
		return nil, err
	}
	// Nothing is written to a server that would not let it be removed.
	if err := runToEnd(ctx, b.remove); err != nil {
		return nil, err
	}
	defer func() {
		if runToEnd(context.WithoutCancel(ctx), b.remove) != nil {
			err = errors.Join(err, fmt.Errorf("the keys %s* could not be removed; they expire within a minute", b.prefix))
		}
	}()
	timings, err := b.measure(ctx)
	if err != nil {
		return nil, err
	}
	return &BenchReport{Server: server.name, MessageBytes: benchMessageBytes, Timings: timings}, nil
}

type bench struct {
	BenchOptions
	client *client
	prefix string
}

// runToEnd does not begin once ctx is done, but lets what has begun finish:
// a write that was abandoned could reach the server after the keys were removed.
func runToEnd(ctx context.Context, do func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), benchTimeout)
	defer cancel()
	return do(ctx)
}

func (b *bench) remove(ctx context.Context) error {
	_, err := b.client.sendAll(ctx, []string{"UNLINK", b.prefix + "stream", b.prefix + "list"})
	return err
}

// measure gives the commands equal turns, in rounds that each begin with the next
// command, so that whatever else the machines are doing falls on all alike.
func (b *bench) measure(ctx context.Context) ([]Timing, error) {
	message := strings.Repeat("x", benchMessageBytes)
	commands := [][]string{
		{"XADD", b.prefix + "stream", "*", "order", message},
		{"LPUSH", b.prefix + "list", message},
		{"PUBLISH", b.prefix + "channel", message},
	}
	timings := make([]Timing, len(commands))
	for i, command := range commands {
		timings[i].Command = command[0]
	}
	if err := b.connect(ctx); err != nil {
		return nil, err
	}
	size, start := b.Clients*b.Pipeline, time.Now()
	for round := 0; round == 0 || timings[0].Sent < b.Count && time.Since(start) < b.Time; round++ {
		began, messages := time.Now(), min(size, b.Count-timings[0].Sent)
		for n := range commands {
			i := (round + n) % len(commands)
			if err := b.turn(ctx, commands[i], messages, &timings[i]); err != nil {
				return nil, err
			}
		}
		if time.Since(began) < benchRound && 2*size <= benchTurn {
			size *= 2
		}
	}
	for _, t := range timings {
		slices.Sort(t.Trips)
	}
	return timings, nil
}

// connect opens every connection, so that no turn pays for a handshake.
func (b *bench) connect(ctx context.Context) error {
	for range b.Clients {
		conn := b.client.pool.Conn()
		defer conn.Close() // back to the pool, once all are open
		if err := runToEnd(ctx, func(ctx context.Context) error { return conn.Ping(ctx).Err() }); err != nil {
			return b.client.unavailable(err)
		}
	}
	return nil
}

// turn sends a command so many times, shared among the clients.
func (b *bench) turn(ctx context.Context, command []string, messages int, t *Timing) error {
	// Untimed: the key starts afresh, with one message so that it can be given an expiry.
	err := runToEnd(ctx, func(ctx context.Context) error {
		key, expiry := command[1], strconv.FormatInt(benchExpiry.Milliseconds(), 10)
		_, err := b.client.sendAll(ctx, []string{"UNLINK", key}, command, []string{"PEXPIRE", key, expiry})
		return err
	})
	if err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(slices.Repeat([][]string{command}, messages), b.Pipeline))
	trips := make([]time.Duration, len(batches))
	clients, ctx := errgroup.WithContext(ctx)
	start := time.Now()
	for client := range b.Clients {
		clients.Go(func() (err error) {
			for i := client; i < len(batches) && err == nil; i += b.Clients {
				err = runToEnd(ctx, func(ctx context.Context) (err error) {
					trips[i], err = b.trip(ctx, batches[i])
					return err
				})
			}
			return err
		})
	}
	err = clients.Wait()
	t.Sent, t.Elapsed, t.Trips = t.Sent+messages, t.Elapsed+time.Since(start), append(t.Trips, trips...)
	return err
}

func (b *bench) trip(ctx context.Context, commands [][]string) (time.Duration, error) {
	start := time.Now()
	replies, err := b.client.send(ctx, commands...)
	took := time.Since(start)
	for _, reply := range replies {
		if reply.IsError() {
			return 0, b.client.refusal(reply.Str)
		}
	}
	return took, err
}
