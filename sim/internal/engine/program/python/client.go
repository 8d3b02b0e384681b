package python

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/spell"
)

var (
	//go:embed methods.star
	methodsSource string
	//go:embed shapes.star
	shapesSource string

	// methods turn the arguments of r.name(…) into a command.
	methods = sync.OnceValue(func() starlark.StringDict { return library("methods.star", methodsSource) })
	// shapes turn a command's reply into what redis-py returns.
	shapes = sync.OnceValue(func() *starlark.Dict { return library("shapes.star", shapesSource)["SHAPES"].(*starlark.Dict) })
)

func library(name, source string) starlark.StringDict {
	globals, err := starlark.ExecFileOptions(dialect, &starlark.Thread{}, name, source, nil)
	if err != nil {
		panic(err)
	}
	for name := range globals {
		if strings.HasPrefix(name, "_") {
			delete(globals, name)
		}
	}
	return globals
}

// object is the part of starlark.Value that r and what it makes have in common.
type object struct{}

func (object) Freeze()               {}
func (object) Truth() starlark.Bool  { return true }
func (object) Hash() (uint32, error) { return 0, fmt.Errorf("unhashable: a connection") }

type method func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error)

func (m method) named(name string) starlark.Value {
	return starlark.NewBuiltin(name, func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		return m(args, kwargs)
	})
}

// call is a command, with the name under which redis-py looks up its reply's shape.
type call struct {
	shape string
	args  []string
}

// commandMethod returns the method of that name, which builds its command and hands it to send.
func (p *process) commandMethod(owner starlark.HasAttrs, name string, send func(call) (starlark.Value, error)) (starlark.Value, error) {
	build := methods()[name]
	if build == nil {
		advice := spell.Or(name, owner.AttrNames(), "send the command with r.execute_command(…)")
		return nil, fmt.Errorf("%s has no method %s; %s", owner, name, advice)
	}
	return method(func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		built, err := starlark.Call(p.thread, build, args, kwargs)
		if err != nil {
			return nil, err
		}
		words, err := encodeAll(built.(starlark.Indexable))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		command := strings.Fields(words[0])
		if len(command) == 0 {
			return nil, fmt.Errorf("%s: the command has no name", name)
		}
		return send(call{shape: strings.ToUpper(words[0]), args: append(command, words[1:]...)})
	}).named(name), nil
}

// result returns a reply as redis-py would.
func (p *process) result(c call, reply resp.Value) (starlark.Value, error) {
	if reply.IsError() {
		return nil, program.Failure(reply.Str)
	}
	shape, found, _ := shapes().Get(starlark.String(c.shape))
	if !found {
		return decode(reply), nil
	}
	args := make([]starlark.Value, len(c.args))
	for i, arg := range c.args {
		args[i] = starlark.String(arg)
	}
	return starlark.Call(p.thread, shape, starlark.Tuple{decode(reply), starlark.NewList(args)}, nil)
}

// client is r.
type client struct {
	object
	proc *process
}

func (*client) String() string { return "r" }
func (*client) Type() string   { return "Redis" }

func (*client) AttrNames() []string {
	return slices.Sorted(slices.Values(append(methods().Keys(), "pipeline", "pubsub")))
}

func (c *client) Attr(name string) (starlark.Value, error) {
	switch name {
	case "pipeline":
		return method(c.proc.newPipeline).named(name), nil
	case "pubsub":
		return method(c.proc.newPubSub).named(name), nil
	}
	return c.proc.commandMethod(c, name, c.proc.send)
}

func (p *process) send(c call) (starlark.Value, error) {
	reply, err := p.ask(program.Request{Args: c.args})
	if err != nil {
		return nil, err
	}
	return p.result(c, reply)
}

func encode(v starlark.Value) (string, error) {
	switch v := v.(type) {
	case starlark.String:
		return string(v), nil
	case starlark.Bytes:
		return string(v), nil
	case starlark.Int, starlark.Float:
		return v.String(), nil
	}
	return "", fmt.Errorf("got %s, want text or a number", v.Type())
}

func encodeAll(values starlark.Indexable) ([]string, error) {
	words := make([]string, values.Len())
	for i := range words {
		var err error
		if words[i], err = encode(values.Index(i)); err != nil {
			return nil, err
		}
	}
	return words, nil
}

func decode(v resp.Value) starlark.Value {
	switch v.Kind {
	case resp.KindNil, resp.KindNilArray:
		return starlark.None
	case resp.KindInt:
		return starlark.MakeInt64(v.Int)
	case resp.KindArray:
		elems := make([]starlark.Value, len(v.Elems))
		for i, e := range v.Elems {
			elems[i] = decode(e)
		}
		return starlark.NewList(elems)
	default:
		return starlark.String(v.Str)
	}
}
