package remote

import (
	"context"
	"slices"
	"strconv"
	"time"
)

// All that acklab keeps on a server:
//
//	acklab:stores          a set of the IDs of stores that may have keys
//	acklab:ID:lease        a count of the store's round trips, which expires unless renewed
//	acklab:ID:index        a set of the names that the store may have made keys for
//	acklab:ID:data:NAME    a key, or a channel
//
// Leftovers are found through the two sets and never by SCAN, so the cost does
// not depend on what else the server holds, and no stranger's key can match.
const (
	namespace = "acklab:"
	registry  = namespace + "stores"
)

func leaseKey(id string) string   { return namespace + id + ":lease" }
func indexKey(id string) string   { return namespace + id + ":index" }
func dataPrefix(id string) string { return namespace + id + ":data:" }

const (
	leaseTime = 10 * time.Minute
	// renewals is how many times a lease is renewed in its lifetime.
	renewals = 10
	// batch is how many keys or commands go together, so as not to hold up the server.
	batch = 1000
)

func (s *Server) leaseMillis() string { return strconv.FormatInt(s.lease.Milliseconds(), 10) }

func (s *Server) renewal(id string) []string {
	return []string{"PEXPIRE", leaseKey(id), s.leaseMillis()}
}

// register takes the lease first: a sweep removes whatever is listed without one.
func (s *Server) register(ctx context.Context, id string) error {
	_, err := s.sendAll(ctx,
		[]string{"SET", leaseKey(id), "0", "PX", s.leaseMillis()},
		[]string{"SADD", registry, id})
	return err
}

// remove deletes a store. It is unlisted last, so a sweep can finish the job.
func (s *Server) remove(ctx context.Context, id string, names []string) error {
	for some := range slices.Chunk(names, batch) {
		unlink := []string{"UNLINK"}
		for _, name := range some {
			unlink = append(unlink, dataPrefix(id)+name)
		}
		if _, err := s.sendAll(ctx, unlink); err != nil {
			return err
		}
	}
	_, err := s.sendAll(ctx, []string{"UNLINK", indexKey(id), leaseKey(id)}, []string{"SREM", registry, id})
	return err
}

// keepLeases renews and sweeps until ctx is done. It ignores failures: a store
// finds out that its lease is gone at its next command.
func (s *Server) keepLeases(ctx context.Context) {
	ticker := time.NewTicker(s.lease / renewals)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var commands [][]string
		for _, st := range s.openStores() {
			commands = append(commands, s.renewal(st.id))
		}
		if _, err := s.send(ctx, commands...); err == nil {
			s.sweep(ctx)
		}
	}
}

// sweep removes the stores whose lease has expired. What it cannot do now is
// left for the next sweep.
func (s *Server) sweep(ctx context.Context) {
	listed, err := s.sendAll(ctx, []string{"SMEMBERS", registry})
	if err != nil {
		return
	}
	ids := listed[0].Texts()
	checks := make([][]string, len(ids))
	for i, id := range ids {
		checks[i] = []string{"EXISTS", leaseKey(id)}
	}
	leased, err := s.sendAll(ctx, checks...)
	if err != nil {
		return
	}
	for i, id := range ids {
		if leased[i].Int > 0 {
			continue
		}
		if names, err := s.sendAll(ctx, []string{"SMEMBERS", indexKey(id)}); err == nil {
			_ = s.remove(ctx, id, names[0].Texts())
		}
	}
}
