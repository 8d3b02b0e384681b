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
	namespace   = "acklab:"
	registryKey = namespace + "stores"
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

// registry lists the stores on a server, each under a lease, so that what a killed process leaves can be removed.
type registry struct {
	client    *client
	leaseTime time.Duration
}

func (r *registry) leaseMillis() string { return strconv.FormatInt(r.leaseTime.Milliseconds(), 10) }

func (r *registry) renewal(id string) []string {
	return []string{"PEXPIRE", leaseKey(id), r.leaseMillis()}
}

// register takes the lease first: a sweep removes whatever is listed without one.
func (r *registry) register(ctx context.Context, id string) error {
	_, err := r.client.sendAll(ctx,
		[]string{"SET", leaseKey(id), "0", "PX", r.leaseMillis()},
		[]string{"SADD", registryKey, id})
	return err
}

// remove deletes a store. It is unlisted last, so a sweep can finish the job.
func (r *registry) remove(ctx context.Context, id string, names []string) error {
	for some := range slices.Chunk(names, batch) {
		unlink := []string{"UNLINK"}
		for _, name := range some {
			unlink = append(unlink, dataPrefix(id)+name)
		}
		if _, err := r.client.sendAll(ctx, unlink); err != nil {
			return err
		}
	}
	_, err := r.client.sendAll(ctx, []string{"UNLINK", indexKey(id), leaseKey(id)}, []string{"SREM", registryKey, id})
	return err
}

// sweep removes the stores whose lease has expired. What it cannot do is
// left for the next sweep.
func (r *registry) sweep(ctx context.Context) {
	listed, err := r.client.sendAll(ctx, []string{"SMEMBERS", registryKey})
	if err != nil {
		return
	}
	ids := listed[0].Texts()
	checks := make([][]string, len(ids))
	for i, id := range ids {
		checks[i] = []string{"EXISTS", leaseKey(id)}
	}
	leased, err := r.client.sendAll(ctx, checks...)
	if err != nil {
		return
	}
	for i, id := range ids {
		if leased[i].Int > 0 {
			continue
		}
		if names, err := r.client.sendAll(ctx, []string{"SMEMBERS", indexKey(id)}); err == nil {
			_ = r.remove(ctx, id, names[0].Texts())
		}
	}
}
