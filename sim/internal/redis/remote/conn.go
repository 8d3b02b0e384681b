package remote

import (
	"context"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// storeConn sends one store's commands. Each round trip renews the store's lease, and checks it.
type storeConn struct {
	client   *client
	leaseKey string
	renewal  []string

	err    error      // the first failure; nothing is sent after it
	trips  int64      // the value that the lease must have
	unsent [][]string // to go ahead of the next command
}

// exchange sends commands in one round trip. If that fails, it sets c.err and
// every reply is an error.
//
// The lease counts round trips, so a server that was flushed, restarted empty
// or went back to an older snapshot has the wrong number.
func (c *storeConn) exchange(commands ...[]string) []resp.Value {
	if c.err == nil {
		own := append([][]string{{"INCR", c.leaseKey}, c.renewal}, c.unsent...)
		c.unsent = nil
		c.trips++
		replies, err := c.client.send(context.Background(), append(own, commands...)...)
		if err == nil {
			err = c.verify(replies[:len(own)])
		}
		if err == nil {
			return replies[len(own):]
		}
		c.err = err
	}
	return slices.Repeat([]resp.Value{resp.Error("ERR " + c.err.Error())}, len(commands))
}

func (c *storeConn) verify(own []resp.Value) error {
	if i := slices.IndexFunc(own, resp.Value.IsError); i >= 0 {
		return c.client.refusal(own[i].Str)
	}
	if own[0].Int != c.trips || own[1].Int != 1 {
		return c.client.outage("this sandbox's data is gone; the server was restarted, flushed or out of reach for too long")
	}
	return nil
}

// exchangeMany is exchange for any number of commands, including none.
func (c *storeConn) exchangeMany(commands [][]string) (replies []resp.Value) {
	for some := range slices.Chunk(commands, batch) {
		replies = append(replies, c.exchange(some...)...)
	}
	return replies
}

func (c *storeConn) call(args ...string) resp.Value { return c.exchange(args)[0] }

// callWithoutBlocking uses a transaction, in which Redis checks BLOCK and then ignores it.
func (c *storeConn) callWithoutBlocking(args []string) resp.Value {
	replies := c.exchange([]string{"MULTI"}, args, []string{"EXEC"})
	if i := slices.IndexFunc(replies, resp.Value.IsError); i >= 0 {
		return replies[i]
	}
	return replies[2].At(0)
}

// sendLater adds a command to the next round trip.
func (c *storeConn) sendLater(args ...string) { c.unsent = append(c.unsent, args) }

// fail stops all sending, unless an earlier failure has.
func (c *storeConn) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}
