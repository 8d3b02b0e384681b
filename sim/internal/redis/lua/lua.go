// Package lua runs Lua as EVAL does on Redis 8.8, in a jailed gopher-lua.
//
// A script's reply depends only on its source, its arguments and the replies it
// gets. So math.random starts from the same seed each time, os.clock counts
// steps, tostring numbers tables in the order it meets them, and pairs follows
// the order of insertion.
package lua

import (
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/jail"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/share"
)

// The limits of one script. Past one it is stopped, whatever pcall it is in, with
// an error that names the limit. As on Redis, what it has written stays written.
const (
	// MaxSteps is the most Lua instructions.
	MaxSteps = 10_000_000
	// MaxCalls is the most uses of redis.call and redis.pcall.
	MaxCalls = 25_000
	// MaxReply is the most bytes in the reply, or in one command that the script
	// sends, counting 16 for each element beside its text.
	MaxReply = 16 << 20
	// MaxDepth is how deep the arrays of the reply may nest.
	MaxDepth = 100
	// MaxString is the most bytes that ".." or string.rep may make.
	MaxString = 32 << 20
	// MaxTime is the most processor time, for work that steps do not count.
	MaxTime = time.Second
	// MaxMemory is the most bytes of memory.
	MaxMemory = 256 << 20
)

var stringLimit = limit("a script may build strings of at most %d MiB", MaxString>>20)

var pool = jail.New("script", jail.Limits{Time: MaxTime, Memory: MaxMemory})

// Main lets scripts run in child processes, as [jail.Pool.Main] does. In a program that has not
// called it they run in its own process, one at a time, with no limit on time or memory but the others.
func Main() { pool.Main(serve) }

// inProcess guards the interpreter's globals, which are made for a child that does one job at a time.
var inProcess sync.Mutex

// Why a script's reply does not follow from its input alone.
var (
	// ErrBusy means that no child was free, or that the script had to give its child up.
	ErrBusy error = share.Busy("too many scripts are running on this server; try again")
	// ErrStopped means that it passed a limit on time or memory, at a point that may differ each time.
	ErrStopped = errors.New("the script was stopped")
)

// Compile answers as SCRIPT LOAD does: with the SHA1 of source, or with the
// reason why it is not a script. Its error is as for Run.
func Compile(ctx context.Context, source string) (resp.Value, error) {
	if _, refusal := readShebang(source); refusal.IsError() {
		return refusal, nil
	}
	return submit(ctx, resp.Bulks(source), nil)
}

// Run answers as EVAL does. It passes each command of the script to call, on
// the caller's goroutine and never with empty args.
//
// With an error, the reply tells a client of it, and another try may end differently.
func Run(ctx context.Context, source string, keys, args []string, call func(args []string) resp.Value) (resp.Value, error) {
	flags, refusal := readShebang(source)
	if refusal.IsError() {
		return refusal, nil
	}
	job := resp.Array(resp.Bulk(source), resp.Bulks(keys...), resp.Bulks(args...))
	return submit(ctx, job, func(request []byte) []byte {
		args := unmarshal(request).Texts()
		if flags.NoWrites && writes(args) {
			return marshal(resp.Error("ERR Write commands are not allowed from read-only scripts."))
		}
		return marshal(call(args))
	})
}

func submit(ctx context.Context, job resp.Value, answer func([]byte) []byte) (resp.Value, error) {
	if !pool.Enabled() {
		inProcess.Lock()
		defer inProcess.Unlock()
		return unmarshal(serve(marshal(job), answer)), nil
	}
	result, err := pool.Do(ctx, marshal(job), answer)
	switch {
	case err == nil:
		return unmarshal(result), nil
	case ctx.Err() != nil:
		return resp.Error("ERR the script was cancelled"), ctx.Err()
	case errors.Is(err, jail.ErrBusy):
		return resp.Error(limit("%v", ErrBusy)), ErrBusy
	case errors.Is(err, jail.ErrTime):
		return resp.Error(limit("a script may compute for at most %v", MaxTime)), ErrStopped
	case errors.Is(err, jail.ErrMemory):
		return resp.Error(limit("a script may use at most %d MiB of memory", MaxMemory>>20)), ErrStopped
	case errors.Is(err, jail.ErrStack):
		return resp.Error(limit("a script may use at most %d MiB of stack; this one nests too deeply", MaxMemory>>20/4)), ErrStopped
	default:
		return resp.Error(oneLine("ERR acklab could not run the script: " + err.Error())), fmt.Errorf("%w to run a script: %w", share.ErrInternal, err)
	}
}

// serve does a job in the child: a source alone is only compiled.
func serve(message []byte, ask func([]byte) []byte) []byte {
	job := unmarshal(message)
	source := job.At(0).Str
	proto, err := compileScript(source)
	switch {
	case err != nil:
		return marshal(resp.Error(oneLine("ERR Error compiling script (new function): " + err.Error())))
	case len(job.Elems) == 1:
		return marshal(resp.Bulk(sha1Hex(source)))
	}
	r := newRun(func(command resp.Value) resp.Value { return unmarshal(ask(marshal(command))) })
	return marshal(r.eval(source, proto, job.At(1), job.At(2)))
}

func limit(format string, args ...any) string {
	return "ERR acklab limit: " + fmt.Sprintf(format, args...)
}

func sha1Hex(s string) string {
	sum := sha1.Sum([]byte(s))
	return hex.EncodeToString(sum[:])
}
