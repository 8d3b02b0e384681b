package gateway

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/share"
)

// A command over one of these limits gets an error that names it, and is skipped.
const (
	// MaxArgument is the most bytes in one argument.
	MaxArgument = sandbox.MaxArgument
	// MaxArguments is the most words in one command.
	MaxArguments = sandbox.MaxArguments
	// MaxCommand is the most bytes in all the words of one command.
	MaxCommand = sandbox.MaxBytes
)

// A connection over one of these limits is closed.
const (
	// MaxConnections is the most connections to the port.
	MaxConnections = 4096
	// MaxLine is the most bytes in an inline command, as in Redis.
	MaxLine = 64 << 10
	// MaxBacklog is the most bytes that may be sent behind a parked command.
	MaxBacklog = 16 << 20
	// MaxOutput is the most bytes that a client may leave unread. One reply may
	// be longer, as long as the client keeps reading it.
	MaxOutput = sandbox.MaxInbox
	// MaxBuffered is the most bytes in the buffers of all connections. Past it,
	// those that hold more than FairShare are closed.
	MaxBuffered = 512 << 20
	// FairShare is what a connection may buffer whatever the others do.
	FairShare = 256 << 10

	// AuthTimeout is how long a connection may go without a right password.
	AuthTimeout = 30 * time.Second
	// MaxAnonymousArgument is MaxArgument until then, as in Redis.
	MaxAnonymousArgument = 16 << 10
	// MaxAnonymousArguments is MaxArguments until then, as in Redis.
	MaxAnonymousArguments = 10
	// MaxAnonymousOutput is MaxOutput until then.
	MaxAnonymousOutput = 64 << 10
)

// limits are those that tests lower, since they take long to reach.
type limits struct {
	connections int64
	buffered    int64
	authTimeout time.Duration
}

var standardLimits = limits{connections: MaxConnections, buffered: MaxBuffered, authTimeout: AuthTimeout}

var (
	errArgument  = overLimit("an argument may have at most %d MiB", MaxArgument>>20)
	errArguments = overLimit("a command may have at most %d arguments", MaxArguments)
	errCommand   = overLimit("a command may have at most %d MiB", MaxCommand>>20)
	errBacklog   = overLimit("at most %d MiB may be sent behind a blocked command", MaxBacklog>>20)
	errBuffered  = overLimit("all connections together may buffer at most %d MiB", MaxBuffered>>20)
	errNoMemory  = resp.Error("OOM acklab limit: " + share.ErrNoMemory.Error())
	errAuthTime  = overLimit("a connection must authenticate within %d seconds", int(AuthTimeout.Seconds()))

	// Clients know this one by Redis's exact words, so it does not give the number.
	errConnections = resp.Error("ERR max number of clients reached")
)

func overLimit(format string, most int) resp.Value {
	return resp.Errorf("ERR acklab limit: "+format, most)
}

// idleBuffer is the memory of one direction of a connection that has nothing in it.
const idleBuffer = 32 << 10

// quota is one buffer's part in the total of all connections, and in its visitor's budget.
type quota struct {
	total   *atomic.Int64
	most    int64
	held    int64 // what is over FairShare, so that small buffers never touch the total
	account *share.Account
	refusal resp.Value // why set last reported false
}

// set records the size of the buffer, and reports whether it is allowed.
func (g *quota) set(bytes int) bool {
	held := int64(max(bytes-FairShare, 0))
	growth := held - g.held
	g.held = held
	if growth != 0 && g.total.Add(growth) > g.most && growth > 0 {
		g.refusal = errBuffered
		return false
	}
	if !g.account.Report(idleBuffer + int64(bytes)) {
		g.refusal = errNoMemory
		return false
	}
	return true
}

func (g *quota) chargeTo(ctx context.Context, evict func()) {
	g.account.Close()
	g.account = share.Open(ctx, evict)
}
