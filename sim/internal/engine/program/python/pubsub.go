package python

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// pubSub is a subscriber with a connection of its own, as redis-py's is.
type pubSub struct {
	object
	proc       *process
	conn       int
	quiet      bool // ignore_subscribe_messages
	subscribed bool
}

func (p *process) newPubSub(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	p.conns++
	ps := &pubSub{proc: p, conn: p.conns}
	return ps, starlark.UnpackArgs("pubsub", args, kwargs, "ignore_subscribe_messages?", &ps.quiet)
}

func (*pubSub) String() string { return "a subscriber" }
func (*pubSub) Type() string   { return "PubSub" }

func (*pubSub) AttrNames() []string {
	return []string{"close", "get_message", "listen", "psubscribe", "punsubscribe", "subscribe", "unsubscribe"}
}

func (ps *pubSub) Attr(name string) (starlark.Value, error) {
	switch name {
	case "subscribe", "psubscribe", "unsubscribe", "punsubscribe":
		return method(func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			return starlark.None, ps.change(name, args, kwargs)
		}).named(name), nil
	case "get_message":
		return method(ps.getMessage).named(name), nil
	case "listen":
		return method(func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			return &listener{ps: ps, line: ps.proc.line()}, starlark.UnpackArgs(name, args, kwargs)
		}).named(name), nil
	case "close":
		return method(func(starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
			ps.subscribed = false
			_, err := ps.proc.ask(program.Request{Kind: program.Hangup, Conn: ps.conn})
			return starlark.None, err
		}).named(name), nil
	}
	return nil, nil
}

func (ps *pubSub) change(name string, args starlark.Tuple, kwargs []starlark.Tuple) error {
	if len(kwargs) > 0 {
		return fmt.Errorf("%s: handlers are not offered; give channel names and read with listen()", name)
	}
	var channels starlark.Indexable = args
	if len(args) == 1 {
		if list, ok := args[0].(*starlark.List); ok {
			channels = list
		}
	}
	words, err := encodeAll(channels)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	reply, err := ps.proc.ask(program.Request{Conn: ps.conn, Args: append([]string{strings.ToUpper(name)}, words...)})
	if err != nil {
		ps.subscribed = false // the subscriptions went with the connection
		return err
	}
	if reply.IsError() {
		return program.Failure(reply.Str)
	}
	ps.subscribed = ps.subscribed || !strings.Contains(name, "unsub")
	return nil
}

func (ps *pubSub) getMessage(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var quiet bool
	var timeout starlark.Value = starlark.Float(0)
	if err := starlark.UnpackArgs("get_message", args, kwargs, "ignore_subscribe_messages?", &quiet, "timeout?", &timeout); err != nil {
		return nil, err
	}
	req := program.Request{Kind: program.Receive, Conn: ps.conn, Millis: program.Forever}
	if timeout != starlark.None {
		var err error
		if req.Millis, err = millis(timeout); err != nil {
			return nil, fmt.Errorf("get_message: timeout: %w", err)
		}
	}
	push, err := ps.proc.ask(req)
	return ps.message(push, quiet), err
}

// message returns a push as redis-py's dict, or None if there is nothing to show.
func (ps *pubSub) message(push resp.Value, quiet bool) starlark.Value {
	kind, pattern, channel, data := push.At(0), resp.Nil, push.At(1), push.At(2)
	switch kind.Str {
	case "":
		return starlark.None
	case "pmessage":
		pattern, channel, data = push.At(1), push.At(2), push.At(3)
	case "message":
	default:
		ps.subscribed = data.Int > 0
		if quiet || ps.quiet {
			return starlark.None
		}
	}
	dict := starlark.NewDict(4)
	for i, value := range []resp.Value{kind, pattern, channel, data} {
		key := [...]starlark.String{"type", "pattern", "channel", "data"}[i]
		_ = dict.SetKey(key, decode(value)) // a new dict takes any string
	}
	return dict
}

// listener is what listen() returns: each turn of a for loop waits for a message.
type listener struct {
	object
	ps   *pubSub
	line int
}

func (*listener) String() string               { return "listen()" }
func (*listener) Type() string                 { return "generator" }
func (l *listener) Iterate() starlark.Iterator { return l }
func (*listener) Done()                        {}

func (l *listener) Next(out *starlark.Value) bool {
	for l.ps.subscribed {
		push, err := l.ps.proc.ask(program.Request{Kind: program.Receive, Conn: l.ps.conn, Millis: program.Forever, Line: l.line})
		if err != nil {
			l.ps.proc.raise(err)
			return false
		}
		if *out = l.ps.message(push, false); *out != starlark.None {
			return true
		}
	}
	return false
}
