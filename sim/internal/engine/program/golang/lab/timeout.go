package lab

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// readTimeout is how long go-redis waits for a reply, unless it knows that the command blocks.
const readTimeout = 5 * time.Second

// timeoutGuard stops a program whose command would run into readTimeout, since the connections here never time out.
// go-redis does not know that a command blocks if it is sent with Do, or in a pipeline.
type timeoutGuard struct{ life *life }

func (timeoutGuard) DialHook(next redis.DialHook) redis.DialHook { return next }

func (g timeoutGuard) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if _, withDo := cmd.(*redis.Cmd); withDo {
			g.check(cmd, "is sent with Do")
		}
		return next(ctx, cmd)
	}
}

func (g timeoutGuard) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		for _, cmd := range cmds {
			if cmds[0].Name() != "multi" { // in which nothing blocks
				g.check(cmd, "is in a pipeline")
			}
		}
		return next(ctx, cmds)
	}
}

func (g timeoutGuard) check(cmd redis.Cmder, how string) {
	if wait, blocks := blocksFor(cmd); blocks && (wait == 0 || wait >= readTimeout) {
		g.life.fail("%s %s, so go-redis would give up on it after %v; call its own method of rdb, or block for less", strings.ToUpper(cmd.Name()), how, readTimeout)
	}
}

// blocksFor returns the timeout among a command's arguments, if it has one. 0 is for ever.
func blocksFor(cmd redis.Cmder) (time.Duration, bool) {
	args, at, unit := cmd.Args(), 0, time.Second
	switch cmd.Name() {
	case "xread", "xreadgroup":
		at, unit = 1+slices.IndexFunc(args, func(arg any) bool { return strings.EqualFold(fmt.Sprint(arg), "block") }), time.Millisecond
	case "blpop", "brpop", "blmove", "brpoplpush", "bzpopmin", "bzpopmax":
		at = len(args) - 1
	case "blmpop", "bzmpop":
		at = 1
	}
	if at == 0 || at >= len(args) {
		return 0, false
	}
	count, err := strconv.ParseFloat(fmt.Sprint(args[at]), 64)
	return time.Duration(count * float64(unit)), err == nil
}
